//! Gives each duel its person, once they have practised.

use std::ops::Range;
use std::sync::TryLockError;

use sparring_players::Memory;

use crate::desk::Desk;
use crate::people::{DUELS_PER_COHORT, PEOPLE_AT_ONCE, lock, person_of};
use crate::practice::Career;
use crate::{Encounter, Error};

fn practice_of(encounter: &Encounter, bot: usize) -> u32 {
    encounter.parts.scenario.bots[bot].mind.practice().unwrap_or(0)
}

/// What the person who plays this duel remembers, or none if the bot has no practice.
pub(crate) fn memory(
    encounter: &Encounter,
    bot: usize,
    duel: u64,
    mut desks: Option<&mut [Desk]>,
) -> Result<Option<Memory>, Error> {
    let practice = practice_of(encounter, bot);
    if practice == 0 {
        return Ok(None);
    }
    let cohort = encounter.parts.people.cohort_of(bot, duel);
    let mut practise = |place: usize| {
        let mut career = Career::new(bot, cohort.first_person + place as u64);
        match &mut desks {
            Some(desks) => career.practise(encounter, practice, desks)?,
            None => career.practise(encounter, practice, &mut Desk::all(encounter, 0)?)?,
        }
        Ok::<_, Error>(career.into_memory())
    };
    let own = (duel % PEOPLE_AT_ONCE) as usize;
    // While another thread has this person, get on with those who come next.
    for next in own + 1..cohort.memories.len() {
        if !matches!(cohort.memories[own].try_lock(), Err(TryLockError::WouldBlock)) {
            break;
        }
        if let Ok(mut memory) = cohort.memories[next].try_lock()
            && memory.is_none()
        {
            // A failure is met again, and reported, by that person's own duel.
            *memory = practise(next).unwrap_or(None);
        }
    }
    let mut memory = lock(&cohort.memories[own]);
    if memory.is_none() {
        *memory = practise(own)?;
    }
    Ok(memory.clone())
}

/// Has the people who play these duels practise side by side, which is quicker when a model is
/// cheaper by the batch. It drops any requests that wait at the desks.
pub fn practise_together(
    encounter: &Encounter,
    bot: usize,
    duels: Range<u64>,
    desks: &mut [Desk],
) -> Result<(), Error> {
    let practice = practice_of(encounter, bot);
    let mut first = duels.start;
    while practice > 0 && first < duels.end {
        let end = duels.end.min((first / DUELS_PER_COHORT + 1) * DUELS_PER_COHORT);
        let cohort = encounter.parts.people.cohort_of(bot, first);
        let people = (first..end.min(first + PEOPLE_AT_ONCE)).map(person_of);
        let (mut careers, memories): (Vec<_>, Vec<_>) = people
            .filter_map(|person| {
                let memory = cohort.memories[(person % PEOPLE_AT_ONCE) as usize].try_lock().ok()?;
                memory.is_none().then(|| (Career::new(bot, person), memory))
            })
            .unzip();
        Career::practise_together(&mut careers, encounter, practice, desks)?;
        for (career, mut memory) in careers.into_iter().zip(memories) {
            *memory = career.into_memory();
        }
        first = end;
    }
    Ok(())
}
