//! Keeps values shallow enough for the stack. Rhai prints and frees them by recursion, which a deep enough one turns into an
//! abort.

use std::cell::Cell;

use foldhash::HashSet;
use rhai::{Array, Dynamic, FnPtr, Map};

use super::fault::Halt;
use crate::cow::{copy, inside, is_plain, peek, pointers, variable_in};

/// The depth of a value that is printed or saved, or is a state.
pub(crate) const MAX_NESTING: usize = 1000;

/// The depth of any value, such as a chain of nodes that each hold their parent, if the stack has room.
const MAX_CHAIN: usize = 200_000;

/// Ample stack to free one level, and the few more that may be added before the guard next looks.
const STACK_PER_LEVEL: usize = 2048;

/// Measures one of the values that a script builds now and then, for a bounded share of the running time.
pub(crate) struct NestingGuard {
    limit: usize,
    until_look: Cell<usize>,
    looks: Cell<usize>,
}

impl NestingGuard {
    pub(super) fn new(stack: usize) -> Self {
        let limit = MAX_CHAIN.min(stack / STACK_PER_LEVEL);
        Self { limit, until_look: Cell::new(MAX_NESTING), looks: Cell::new(0) }
    }

    /// For a value that has just been built of others, or is about to be stored in another.
    #[inline(always)]
    pub(crate) fn watch(&self, value: &Dynamic) -> Result<(), Halt> {
        let Some(left) = self.until_look.get().checked_sub(1) else { return self.look(value) };
        self.until_look.set(left);
        Ok(())
    }

    #[cold]
    fn look(&self, value: &Dynamic) -> Result<(), Halt> {
        let size = measure(value, self.limit)?;
        // The wait varies, so that a loop which builds several values has each one measured.
        self.looks.set(self.looks.get() + 1);
        let wait = (MAX_NESTING + 32 * size.holders).min(self.limit).max(size.parts);
        self.until_look.set(wait + self.looks.get() % 61);
        Ok(())
    }
}

pub(crate) fn check_nesting(value: &Dynamic) -> Result<(), Halt> {
    measure(value, MAX_NESTING).map(drop)
}

#[derive(Default)]
struct Size {
    /// The arrays, maps and functions.
    holders: usize,
    parts: usize,
}

/// A part that several others hold is measured once, at the depth where it is first met.
fn measure(value: &Dynamic, limit: usize) -> Result<Size, Halt> {
    let (mut size, mut seen) = (Size::default(), HashSet::default());
    let mut open = Vec::new();
    let mut enter = |holder: &Dynamic, depth: usize, open: &mut Vec<(Dynamic, usize)>| {
        let mut add = |part: &Dynamic| {
            size.parts += 1;
            let is_new = match pointers(part) {
                Some((address, count)) => count == 1 || seen.insert(address),
                None => !is_plain(part) && !part.is_string(),
            };
            if is_new {
                open.push((copy(part), depth + 1));
            }
        };
        let holder = peek(holder);
        if let Some(items) = inside::<Array>(holder) {
            items.iter().for_each(&mut add);
        } else if let Some(map) = inside::<Map>(holder) {
            map.values().for_each(&mut add);
        } else if let Some(function) = inside::<FnPtr>(holder) {
            let is_free =
                |part: &&Dynamic| variable_in(part).is_none_or(|it| it.try_borrow().is_ok());
            function.iter_curry().filter(is_free).for_each(&mut add);
        } else {
            return Ok(());
        }
        size.holders += 1;
        if depth < limit { Ok(()) } else { Err(Halt::Nesting(limit)) }
    };
    enter(value, 0, &mut open)?;
    while let Some((holder, depth)) = open.pop() {
        enter(&holder, depth, &mut open)?;
    }
    Ok(size)
}
