//! Many short lists in one array.

use std::ops::Index;

pub(super) struct Lists<T> {
    /// Where each list begins, and then where the last one ends.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }
}

impl<T: Copy> Lists<T> {
    /// So many lists, from pairs of a list's number and an item. Each list keeps its items' order.
    pub(super) fn grouped(len: usize, pairs: &[(u32, T)]) -> Self {
        let mut starts = vec![0; len + 1];
        pairs.iter().for_each(|&(list, _)| starts[list as usize] += 1);
        (1..=len).for_each(|list| starts[list] += starts[list - 1]);
        let mut items: Vec<T> = pairs.iter().map(|pair| pair.1).collect();
        for &(list, item) in pairs.iter().rev() {
            starts[list as usize] -= 1;
            items[starts[list as usize] as usize] = item;
        }
        Self { starts, items }
    }

    pub(super) fn push(&mut self, list: &[T]) {
        self.items.extend_from_slice(list);
        self.starts.push(self.items.len() as u32);
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, list: u32) -> &[T] {
        let ends = &self.starts[list as usize..list as usize + 2];
        &self.items[ends[0] as usize..ends[1] as usize]
    }
}
