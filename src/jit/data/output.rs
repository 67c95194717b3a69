//! What compiled code returned, read where it lies.
#![allow(unsafe_code, reason = "it follows the addresses that compiled code returns")]

use std::slice;

use super::argument::{Argument, Filler};
use super::numbers::are_within;
use super::ordered_map::Probe;
use super::packed::Packer;
use super::shape::{Form, Shape};
use super::short::Short;
use crate::jit::layout::Object;

/// A value in a call's memory. Its shape is never a union: it is the case that the value is.
#[derive(Clone, Copy)]
pub(crate) struct Output<'a> {
    pub(in crate::jit) shape: &'a Shape,
    /// They may go on past the value's own.
    pub(in crate::jit) words: &'a [i64],
}

/// # Safety
///
/// Unless `len` is 0, so many words at the address must be written, and stay unchanged for `'a`.
#[inline(always)]
unsafe fn words_at<'a>(address: i64, len: usize) -> &'a [i64] {
    // SAFETY: the caller promises it.
    unsafe {
        slice::from_raw_parts(
            if len == 0 { std::ptr::dangling() } else { address as *const i64 },
            len,
        )
    }
}

impl<'a> Output<'a> {
    /// # Safety
    ///
    /// A value of this shape must be at the address. It, and all that it points to, must stay
    /// unchanged for `'a`.
    #[inline(always)]
    pub(in crate::jit) unsafe fn at(address: i64, shape: &'a Shape) -> Self {
        // SAFETY: the caller promises it.
        Self::new(shape, unsafe { words_at(address, shape.words) })
    }

    /// The value in an argument, which must have this very shape.
    #[inline]
    pub(crate) fn of_argument(argument: &'a Argument, shape: &'a Shape) -> Self {
        Self::new(shape, argument.words_as(shape))
    }

    /// Unpacks a value at the start of `free`, which is left with the other words. `None` if the value does not
    /// have the shape, or there is no room.
    pub(in crate::jit) fn unpacked(
        packed: &[u8],
        shape: &'a Shape,
        free: &mut &'a mut [i64],
    ) -> Option<Self> {
        let mut filler = Filler { words: free, len: 0 };
        filler.value(packed, shape)?;
        let len = filler.len;
        Some(Self::new(shape, free.split_off_mut(..len)?))
    }

    /// Unpacks a value at the start of some words, and gives how many it takes. If it does not have the shape or has no
    /// room, the error is how many it would have taken so far.
    pub(in crate::jit) fn unpack_into(
        packed: &[u8],
        shape: &Shape,
        words: &mut [i64],
    ) -> Result<usize, usize> {
        let mut filler = Filler { words, len: 0 };
        filler.value(packed, shape).map(|()| filler.len).ok_or(filler.len)
    }

    /// An array of whole numbers as a value of a shape, for which it takes some of the `free` words. `None` if it does
    /// not have that shape, or there is no room.
    #[inline(always)]
    pub(crate) fn of_integers(
        items: &'a [i64],
        shape: &'a Shape,
        free: &mut &'a mut [i64],
    ) -> Option<Self> {
        match &shape.form {
            Form::Array(of, lens) if let Form::Int(values) = &of.form => {
                let header = free.split_off_mut(..3)?;
                header.copy_from_slice(&[items.as_ptr() as i64, items.len() as i64, 0]);
                (lens.contains(&header[1]) && are_within(items, *values.start(), *values.end()))
                    .then_some(Self { shape, words: header })
            }
            Form::List(parts) if parts.len() == items.len() => {
                let fits = |(of, n): (&Shape, _)| matches!(&of.form, Form::Int(values) if values.contains(n));
                parts.iter().zip(items).all(fits).then_some(Self { shape, words: items })
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(in crate::jit) fn new(shape: &'a Shape, mut words: &'a [i64]) -> Self {
        if let Form::Union(cases) = &shape.form {
            for case in cases {
                if words[0] != 0 {
                    return Self { shape: case, words: &words[1..] };
                }
                words = &words[1 + case.words..];
            }
        }
        Self { shape, words }
    }

    /// Does `work` in a function of its own, which is given the value in registers. Passed whole, it would go by address.
    /// A hot loop would then keep it on the stack, and wait to read what it has just written.
    #[inline(always)]
    pub(crate) fn out_of_line<T>(self, work: impl FnOnce(Self) -> T) -> T {
        #[inline(never)]
        fn call<'a, T>(
            shape: &'a Shape,
            words: &'a [i64],
            work: impl FnOnce(Output<'a>) -> T,
        ) -> T {
            work(Output { shape, words })
        }
        call(self.shape, self.words, work)
    }

    #[inline(always)]
    pub(crate) fn is_unit(self) -> bool {
        matches!(self.shape.form, Form::Unit)
    }

    #[inline(always)]
    pub(crate) fn truth(self) -> Option<bool> {
        matches!(self.shape.form, Form::Bool).then(|| self.words[0] != 0)
    }

    #[inline(always)]
    pub(crate) fn integer(self) -> Option<i64> {
        matches!(self.shape.form, Form::Int(_)).then(|| self.words[0])
    }

    /// A float, or an integer as one.
    #[inline(always)]
    pub(crate) fn number(self) -> Option<f64> {
        match self.shape.form {
            Form::Int(_) => Some(self.words[0] as f64),
            Form::Float => Some(f64::from_bits(self.words[0] as u64)),
            _ => None,
        }
    }

    /// The items, if it is an array that can hold only integers.
    #[inline(always)]
    pub(crate) fn integers(self) -> Option<&'a [i64]> {
        match self.shape.form {
            _ if !self.shape.has_integers => None,
            Form::Array(..) => Some(self.contents(1)),
            _ => Some(&self.words[..self.shape.words]),
        }
    }

    /// Whether it can be a state, and is a value of the shape `wider` as it lies. It may be, and still be refused.
    #[inline(always)]
    pub(in crate::jit) fn fits(self, wider: &Shape) -> bool {
        match (&self.shape.form, &wider.form, self.integers()) {
            (Form::Array(..), Form::Array(of, lens), Some(items))
                if let Form::Int(values) = &of.form =>
            {
                lens.contains(&(items.len() as i64))
                    && are_within(items, *values.start(), *values.end())
            }
            _ => self.shape.fits(wider),
        }
    }

    /// The state, the label and the cost, if it is a step.
    #[inline(always)]
    pub(crate) fn step(self) -> Option<[Self; 3]> {
        let Form::Object(Object::Step, fields) = &self.shape.form else { return None };
        let mut parts = self.parts(fields.iter());
        Some([parts.next()?, parts.next()?, parts.next()?])
    }

    /// The items, if it is an array.
    #[inline(always)]
    pub(crate) fn items(self) -> Option<impl ExactSizeIterator<Item = Self>> {
        let (list, of, mut words, len) = match &self.shape.form {
            Form::List(items) => (&items[..], self.shape, self.words, items.len()),
            Form::Array(of, _) => {
                (&[][..], &**of, self.contents(of.stride()), self.words[1] as usize)
            }
            _ => return None,
        };
        Some((0..len).map(
            #[inline(always)]
            move |index| {
                let (shape, size) =
                    list.get(index).map_or((of, of.stride()), |shape| (shape, shape.words));
                let item = Self::new(shape, words);
                words = &words[size..];
                item
            },
        ))
    }

    /// Visits the items, until `visit` gives `None`. It is also `None` if this is no array.
    #[inline(always)]
    pub(crate) fn each(self, mut visit: impl FnMut(Self) -> Option<()>) -> Option<()> {
        for item in self.items()? {
            visit(item)?;
        }
        Some(())
    }

    /// The bytes of the value; `None` if it cannot be part of a state.
    #[inline(always)]
    pub(crate) fn packed(self, packer: &mut Packer) -> Option<&[u8]> {
        packer.clear();
        self.pack(packer)?;
        Some(packer.finish())
    }

    /// The same, ready to be looked up in a set or a dict.
    #[inline(always)]
    pub(in crate::jit) fn probe(self, packer: &mut Packer) -> Option<Probe<'_>> {
        let identity = match &self.shape.form {
            Form::Char => Short::characters(&self.words[..1]),
            Form::List(_) if !self.shape.has_integers => self.short_list(),
            _ => self.short(),
        };
        let Some(identity) = identity else { return Some(Probe::of(self.packed(packer)?)) };
        let is_character = matches!(self.shape.form, Form::Char);
        let short = if is_character { identity.as_character() } else { identity };
        packer.hold(short);
        Some(Probe::of_short(packer.bytes(), short, identity))
    }

    #[inline(always)]
    fn short(self) -> Option<Short> {
        match (&self.shape.form, self.integers()) {
            (Form::Int(_), _) => Some(Short::whole(self.words[0])),
            (_, Some(&[x, y])) => Short::numbers(&[x, y]),
            (_, Some(integers)) => Short::numbers(integers),
            (Form::Text(_), _) => Short::characters(self.contents(1)),
            _ => None,
        }
    }

    fn short_list(self) -> Option<Short> {
        let (mut all, mut are_whole) = (Short::array(self.len()?)?, true);
        for item in self.items()? {
            are_whole &= item.integer().is_some();
            all = all.then(item.short()?)?;
        }
        (!are_whole).then_some(all)
    }

    #[inline(always)]
    fn pack(self, packer: &mut Packer) -> Option<()> {
        match (&self.shape.form, self.integers()) {
            (Form::Int(_), _) => packer.whole(self.words[0]),
            (_, Some(integers)) => packer.numbers(integers),
            (Form::Text(_), _) => packer.characters(self.contents(1)),
            _ => return self.pack_other(packer),
        }
        Some(())
    }

    /// States are full of pairs such as `[x, y]`, which need no loop once their length is a constant.
    #[inline(always)]
    fn pack_part(self, packer: &mut Packer) -> Option<()> {
        let Some(&[x, y]) = self.integers() else { return self.pack(packer) };
        packer.numbers(&[x, y]);
        Some(())
    }

    fn pack_other(self, packer: &mut Packer) -> Option<()> {
        match &self.shape.form {
            Form::Unit => packer.unit(),
            Form::Bool => packer.truth(self.truth()?),
            Form::Float => packer.real(self.number().filter(|x| !x.is_nan())?),
            Form::Char => packer.character(char::from_u32(self.words[0] as u32)?),
            Form::Constant(text) => packer.text(text),
            Form::List(_) | Form::Array(..) => packer.array(self.len()?, |packer| {
                self.each(
                    #[inline(always)]
                    |item| item.pack_part(packer),
                )
            })?,
            Form::Map(fields) => packer.map(fields.len(), |packer| {
                let values = self.parts(fields.iter().map(|field| &field.1));
                fields.iter().zip(values).try_for_each(|((key, _), value)| {
                    packer.key(key);
                    value.pack_part(packer)
                })
            })?,
            &Form::Record(kind, _) => packer.record(kind, self.row()),
            Form::Object(Object::PackedSet, _) => packer.set(self.fields().next()?.integers()?),
            _ => return None,
        }
        Some(())
    }

    /// The items of a list, or the fields of a map or an object.
    pub(in crate::jit) fn fields(self) -> impl Iterator<Item = Self> {
        self.parts(self.shape.parts())
    }

    /// The words of a record, or the characters of a string that varies. Other values have none.
    #[inline(always)]
    pub(in crate::jit) fn row(self) -> &'a [i64] {
        match self.shape.form {
            // SAFETY: a record's word is the address of so many words, which `at` covers.
            Form::Record(_, len) => unsafe { words_at(self.words[0], len) },
            Form::Text(_) => self.contents(1),
            _ => &[],
        }
    }

    /// The number of items, if it is an array.
    #[inline(always)]
    pub(in crate::jit) fn len(self) -> Option<usize> {
        match &self.shape.form {
            Form::List(items) => Some(items.len()),
            Form::Array(..) => Some(self.words[1] as usize),
            _ => None,
        }
    }

    /// The values that lie one after another in its words.
    #[inline(always)]
    fn parts(self, shapes: impl Iterator<Item = &'a Shape>) -> impl Iterator<Item = Self> {
        let mut words = self.words;
        shapes.map(move |shape| {
            let part = Self::new(shape, words);
            words = &words[shape.words..];
            part
        })
    }

    /// The items of an array or a string.
    #[inline(always)]
    fn contents(self, stride: usize) -> &'a [i64] {
        // SAFETY: such a value begins with the address and the number of its items, which `at` covers.
        unsafe { words_at(self.words[0], self.words[1] as usize * stride) }
    }
}
