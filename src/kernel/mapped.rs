//! Lets go of the pages of an embedded file once they have been read, so that it and its unpacked
//! copy are not both resident.

/// Does nothing unless `bytes` are mapped from a file. They stay readable either way.
#[cfg(target_os = "linux")]
pub(crate) fn release_if_mapped(bytes: &[u8]) {
    /// A multiple of every page size that Linux uses.
    const PAGE: usize = 64 << 10;

    let start = bytes.as_ptr().addr();
    let pages = start.next_multiple_of(PAGE)..(start + bytes.len()) / PAGE * PAGE;
    let holds_them = |mapping: &str| {
        let mut columns = mapping.split_whitespace();
        let (addresses, access, inode) = (columns.next()?, columns.next()?, columns.nth(2)?);
        let (low, high) = addresses.split_once('-')?;
        let [low, high] = [low, high].map(|address| usize::from_str_radix(address, 16).ok());
        Some(low? <= pages.start && pages.end <= high? && access.starts_with("r-") && inode != "0")
    };
    if !pages.is_empty()
        && let Ok(mappings) = std::fs::read_to_string("/proc/self/maps")
        && mappings.lines().any(|mapping| holds_them(mapping) == Some(true))
    {
        let first = bytes.as_ptr().with_addr(pages.start).cast_mut();
        // SAFETY: these are read-only pages of a file, so the next access gets the same bytes back.
        unsafe { libc::madvise(first.cast(), pages.len(), libc::MADV_DONTNEED) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn release_if_mapped(_bytes: &[u8]) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn released_bytes_read_as_before_whether_embedded_or_on_the_heap() {
        static EMBEDDED: [u8; 300_000] = [7; 300_000];
        let on_the_heap = vec![7; 300_000];
        for bytes in [&EMBEDDED[..], &on_the_heap, &EMBEDDED[9..99]] {
            release_if_mapped(bytes);
            assert!(std::hint::black_box(bytes).iter().all(|&byte| byte == 7));
        }
    }
}
