//! Asking the kernel for a new array's memory in large pieces. Taking it one page fault at a time
//! can cost as much as the search that fills it.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

#[cfg(target_os = "linux")]
use rustix::mm::{Advice, madvise};

/// Below these sizes the call costs more than it saves.
const LEAST_FOR_HUGE_PAGES: usize = 2 << 20;
const LEAST_TO_POPULATE: usize = 64 << 10;

pub fn prefer_huge<T>(room: &mut [MaybeUninit<T>]) {
    if size_of_val(room) >= LEAST_FOR_HUGE_PAGES {
        #[cfg(target_os = "linux")]
        advise(room, Advice::LinuxHugepage);
    }
}

pub fn populate<T>(room: &mut [MaybeUninit<T>]) {
    if size_of_val(room) >= LEAST_TO_POPULATE {
        #[cfg(target_os = "linux")]
        advise(room, Advice::LinuxPopulateWrite);
    }
}

/// It is only a hint, so a kernel that refuses it changes nothing. It goes to every page that
/// `room` touches: advice for part of a mapping splits it, and then growing the array must copy it.
#[cfg(target_os = "linux")]
fn advise<T>(room: &mut [MaybeUninit<T>], advice: Advice) {
    let start = room.as_mut_ptr().cast::<u8>();
    let before = start.addr() % rustix::param::page_size();
    // SAFETY: each of these pages holds part of `room`, so it is mapped, and neither kind of advice
    // changes what memory holds.
    _ = unsafe { madvise(start.wrapping_sub(before).cast(), before + size_of_val(room), advice) };
}
