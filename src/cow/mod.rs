//! Copy-on-write for Rhai's values.
//!
//! Rhai copies an array or a map whole. So the evaluator *holds* each such value, and each of the host's, in one of
//! Rhai's shared cells, and a copy is one more pointer to the cell. Nothing writes to a cell that has several pointers:
//! [`own`] first makes a copy of the outermost level. A value that is not held is still right, but slow to copy.
//!
//! A variable that a closure has captured is a cell too, which is told from the others by its tag. It is written in
//! place, so that all who share it see the change. Only the evaluator's slots and a closure's curried values hold one.

#![allow(unsafe_code, reason = "Rhai does not give out the pointer in a shared value")]

mod words;

use std::cell::RefCell;
use std::mem::{ManuallyDrop, forget};
use std::rc::{Rc, Weak};

use rhai::{Array, Dynamic, ImmutableString, Map};

pub(crate) use self::words::Words;
use self::words::{SHARED, TEXT};

type Cell = Rc<RefCell<Dynamic>>;

const VARIABLE: i32 = 1;
const CONSTANT: i32 = 2;

/// Checks what [`cell`] relies on, before the first script runs.
pub(crate) fn check_layout() {
    words::check_layout();
    let text = Dynamic::from(ImmutableString::from("a"));
    // SAFETY: a string has one field of a whole word too.
    assert!(text_in(&text).is_some_and(|own| own.ptr_eq(&*unsafe { Words::at(&text).pointer() })));
    let pointer = Cell::default();
    let shared = Dynamic::from(Rc::clone(&pointer));
    assert!(cell(&shared).is_some_and(|found| Rc::ptr_eq(found, &pointer)));
}

#[inline(always)]
fn cell(value: &Dynamic) -> Option<&Cell> {
    const { assert!(size_of::<Dynamic>() == 2 * size_of::<Cell>()) };
    // SAFETY: a shared value has one field of a whole word, its pointer. That is the second of its two words in the
    // pinned version of Rhai, as `check_layout` confirms.
    value.is_shared().then(|| unsafe { &*std::ptr::from_ref(value).cast::<Cell>().add(1) })
}

#[inline(always)]
fn cell_mut(value: &mut Dynamic) -> Option<&mut Cell> {
    // SAFETY: as in `cell`.
    value.is_shared().then(|| unsafe { &mut *std::ptr::from_mut(value).cast::<Cell>().add(1) })
}

/// Whether a value owns no memory.
#[inline(always)]
pub(crate) fn is_plain(value: &Dynamic) -> bool {
    Words::at(value).is_plain()
}

macro_rules! plain_readers {
    ($($name:ident: $kind:ty, $is:ident, $read:ident;)*) => {$(
        #[inline(always)]
        pub(crate) fn $name(value: &Dynamic) -> Option<$kind> {
            if !value.is_shared() && value.$is() { value.$read().ok() } else { None }
        }
    )*};
}

plain_readers! {
    float_in: f64, is_float, as_float;
    char_in: char, is_char, as_char;
}

#[inline(always)]
pub(crate) fn int_in(value: &Dynamic) -> Option<i64> {
    Words::at(value).int()
}

#[inline(always)]
pub(crate) fn bool_in(value: &Dynamic) -> Option<bool> {
    Words::at(value).truth()
}

/// What is in a value that is not held. Use [`peek`] first for one that may be.
#[inline(always)]
pub(crate) fn inside<T: Clone + 'static>(value: &Dynamic) -> Option<&T> {
    let lock = if value.is_shared() { None } else { value.read_lock::<T>() }?;
    // SAFETY: the lock on a value that is not shared is a plain reference into it, which lasts as long as `value` does.
    Some(unsafe { &*std::ptr::from_ref::<T>(&lock) })
}

#[inline(always)]
pub(crate) fn inside_mut<T: Clone + 'static>(value: &mut Dynamic) -> Option<&mut T> {
    let mut lock = if value.is_shared() { None } else { value.write_lock::<T>() }?;
    // SAFETY: as in `inside`.
    Some(unsafe { &mut *std::ptr::from_mut::<T>(&mut lock) })
}

/// The value that a cell holds, or else the value itself.
#[inline(always)]
pub(crate) fn peek(value: &Dynamic) -> &Dynamic {
    match cell(value) {
        // SAFETY: `own` writes only through the sole pointer to a cell, which `value` is or rules out. Rhai's functions
        // may lock a cell for writing, but are given one only if they are pure, and so leave it as it is.
        Some(cell) if value.tag() == 0 => unsafe { cell.try_borrow_unguarded() }.unwrap_or(value),
        _ => value,
    }
}

#[inline(always)]
pub(crate) fn array_in(value: &Dynamic) -> Option<&Array> {
    inside(peek(value))
}

#[inline(always)]
pub(crate) fn map_in(value: &Dynamic) -> Option<&Map> {
    inside(peek(value))
}

#[inline(always)]
pub(crate) fn text_in(value: &Dynamic) -> Option<&ImmutableString> {
    inside(value)
}

/// The same value, to be written to, if that takes no copy.
#[inline(always)]
pub(crate) fn sole(value: &mut Dynamic) -> Option<&mut Dynamic> {
    if !value.is_shared() {
        return Some(value);
    }
    if value.tag() != 0 {
        return None;
    }
    Some(Rc::get_mut(cell_mut(value)?)?.get_mut())
}

/// The same value, to be written to. It must not be a captured variable.
#[inline(always)]
pub(crate) fn own(value: &mut Dynamic) -> &mut Dynamic {
    if cell(value).is_some_and(|cell| Rc::strong_count(cell) + Rc::weak_count(cell) > 1) {
        unshare(value);
    }
    sole(value).expect("it has one pointer")
}

#[inline(never)]
fn unshare(value: &mut Dynamic) {
    // An `Unchanged` that has seen the cell must not find it again, but the contents need no copy.
    if let Some(cell) = cell(value).filter(|cell| Rc::strong_count(cell) == 1) {
        *value = cell.take().into_shared();
        return;
    }
    let mut level = match array_in(value) {
        Some(items) => Dynamic::from_array(items.iter().map(copy).collect()),
        None => peek(value).clone(),
    };
    level.set_tag(peek(value).tag());
    *value = level.into_shared();
}

/// Holds a value and all its parts.
#[inline(always)]
pub(crate) fn hold(value: Dynamic) -> Dynamic {
    if needs_holding(&value) { hold_parts(value) } else { value }
}

#[inline(always)]
fn needs_holding(value: &Dynamic) -> bool {
    !(value.is_shared() || is_plain(value) || value.is_string())
}

fn hold_parts(mut value: Dynamic) -> Dynamic {
    let hold_part = |part: &mut Dynamic| {
        if needs_holding(part) {
            *part = hold_parts(part.take());
        }
    };
    if let Some(items) = inside_mut::<Array>(&mut value) {
        items.iter_mut().for_each(hold_part);
    } else if let Some(map) = inside_mut::<Map>(&mut value) {
        map.values_mut().for_each(hold_part);
    }
    value.into_shared()
}

/// Holds an array whose items are held already.
#[inline(always)]
pub(crate) fn held_array(items: Array) -> Dynamic {
    Dynamic::from_array(items).into_shared()
}

/// A copy of a value. Of a captured variable, it copies what that holds now.
#[inline(always)]
pub(crate) fn copy(value: &Dynamic) -> Dynamic {
    // SAFETY: the words own their value.
    unsafe { copied_words(value).into_value() }
}

#[inline(always)]
pub(crate) fn copied_words(value: &Dynamic) -> Words {
    let words = Words::at(value);
    match words.kind() {
        _ if words.is_plain() => {}
        // SAFETY: the pointer is read as its own type, and its count is raised for the words.
        SHARED if value.tag() == 0 => forget(Rc::clone(&*unsafe { words.pointer::<Cell>() })),
        _ => return copy_other(value),
    }
    words
}

#[inline(never)]
fn copy_other(value: &Dynamic) -> Words {
    match (text_in(value), variable_in(value)) {
        (Some(text), _) => {
            forget(text.clone());
            Words::at(value)
        }
        (_, Some(variable)) => copied_words(&variable.borrow()),
        _ => Words::of(value.clone()),
    }
}

/// Drops a value, without a call if it owns nothing.
#[inline(always)]
pub(crate) fn discard(value: Dynamic) {
    // SAFETY: the words have taken the value over.
    unsafe { discard_words(Words::of(value)) }
}

/// # Safety
/// The words must own their value.
#[inline(always)]
pub(crate) unsafe fn discard_words(words: Words) {
    #[inline(never)]
    unsafe fn free(words: Words) {
        // SAFETY: each pointer is read as its own type.
        unsafe {
            match words.kind() {
                SHARED => drop(ManuallyDrop::into_inner(words.pointer::<Cell>())),
                TEXT => drop(ManuallyDrop::into_inner(words.pointer::<ImmutableString>())),
                _ => drop(words.into_value()),
            }
        }
    }
    if !words.is_plain() {
        // SAFETY: the caller vouches for it.
        unsafe { free(words) }
    }
}

#[inline(always)]
pub(crate) fn put(place: &mut Dynamic, value: Dynamic) {
    // SAFETY: the words have taken the value over.
    unsafe { put_words(place, Words::of(value)) }
}

/// # Safety
/// The words must own their value.
#[inline(always)]
pub(crate) unsafe fn put_words(place: &mut Dynamic, words: Words) {
    let old = Words::at(place);
    // SAFETY: the old words take over the value that is written over.
    unsafe {
        words.write(place);
        discard_words(old);
    }
}

/// Moves a value out, and leaves `()`.
#[inline(always)]
pub(crate) fn take(place: &mut Dynamic) -> Dynamic {
    let old = Words::at(place);
    // SAFETY: as in `put_words`.
    unsafe {
        Words::UNIT.write(place);
        old.into_value()
    }
}

/// Frees what some places hold.
#[inline(always)]
pub(crate) fn release(places: &mut [Dynamic]) {
    for place in places {
        if !is_plain(place) {
            discard(take(place));
        }
    }
}

/// What a captured variable holds now, or else the value itself.
///
/// # Safety
/// No variable may be assigned to while the result is in use.
#[inline(always)]
pub(crate) unsafe fn current(value: &Dynamic) -> &Dynamic {
    // SAFETY: the caller vouches for it.
    variable_in(value)
        .and_then(|variable| unsafe { variable.try_borrow_unguarded() }.ok())
        .unwrap_or(value)
}

/// Whether nothing has been done to tell a value from an earlier copy of it.
pub(crate) fn is_same(a: &Dynamic, b: &Dynamic) -> bool {
    match (cell(a), cell(b)) {
        (Some(a), Some(b)) => Rc::ptr_eq(a, b),
        (None, None) if a.tag() != b.tag() => false,
        (None, None) => match (text_in(a), text_in(b), float_in(a), float_in(b)) {
            (Some(a), Some(b), ..) => a == b,
            (.., Some(a), Some(b)) => a.to_bits() == b.to_bits(),
            _ => {
                let parts = |it| (int_in(it), bool_in(it), char_in(it), float_in(it).is_some());
                is_plain(a) && is_plain(b) && parts(a) == parts(b)
            }
        },
        _ => false,
    }
}

/// The address of a cell, and how many pointers to it there are.
pub(crate) fn pointers(value: &Dynamic) -> Option<(*const (), usize)> {
    cell(value).map(|cell| (Rc::as_ptr(cell).cast(), Rc::strong_count(cell)))
}

/// The cell of a variable that a closure has captured.
#[inline(always)]
pub(crate) fn variable_in(value: &Dynamic) -> Option<&RefCell<Dynamic>> {
    cell(value).filter(|_| value.tag() != 0).map(|cell| &**cell)
}

#[inline(always)]
pub(crate) fn is_captured_constant(value: &Dynamic) -> bool {
    value.is_shared() && value.tag() == CONSTANT
}

/// Makes the variable in a slot one that closures can share, and gives one more pointer to it.
pub(crate) fn capture(slot: &mut Dynamic, is_constant: bool) -> Dynamic {
    if variable_in(slot).is_none() {
        *slot = Rc::new(RefCell::new(slot.take())).into();
        slot.set_tag(if is_constant { CONSTANT } else { VARIABLE });
    }
    bound(slot)
}

/// A copy of a function's curried value, which stays a captured variable if it is one.
#[inline(always)]
pub(crate) fn bound(value: &Dynamic) -> Dynamic {
    let Some(cell) = cell(value) else { return copy(value) };
    forget(Rc::clone(cell));
    // SAFETY: the count has been raised for these words.
    unsafe { Words::at(value).into_value() }
}

/// Tells whether a held value is still as it was, without keeping it alive or making a write copy it.
#[cfg_attr(
    not(feature = "jit"),
    allow(dead_code, reason = "only machine code keeps arrays loaded")
)]
pub(crate) struct Unchanged(Weak<RefCell<Dynamic>>);

#[cfg_attr(
    not(feature = "jit"),
    allow(dead_code, reason = "only machine code keeps arrays loaded")
)]
impl Unchanged {
    pub(crate) fn of(value: &Dynamic) -> Option<Self> {
        cell(value).filter(|_| value.tag() == 0).map(|cell| Self(Rc::downgrade(cell)))
    }

    /// A value whose cell has this address is the one that was seen.
    pub(crate) fn address(&self) -> *const () {
        self.0.as_ptr().cast()
    }

    pub(crate) fn exists(&self) -> bool {
        self.0.strong_count() > 0
    }

    pub(crate) fn value(&self) -> Option<Dynamic> {
        self.0.upgrade().map(Dynamic::from)
    }
}
