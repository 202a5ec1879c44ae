//! Large zeroed arrays, on huge pages where the system grants them.

use std::alloc::Layout;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::atomic::AtomicU64;

use bytemuck::Zeroable;
use sysinfo::{MemoryRefreshKind, System};

const HUGE_PAGE: usize = 2 << 20;
const CACHE_LINE: usize = 64;

#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot allocate {} MiB", .bytes.div_ceil(1 << 20))]
pub(crate) struct OutOfMemory {
    pub(crate) bytes: usize,
}

/// `mib`, or three quarters of the memory that this process may use if that is less.
pub(crate) fn within_memory(mib: usize) -> usize {
    /// Asking takes a fraction of a millisecond, which the usual launch can do without.
    const TAKEN_FOR_GRANTED: usize = 256;
    if mib <= TAKEN_FOR_GRANTED {
        return mib;
    }
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let bytes = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    mib.min(((bytes >> 20) as usize / 4 * 3).max(TAKEN_FOR_GRANTED))
}

/// One cache line that threads share.
#[repr(align(64))]
pub(crate) struct SharedWords(pub(crate) [AtomicU64; 8]);

// SAFETY: an atomic integer of zero bits is the number zero.
unsafe impl Zeroable for SharedWords {}

/// A fixed-length array that takes up memory only where it has been touched.
pub(crate) struct LargeArray<T> {
    allocation: NonNull<u8>,
    layout: Layout,
    first: NonNull<T>,
    len: usize,
}

// SAFETY: the array owns its items, as a `Box<[T]>` does.
unsafe impl<T: Send> Send for LargeArray<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for LargeArray<T> {}

impl<T: Zeroable> LargeArray<T> {
    pub(crate) fn zeroed(len: usize) -> Result<Self, OutOfMemory> {
        const { assert!(align_of::<T>() <= CACHE_LINE && !std::mem::needs_drop::<T>()) };
        let bytes = len.saturating_mul(size_of::<T>());
        let align = if bytes >= HUGE_PAGE { HUGE_PAGE } else { CACHE_LINE };
        // Aligned by hand: asked for an alignment, the allocator would write every zero itself.
        let layout = Layout::from_size_align(bytes.saturating_add(2 * align), 1)
            .map_err(|_| OutOfMemory { bytes })?;
        // SAFETY: the layout's size is not zero.
        let allocation =
            NonNull::new(unsafe { system::alloc_zeroed(layout) }).ok_or(OutOfMemory { bytes })?;
        // SAFETY: the offset is below `align`, and the allocation has twice that to spare.
        let first = unsafe { allocation.add(allocation.addr().get().wrapping_neg() % align) };
        if align == HUGE_PAGE {
            ask_for_huge_pages(first, bytes.next_multiple_of(HUGE_PAGE));
        }
        Ok(Self { allocation, layout, first: first.cast(), len })
    }
}

impl<T> Deref for LargeArray<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `first` is aligned and starts `len` items that began as zeroes, which `T` allows.
        unsafe { std::slice::from_raw_parts(self.first.as_ptr(), self.len) }
    }
}

impl<T> DerefMut for LargeArray<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` excludes every other reference.
        unsafe { std::slice::from_raw_parts_mut(self.first.as_ptr(), self.len) }
    }
}

impl<T> Drop for LargeArray<T> {
    fn drop(&mut self) {
        // SAFETY: this is the pointer and the layout of the allocation in `zeroed`.
        unsafe { system::dealloc(self.allocation.as_ptr(), self.layout) }
    }
}

#[cfg(not(unix))]
use std::alloc as system;

/// Straight from the system. Once `malloc` has freed a large block it serves the next from its heap,
/// where it writes every zero and seldom gives the memory back.
#[cfg(unix)]
mod system {
    use std::alloc::Layout;
    use std::ptr::null_mut;

    /// As [`std::alloc::alloc_zeroed`], for an alignment of at most a page.
    pub(super) unsafe fn alloc_zeroed(layout: Layout) -> *mut u8 {
        let (access, kind) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANON);
        // SAFETY: the system chooses the address, so the mapping overlaps nothing.
        let start = unsafe { libc::mmap(null_mut(), layout.size(), access, kind, -1, 0) };
        if start == libc::MAP_FAILED { null_mut() } else { start.cast() }
    }

    /// As [`std::alloc::dealloc`].
    pub(super) unsafe fn dealloc(start: *mut u8, layout: Layout) {
        // SAFETY: the caller hands back a whole mapping, and uses it no more.
        unsafe { libc::munmap(start.cast(), layout.size()) };
    }
}

#[cfg(target_os = "linux")]
fn ask_for_huge_pages(start: NonNull<u8>, bytes: usize) {
    // SAFETY: the range is ours, and this advice changes no contents. A refusal only costs speed.
    unsafe { libc::madvise(start.as_ptr().cast(), bytes, libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages(_start: NonNull<u8>, _bytes: usize) {}

/// Starts loading `item` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch has no visible effect.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch has no visible effect.
    unsafe {
        let address = std::ptr::from_ref(item);
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = item;
}
