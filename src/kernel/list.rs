//! A move list on the stack, whose every operation is inlined.
//!
//! The libraries' own `push` becomes a call unless the build optimises at link time, which takes
//! half as long again.

use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};

/// It holds at most `N` items, and panics past that.
pub(crate) struct StackList<T, const N: usize> {
    /// The first `length` items have been written.
    length: usize,
    items: [MaybeUninit<T>; N],
}

impl<T: Copy, const N: usize> StackList<T, N> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { length: 0, items: [const { MaybeUninit::uninit() }; N] }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) {
        self.items[self.length].write(item);
        self.length += 1;
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<T> {
        let last = *self.last()?;
        self.length -= 1;
        Some(last)
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, place: usize, item: T) {
        self.push(item);
        for index in (place + 1..self.length).rev() {
            self.swap(index - 1, index);
        }
    }

    #[inline(always)]
    pub(crate) fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.length = 0;
    }

    #[inline(always)]
    pub(crate) fn retain(&mut self, is_kept: impl Fn(&T) -> bool) {
        let mut kept = 0;
        for index in 0..self.length {
            self[kept] = self[index];
            kept += usize::from(is_kept(&self[kept]));
        }
        self.length = kept;
    }
}

impl<T, const N: usize> Deref for StackList<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: only `push` raises `length`, and it first writes the item within `items`.
        unsafe { std::slice::from_raw_parts(self.items.as_ptr().cast(), self.length) }
    }
}

impl<T, const N: usize> DerefMut for StackList<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`.
        unsafe { std::slice::from_raw_parts_mut(self.items.as_mut_ptr().cast(), self.length) }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn it_agrees_with_a_vec() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let (mut list, mut plain) = (StackList::<u8, 8>::new(), Vec::new());
        for _ in 0..5000 {
            let (item, place) = (rng.random(), rng.random_range(0..=plain.len()));
            match rng.random_range(0..12) {
                0..4 if plain.len() < 8 => (list.push(item), plain.push(item)),
                4..8 if plain.len() < 8 => (list.insert(place, item), plain.insert(place, item)),
                8 => (list.truncate(2 * place), plain.truncate(2 * place)),
                9 => (list.retain(|&it| it < item), plain.retain(|&it| it < item)),
                10 if place == 0 => (list.clear(), plain.clear()),
                _ => (assert_eq!(list.pop(), plain.pop()), ()),
            };
            assert_eq!(*list, plain[..]);
        }
    }
}
