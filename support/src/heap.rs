//! A heap in huge pages. Page faults are otherwise a fifth of a run's time.

/// Grows glibc's heap in one large step, and asks for huge pages there. Only what is used takes
/// memory. With another C library, or a kernel that refuses, nothing changes.
pub fn prefer_huge_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the block is freed at once, and the advice does not change what memory holds.
    unsafe {
        const STEP: libc::c_int = 256 << 20;
        // More than the heap has free so early, and less than would get a mapping of its own.
        const NUDGE: usize = 1 << 20;
        libc::mallopt(libc::M_TOP_PAD, STEP);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        let start = libc::sbrk(0);
        libc::free(std::hint::black_box(libc::malloc(NUDGE)));
        libc::madvise(
            start,
            libc::sbrk(0).addr() - start.addr(),
            libc::MADV_HUGEPAGE,
        );
    }
}
