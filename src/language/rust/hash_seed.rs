//! Linked into every program, so that a `HashMap` has the same order in each run. The standard
//! library looks this function up by name so that it can be replaced.

#![no_std]

/// # Safety
///
/// `buffer` must have room for `length` bytes.
#[no_mangle]
pub unsafe extern "C" fn getrandom(buffer: *mut u8, length: usize, _flags: u32) -> isize {
    buffer.write_bytes(0, length);
    length as isize
}
