//! A value as its two machine words.
//!
//! Rust moves one of Rhai's values in pieces of several sizes, and a processor stalls when it reads what was just written in
//! other pieces. So the evaluator's inner loops look at whole words, whose layout `check_layout` confirms.

#![allow(unsafe_code, reason = "it reads the representation of Rhai's values")]

use std::mem::{MaybeUninit, transmute};

use rhai::Dynamic;

/// A function takes and gives these in registers. They do not say who owns the value.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Words(MaybeUninit<usize>, MaybeUninit<usize>);

/// The first byte of each kind of value. The second word of an int is its number, and the second byte of a bool its truth.
const UNIT: u8 = 0;
const BOOL: u8 = 1;
pub(super) const TEXT: u8 = 2;
const CHAR: u8 = 3;
const INT: u8 = 4;
const FLOAT: u8 = 5;
pub(super) const SHARED: u8 = 12;

pub(super) fn check_layout() {
    let all = [
        ().into(),
        true.into(),
        "".into(),
        'a'.into(),
        Dynamic::ONE,
        0.5.into(),
        Dynamic::ONE.into_shared(),
    ];
    assert_eq!(
        all.each_ref().map(|value| Words::at(value).kind()),
        [UNIT, BOOL, TEXT, CHAR, INT, FLOAT, SHARED]
    );
    // SAFETY: these own nothing, and have just been seen to be of the right kinds.
    let [number, truth] =
        [Words::of_int(-7), Words::of_bool(true)].map(|words| unsafe { words.into_value() });
    assert!(
        number.as_int() == Ok(-7)
            && truth.as_bool() == Ok(true)
            && number.tag() == 0
            && !number.is_read_only()
    );
}

impl Words {
    pub(crate) const UNIT: Self = Self::new([UNIT, 0], 0);

    #[inline(always)]
    const fn new([first, second]: [u8; 2], rest: usize) -> Self {
        Self(
            MaybeUninit::new(usize::from_ne_bytes([first, second, 0, 0, 0, 0, 0, 0])),
            MaybeUninit::new(rest),
        )
    }

    #[inline(always)]
    pub(crate) fn of_int(n: i64) -> Self {
        Self::new([INT, 0], n as usize)
    }

    #[inline(always)]
    pub(crate) fn of_bool(truth: bool) -> Self {
        Self::new([BOOL, truth.into()], 0)
    }

    /// The words take the value over.
    #[inline(always)]
    pub(crate) fn of(value: Dynamic) -> Self {
        // SAFETY: the sizes are equal, and the words may hold any bytes.
        unsafe { transmute(value) }
    }

    /// The value goes on owning what it does.
    #[inline(always)]
    pub(crate) fn at(value: &Dynamic) -> Self {
        let first = std::ptr::from_ref(value).cast::<MaybeUninit<usize>>();
        // SAFETY: a value is two aligned words. The reads are volatile so that they are not joined into one.
        unsafe { Self(first.read_volatile(), first.add(1).read()) }
    }

    /// # Safety
    /// They must be those of a value which they own, or which owns nothing.
    #[inline(always)]
    pub(crate) unsafe fn into_value(self) -> Dynamic {
        // SAFETY: the caller vouches for it.
        unsafe { transmute(self) }
    }

    /// Writes over a value without freeing it.
    ///
    /// # Safety
    /// As for `into_value`.
    #[inline(always)]
    pub(crate) unsafe fn write(self, place: &mut Dynamic) {
        let first = std::ptr::from_mut(place).cast::<MaybeUninit<usize>>();
        // SAFETY: the caller vouches for the words.
        unsafe {
            first.write_volatile(self.0);
            first.add(1).write(self.1);
        }
    }

    #[inline(always)]
    fn byte(self, index: usize) -> u8 {
        // SAFETY: every value has a first byte, and the second is asked for only of a bool.
        unsafe {
            transmute::<MaybeUninit<usize>, [MaybeUninit<u8>; 8]>(self.0)[index].assume_init()
        }
    }

    #[inline(always)]
    pub(crate) fn kind(self) -> u8 {
        self.byte(0)
    }

    /// False for the error of a `Result`, which Rust marks with a first byte that no value has.
    #[inline(always)]
    pub(crate) fn is_value(self) -> bool {
        self.kind() <= SHARED
    }

    /// Whether it is a value that owns no memory.
    #[inline(always)]
    pub(crate) fn is_plain(self) -> bool {
        matches!(self.kind(), UNIT | BOOL | CHAR | INT | FLOAT)
    }

    #[inline(always)]
    pub(crate) fn int(self) -> Option<i64> {
        // SAFETY: the second word of an int is its number.
        (self.kind() == INT).then(|| unsafe { self.1.assume_init() } as i64)
    }

    #[inline(always)]
    pub(crate) fn truth(self) -> Option<bool> {
        (self.kind() == BOOL).then(|| self.byte(1) != 0)
    }

    /// The pointer in a string or a shared value.
    ///
    /// # Safety
    /// `T` must be its type. The result must not be dropped unless the words own it.
    #[inline(always)]
    pub(super) unsafe fn pointer<T>(self) -> std::mem::ManuallyDrop<T> {
        const { assert!(size_of::<T>() == size_of::<usize>()) };
        // SAFETY: the caller vouches for it.
        unsafe { std::mem::transmute_copy(&self.1) }
    }
}
