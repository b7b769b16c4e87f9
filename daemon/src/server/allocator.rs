//! Makes glibc's allocator give large blocks back to the system.
#![allow(unsafe_code)]

/// Left alone, glibc raises both limits after the first large block is freed, and each thread's
/// arena then keeps up to 64 MiB for good. There can be eight arenas for each core.
pub fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (parameter, bytes) in [(libc::M_MMAP_THRESHOLD, 4 << 20), (libc::M_TRIM_THRESHOLD, 1 << 20)]
    {
        // SAFETY: it only sets a tuning value, and is called before any other thread starts.
        unsafe { libc::mallopt(parameter, bytes) };
    }
}
