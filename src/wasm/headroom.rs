//! Grows the instance's memory in a few large steps.
//!
//! The allocator asks for just what it lacks. Each time, the engine remaps the memory and may
//! collect its own garbage, which can cost a scan a third of its time. Pages that are never
//! touched take no real memory, so asking for many at once is free.

use std::cell::Cell;
use std::hint::black_box;

/// An instance that stays below this size, as that of a small file does, gets no headroom.
const SMALL_BYTES: usize = 8 << 20;
const LEAST_BYTES: usize = 16 << 20;
const MOST_BYTES: usize = 128 << 20;

/// If the memory has grown since the last call, leaves the allocator room for half as much again,
/// within the bounds above.
pub fn provide() {
    thread_local!(static KNOWN_BYTES: Cell<usize> = const { Cell::new(SMALL_BYTES) });
    if memory_bytes() > KNOWN_BYTES.get() {
        let mut room = Vec::<u8>::new();
        // Near the end of the address space there is none, and the allocator goes on as it can.
        _ = room.try_reserve_exact((memory_bytes() / 2).clamp(LEAST_BYTES, MOST_BYTES));
        black_box(room);
        KNOWN_BYTES.set(memory_bytes());
    }
}

#[cfg(target_arch = "wasm32")]
fn memory_bytes() -> usize {
    const PAGE_BYTES: usize = 64 << 10;
    std::arch::wasm32::memory_size::<0>().saturating_mul(PAGE_BYTES)
}

#[cfg(not(target_arch = "wasm32"))]
fn memory_bytes() -> usize {
    0
}
