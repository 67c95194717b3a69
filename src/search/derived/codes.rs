//! An array of small numbers, each in as few bits as the largest needs: 4, 8, 16 or 32.

pub(super) struct Codes {
    words: Vec<u32>,
    bits: usize,
    len: usize,
}

fn bits_for(largest: usize) -> usize {
    (largest.max(15).ilog2() as usize + 1).next_power_of_two()
}

impl Codes {
    /// The memory that so many codes up to `largest` take.
    pub(super) fn bytes_for(len: usize, largest: usize) -> usize {
        len.div_ceil(8) * bits_for(largest)
    }

    pub(super) fn zeros(len: usize, largest: usize) -> Self {
        Self { words: vec![0; Self::bytes_for(len, largest) / 4], bits: bits_for(largest), len }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// The largest code that fits.
    #[inline]
    pub(super) fn largest(&self) -> usize {
        (u32::MAX >> (32 - self.bits)) as usize
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> usize {
        let bit = index * self.bits;
        (self.words[bit / 32] >> (bit % 32)) as usize & self.largest()
    }

    /// Stores a code in an entry that is still 0. Storing 0 changes nothing in any entry, which lets a
    /// caller avoid a branch.
    #[inline]
    pub(super) fn fill(&mut self, index: usize, code: usize) {
        let bit = index * self.bits;
        self.words[bit / 32] |= (code as u32) << (bit % 32);
    }

    /// A copy with room for a larger code.
    pub(super) fn widened(&self, largest: usize) -> Self {
        let mut wider = Self::zeros(self.len, largest);
        (0..self.len).for_each(|index| wider.fill(index, self.get(index)));
        wider
    }
}
