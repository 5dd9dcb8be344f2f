//! The caller's memory: every pointer is checked here, and followed nowhere else.
//!
//! Each function is as unsafe as the crate's own, and has their contract.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;

use crate::status::{Failure, SPARRING_ERROR_ROOM, SPARRING_ERROR_SIZE, guarded};

/// A struct that begins with its `uint32_t size`, and for whose fields any bits are valid.
///
/// A struct may only ever gain fields at its end. When one first does, [`Records`] must learn to
/// take the shorter size too, and to read the rest as zero.
///
/// # Safety
/// The struct must be as described.
pub(crate) unsafe trait Record: Copy {
    const NAME: &str;
}

macro_rules! records {
    ($($name:ident),*) => {$(
        // SAFETY: it is `repr(C)`, begins with `size`, and holds only numbers and raw pointers.
        unsafe impl $crate::memory::Record for $name {
            const NAME: &str = stringify!($name);
        }
        const _: () = assert!(std::mem::offset_of!($name, size) == 0);
    )*};
}
pub(crate) use records;

fn check<T>(pointer: *const T, name: &str) -> Result<(), Failure> {
    match pointer {
        _ if pointer.is_null() => {
            Err(Failure::argument(format!("`{name}` is null. Give a pointer")))
        }
        _ if !pointer.is_aligned() => {
            Err(Failure::argument(format!("`{name}` is not aligned. Do not pack its struct")))
        }
        _ => Ok(()),
    }
}

pub(crate) unsafe fn shared<'a, T>(pointer: *const T, name: &str) -> Result<&'a T, Failure> {
    check(pointer, name)?;
    // SAFETY: it is not null, and the contract covers the rest.
    Ok(unsafe { &*pointer })
}

pub(crate) unsafe fn exclusive<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T, Failure> {
    check(pointer, name)?;
    // SAFETY: it is not null, and the contract covers the rest.
    Ok(unsafe { &mut *pointer })
}

/// It may be null if it is empty.
pub(crate) unsafe fn slice<'a, T>(
    pointer: *const T,
    count: usize,
    name: &str,
) -> Result<&'a [T], Failure> {
    if count == 0 {
        return Ok(&[]);
    }
    check(pointer, name)?;
    // SAFETY: it is not null, and the contract covers the rest.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

pub(crate) unsafe fn buffer<'a>(
    pointer: *mut u8,
    count: usize,
    name: &str,
) -> Result<&'a mut [u8], Failure> {
    if count == 0 {
        return Ok(&mut []);
    }
    check(pointer, name)?;
    // SAFETY: it is not null, and the contract covers the rest.
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer, count) })
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str, Failure> {
    check(pointer, name)?;
    // SAFETY: it is not null, and the contract has it end in a NUL.
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map_err(|_| Failure::argument(format!("`{name}` is not UTF-8. Convert it")))
}

/// Sets a handle to null, and then to what is made, unless that fails.
pub(crate) unsafe fn create<T>(
    handle: *mut *mut T,
    name: &str,
    make: impl FnOnce() -> Result<T, Failure>,
) -> Result<(), Failure> {
    // SAFETY: by the contract.
    let handle = unsafe { exclusive(handle, name) }?;
    *handle = std::ptr::null_mut();
    *handle = Box::into_raw(Box::new(make()?));
    Ok(())
}

pub(crate) unsafe fn free<T>(handle: *mut T) {
    guarded(|| {
        if !handle.is_null() {
            // SAFETY: by the contract, it came from `create` and has not been freed.
            drop(unsafe { Box::from_raw(handle) });
        }
        Ok(())
    });
}

/// An array of the caller's, whose structs may be longer than ours if its header is newer.
pub(crate) struct Records<'a, T> {
    first: *mut T,
    size: u32,
    count: usize,
    name: &'static str,
    memory: PhantomData<&'a T>,
}

impl<T: Record> Records<'_, T> {
    /// It may be null if it is empty. Only an array that the caller gave as mutable may be [filled](Self::fill).
    pub unsafe fn new(first: *const T, count: usize, name: &'static str) -> Result<Self, Failure> {
        let mut records =
            Self { first: first.cast_mut(), size: 0, count, name, memory: PhantomData };
        if count > 0 {
            check(first, name)?;
            // SAFETY: it is not null, and even the shortest struct has its size.
            records.size = unsafe { first.cast::<u32>().read() };
            let size = records.size as usize;
            if size < size_of::<T>() || !size.is_multiple_of(align_of::<T>()) {
                let (kind, own) = (T::NAME, size_of::<T>());
                let message = format!(
                    "the `size` of `{name}` is {size}. Set it to sizeof({kind}), which is {own}"
                );
                return Err(Failure(SPARRING_ERROR_SIZE, message));
            }
        }
        Ok(records)
    }

    pub fn iter(&self) -> impl Iterator<Item = T> {
        // SAFETY: `new` has seen that each is aligned, and at least as long as ours.
        (0..self.count)
            .map(|place| unsafe { self.first.byte_add(place * self.size as usize).read() })
    }

    pub fn check_room(&self, count: usize) -> Result<(), Failure> {
        if count <= self.count {
            return Ok(());
        }
        let (name, room) = (self.name, self.count);
        Err(Failure(
            SPARRING_ERROR_ROOM,
            format!("`{name}` has room for {room}. Give it room for {count}"),
        ))
    }

    /// Writes from the first on, and gives how many. Each keeps the caller's size.
    pub fn fill(&self, values: impl Iterator<Item = T> + Clone) -> Result<u32, Failure> {
        let count = values.clone().count();
        self.check_room(count)?;
        for (place, value) in values.take(self.count).enumerate() {
            // SAFETY: as for `iter`, and the caller gave the array to be written.
            unsafe {
                let record = self.first.byte_add(place * self.size as usize);
                record.write(value);
                record.cast::<u32>().write(self.size);
            }
        }
        Ok(count as u32)
    }
}

pub(crate) unsafe fn read<T: Record>(pointer: *const T, name: &'static str) -> Result<T, Failure> {
    // SAFETY: by the contract.
    Ok(unsafe { Records::new(pointer, 1, name) }?.iter().next().expect("there is one"))
}

pub(crate) unsafe fn write<T: Record>(
    pointer: *mut T,
    name: &'static str,
    value: T,
) -> Result<(), Failure> {
    // SAFETY: by the contract.
    unsafe { Records::new(pointer, 1, name) }?.fill(std::iter::once(value)).map(drop)
}
