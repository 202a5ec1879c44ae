//! Lets go of the pages of an embedded file once they have been read, so that it and its unpacked
//! copy are not both resident.

/// Whole pages that are mapped read-only from a file.
pub(crate) struct MappedPages<'a>(&'a [u8]);

impl<'a> MappedPages<'a> {
    /// There are none unless `bytes` are mapped from a file, and the system is Linux.
    pub(crate) fn within(bytes: &'a [u8]) -> Option<Self> {
        /// A multiple of every page size that Linux uses.
        const PAGE: usize = 64 << 10;

        let rest = bytes.get(bytes.as_ptr().addr().wrapping_neg() % PAGE..)?;
        let pages = &rest[..rest.len() / PAGE * PAGE];
        if pages.is_empty() || !cfg!(target_os = "linux") {
            return None;
        }
        let start = pages.as_ptr().addr();
        let holds_them = |mapping: &str| {
            let mut columns = mapping.split_whitespace();
            let (addresses, access, inode) = (columns.next()?, columns.next()?, columns.nth(2)?);
            let (low, high) = addresses.split_once('-')?;
            let [low, high] = [low, high].map(|address| usize::from_str_radix(address, 16).ok());
            let inside = low? <= start && start + pages.len() <= high?;
            Some(inside && access.starts_with("r-") && inode != "0")
        };
        let mappings = std::fs::read_to_string("/proc/self/maps").ok()?;
        mappings.lines().any(|mapping| holds_them(mapping) == Some(true)).then_some(Self(pages))
    }

    /// They stay readable.
    pub(crate) fn release(&self) {
        let_go(self.0);
    }
}

#[cfg(target_os = "linux")]
fn let_go(pages: &[u8]) {
    // SAFETY: these are read-only pages of a file, so the next access gets the same bytes back.
    unsafe { libc::madvise(pages.as_ptr().cast_mut().cast(), pages.len(), libc::MADV_DONTNEED) };
}

#[cfg(not(target_os = "linux"))]
fn let_go(_pages: &[u8]) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn released_bytes_read_as_before_whether_embedded_or_on_the_heap() {
        static EMBEDDED: [u8; 300_000] = [7; 300_000];
        let on_the_heap = vec![7; 300_000];
        let linux = cfg!(target_os = "linux");
        for (bytes, mapped) in
            [(&EMBEDDED[..], linux), (&on_the_heap, false), (&EMBEDDED[9..99], false)]
        {
            assert_eq!(MappedPages::within(bytes).inspect(MappedPages::release).is_some(), mapped);
            assert!(std::hint::black_box(bytes).iter().all(|&byte| byte == 7));
        }
    }
}
