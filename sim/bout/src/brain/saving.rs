//! A brain as bytes: a signature, a version, the scenario's fingerprint, its parts, and a CRC-32.
//!
//! The parts are in postcard's format, so a save is the same on every platform. Their order is the
//! version's, and the C interface's tests keep saves of each version that must still restore.

use postcard::ser_flavors::Size;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sparring_combat::tape::Tape;

use super::{Brain, Fault};
use crate::bout::either;

const SIGNATURE: &[u8; 14] = b"sparring brain";
const VERSION: u8 = 1;

impl Brain {
    /// Gives the save's length. The buffer holds the save only if it is at least that long.
    pub fn save(&mut self, buffer: &mut [u8]) -> Result<usize, Fault> {
        self.check_health()?;
        let mut writer = Writer { buffer, length: 0 };
        let header = SIGNATURE.iter().chain(&[VERSION]).chain(self.fingerprint.as_bytes());
        header.for_each(|byte| writer.write(byte));
        self.pass_over(&mut writer);
        let sum = crc32fast::hash(writer.buffer.get(..writer.length).unwrap_or_default());
        writer.write(&sum.to_le_bytes());
        Ok(writer.length)
    }

    /// Makes it the brain that was saved, luck included.
    pub fn restore(&mut self, save: &[u8]) -> Result<(), Fault> {
        let refuse = |message: &str| Fault::Save(message.into());
        let damaged = || {
            refuse(
                "the save is damaged or cut short. Give all the bytes that were saved, and no more",
            )
        };
        let rest = save.strip_prefix(SIGNATURE).ok_or_else(|| {
            refuse("these bytes are no saved brain. Give those that a save wrote")
        })?;
        if rest.first().is_some_and(|&version| version > VERSION) {
            return Err(refuse(
                "the save is from a later version of sparring. Upgrade, or make a new brain",
            ));
        }
        let (summed, sum) = save.split_last_chunk().ok_or_else(damaged)?;
        let rest = summed
            .get(SIGNATURE.len() + 1..)
            .filter(|_| crc32fast::hash(summed).to_le_bytes() == *sum);
        let parts = rest.ok_or_else(damaged)?.strip_prefix(self.fingerprint.as_bytes()).ok_or_else(|| {
            refuse("the save is of another scenario, model, setting or build. Load the one that it was made with, or make a new brain")
        })?;
        self.pass_over(&mut Reader(parts));
        self.failure = None;
        Ok(())
    }

    fn pass_over(&mut self, tape: &mut impl Tape) {
        tape.value(&mut self.present);
        self.bout.cell.with_dependent_mut(|_, fight| either!(fight, play => play.pass_over(tape)));
    }
}

/// Writes while there is room, and counts all the same when there is none.
struct Writer<'a> {
    buffer: &'a mut [u8],
    length: usize,
}

impl Writer<'_> {
    fn write(&mut self, value: &(impl Serialize + ?Sized)) {
        let room = self.buffer.get_mut(self.length..).unwrap_or_default();
        let written = postcard::to_slice(value, room).map(|bytes| bytes.len());
        let length = written.or_else(|_| postcard::serialize_with_flavor(value, Size::default()));
        self.length += length.expect("a brain's parts are plain data");
    }
}

impl Tape for Writer<'_> {
    fn value<T: Serialize>(&mut self, value: &mut T) {
        self.write(value);
    }

    fn list<T: Serialize>(&mut self, list: &mut Vec<T>) {
        self.write(list.as_slice());
    }
}

/// Of bytes whose version, fingerprint and checksum are right.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn read<T: DeserializeOwned>(&mut self) -> T {
        let (value, rest) =
            postcard::take_from_bytes(self.0).expect("a save with a right checksum is whole");
        self.0 = rest;
        value
    }
}

impl Tape for Reader<'_> {
    fn value<T: DeserializeOwned>(&mut self, value: &mut T) {
        *value = self.read();
    }

    fn list<T: DeserializeOwned>(&mut self, list: &mut Vec<T>) {
        list.clear();
        for _ in 0..self.read::<usize>() {
            list.push(self.read());
        }
    }
}
