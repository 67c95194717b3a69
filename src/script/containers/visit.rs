//! Going through containers that may hold themselves, or each other.
//!
//! Such a walk passes through Rhai's code for arrays and maps, which can carry nothing of ours. So
//! what it has seen is kept by the thread, until the outermost container is done.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt;

const MAX_DEPTH: usize = 100;

/// Fifty containers that each hold the next twice would otherwise take for ever to write out.
const MAX_REPEATED_ENTRIES: usize = 1_000_000;

/// Enough stack for the most deeply nested array between one container and the next.
const STACK: usize = 4 << 20;

/// Why a container is not written out.
pub(crate) enum Unwritable {
    Cycle,
    Depth,
    Repeats,
}

impl fmt::Display for Unwritable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cycle => write!(f, "that holds itself"),
            Self::Depth => write!(f, "inside {MAX_DEPTH} other containers"),
            Self::Repeats => {
                write!(f, "that is repeated to more than {MAX_REPEATED_ENTRIES} entries")
            }
        }
    }
}

#[derive(Default)]
struct Walk {
    open: Vec<*const ()>,
    seen: HashSet<*const ()>,
    repeated: usize,
}

thread_local! {
    static WALK: RefCell<Walk> = RefCell::default();
    static COMPARED: RefCell<HashSet<[*const (); 2]>> = RefCell::default();
}

/// Runs `write` for the container at an address, which has `len` entries, unless it might never end.
pub(crate) fn visit<R>(
    address: *const (),
    len: usize,
    write: impl FnOnce() -> R,
) -> Result<R, Unwritable> {
    WALK.with_borrow_mut(|walk| walk.enter(address, len))?;
    let written = stacker::maybe_grow(STACK, 2 * STACK, write);
    WALK.with_borrow_mut(|walk| {
        walk.open.pop();
        if walk.open.is_empty() {
            *walk = Walk::default();
        }
    });
    Ok(written)
}

impl Walk {
    fn enter(&mut self, address: *const (), len: usize) -> Result<(), Unwritable> {
        if self.open.contains(&address) {
            return Err(Unwritable::Cycle);
        }
        if self.open.len() == MAX_DEPTH {
            return Err(Unwritable::Depth);
        }
        if !self.seen.insert(address) {
            self.repeated += len;
            if self.repeated > MAX_REPEATED_ENTRIES {
                return Err(Unwritable::Repeats);
            }
        }
        self.open.push(address);
        Ok(())
    }
}

/// Compares two containers, unless that has already begun. It then gives `None`, and they may be
/// taken as equal: any difference ends the whole comparison when it is found.
pub(crate) fn assuming_equal<R>(pair: [*const (); 2], compare: impl FnOnce() -> R) -> Option<R> {
    let is_outermost = COMPARED.with_borrow(HashSet::is_empty);
    let found = COMPARED.with_borrow_mut(|pairs| pairs.insert(pair)).then(compare);
    if is_outermost {
        COMPARED.take();
    }
    found
}
