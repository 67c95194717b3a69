//! A program as plain data. It holds no address, so equal functions give equal programs.

use std::rc::Rc;

use rhai::Position;

use super::op::Op;
use crate::jit::layout::Native;

pub(crate) type Reg = usize;
pub(crate) type BlockId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Word {
    Const(i64),
    Reg(Reg),
    /// The address of one of the program's tables.
    Table(usize),
}

impl Word {
    pub(crate) const ZERO: Self = Self::Const(0);
    pub(crate) const ONE: Self = Self::Const(1);

    pub(crate) fn float(x: f64) -> Self {
        Self::Const(x.to_bits() as i64)
    }

    pub(crate) fn count(n: usize) -> Self {
        Self::Const(n as i64)
    }

    pub(crate) fn constant(self) -> Option<i64> {
        if let Self::Const(n) = self { Some(n) } else { None }
    }
}

/// Every function has two parameters: the address of the machine's fields, and that of the input.
pub(crate) const MACHINE: Word = Word::Reg(0);
pub(crate) const INPUT: Word = Word::Reg(1);

/// The indexes of the machine's fields.
pub(crate) mod field {
    /// The address of the first free word of the arena, where arrays live until the call ends.
    pub(crate) const TOP: usize = 0;
    pub(crate) const END: usize = 1;
    /// The number of loop iterations left before the code next asks whether to stop.
    pub(crate) const FUEL: usize = 2;
    /// The bytes of stack that recursion may still take.
    pub(crate) const STACK: usize = 3;
    /// How much deeper recursion may go, in the evaluator's levels of calls.
    pub(crate) const LEVELS: usize = 4;
    /// The bytes that a loop or a call may leave in the arena before its garbage is collected.
    pub(crate) const SLACK: usize = 5;
    /// The turn that a compiled loop is in, and the one before which it must pause.
    pub(crate) const TURN: usize = 6;
    pub(crate) const LIMIT: usize = 7;
    /// The address of the addresses of the inputs.
    pub(crate) const INPUTS: usize = 8;
    /// Arguments and results pass through the fields from here on.
    pub(crate) const MAILBOX: usize = 9;
    pub(crate) const COUNT: usize = 128;
}

/// The mark on the room of an array that is an item of another, and has no other holder. It is made
/// from the address of the word that it is in, and lies above the bits of any room.
pub(crate) mod stamp {
    /// Every stamp has this bit.
    pub(crate) const LEAST: i64 = 1 << 31;
    /// Words whose addresses differ by less than this have different stamps. No arena is larger.
    pub(crate) const REACH: i64 = 1 << 34;
    pub(crate) const SHIFT: i64 = 29;

    pub(crate) fn at(address: i64) -> i64 {
        (address & (REACH - 1)) << SHIFT | LEAST
    }
}

/// The words in which `Service::Merge` keeps a sort's progress.
pub(crate) mod merge {
    /// The indexes of the two items to compare.
    pub(crate) const PAIR: [usize; 2] = [0, 1];
    /// The items' indexes start here, and are in order when the sort has ended.
    pub(crate) const ORDER: usize = 5;
    /// The size is `ORDER` words, and this many for each item.
    pub(crate) const WORDS_PER_ITEM: usize = 5;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Draw {
    /// A float from 0 up to 1.
    Fraction,
    /// (low, high): a whole number that is at least `low` and less than `high`.
    Between,
    /// (len): the index of an item to choose.
    Index,
    /// (address, len): writes the indexes below `len`, shuffled.
    Order,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Service {
    Draw(Draw),
    Container(Operation),
    /// Collects garbage. The arguments are the arena's top when the loop or call began, the address of
    /// the values that are still needed, the number of their shape, and the top after the loop's last
    /// collection, which for a call is 0. It gives the values' new address, or 0.
    Collect,
    /// Asks the host a question, given its number and the address of its arguments. It gives the
    /// address of the answer, or 0.
    Ask,
    /// Gives the address of the item for the turn with a number, in the `for` that is the program; or 0.
    Turn,
    /// Takes the number of a grid, a column and a row. It gives 2 for an open cell, 1 for any other, or 0.
    IsOpen,
    /// Copies words. The arguments are the destination, the source and the number of words. The two
    /// may overlap, unless the fourth argument is 1.
    Copy,
    /// Like `Copy`, but the last word comes first, and the two may not overlap.
    Reverse,
    /// Gives -1, 0 or 1 as one row of words is less than, equal to or greater than another. The
    /// arguments are the address and the length of each.
    Compare,
    /// Gives the index of a row in a constant array of rows, or -1. The arguments are the array's
    /// hash index and its address, and the row's address and length.
    Find,
    /// As `Find`, with an index of `ShortRows`.
    FindShort,
    /// Gives the number of rows in a sorted array that are less than a given one. The arguments are
    /// the address and the length of the array, and of the row.
    Rank,
    /// Makes a hash index for `Find`, and gives its length. The arguments are the address and the size of
    /// the memory for it, and the address and the length of an array of different rows.
    Index,
    /// Adds a row to such an index. The arguments are its address, the array's, and the row's index.
    Enter,
    /// Takes a row out of such an index, before the last row takes its place in the array. The arguments
    /// are the address of the index and of the array, the row's index, and the last row's.
    Leave,
    /// Writes a whole number as at most 20 characters, and gives how many. The arguments are the
    /// destination and the number.
    Digits,
    /// Applies a `TextFunction`, and gives 0 if that fails. The arguments are its number, its word,
    /// and the number of its strings, whose addresses and lengths are in the mailbox. The result is
    /// left there too: a word, or an address and a length.
    Text,
    /// Advances a merge sort to its next comparison, and gives 0 if there is none. The arguments are
    /// the address of its progress, the number of items, and the last comparison's answer: 1
    /// if the first item goes after the second, 0 if not, or -1 to begin.
    Merge,
    /// Sorts whole numbers in place. The arguments are their address and their number.
    Sort,
    /// The same for strings.
    SortTexts,
    /// Calls a native. The arguments are its index, the addresses of two records, and the address
    /// at which it may write new records.
    Native,
}

/// An operation on the container whose number is the first argument. An entry is given back by the address of its row, or
/// as 0 if there is none. Any negative result means that the code must fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    /// Makes an empty container. Its argument is the number of a type.
    New,
    /// The second argument is the number of the copy's type.
    Copy,
    Len,
    /// Gives a number that changes whenever an entry comes or goes.
    Resizes,
    /// This and the next three take a key in the mailbox, and the number of its shape. This one gives no row.
    Contains,
    Find,
    /// Adds an entry unless there is one. The code then writes its item.
    Put,
    Remove,
    /// Adds an entry to a queue, or to a heap with the priority in the mailbox. The code then writes its item.
    Push,
    Peek,
    Pop,
    /// Gives the row of a shared value, which the code is about to write to.
    Edit,
    /// Gives the first entry from a place on, which begins at 0, and leaves the next place in the mailbox.
    NextRow,
    /// The same, but it gives the address of the entry's key.
    NextKey,
    /// These three make a set of two others. The third argument is the number of its type.
    Union,
    Common,
    Difference,
    IsSubset,
    /// Adds the members of the second set to the first.
    AddAll,
    /// Gives the address of a set's packed words, and leaves their number in the mailbox. They last until the set changes
    /// or ends, unless the second argument is 1, which has them copied into the arena.
    Pack,
}

/// A domain's Rust function, with the number of words in each record that it reads and in the
/// buffer for its results.
pub(crate) struct NativeCall {
    pub(crate) code: Native,
    pub(crate) words: usize,
    pub(crate) room: usize,
}

/// An instruction. Those with a position `at` may fault, and then report that position.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Inst {
    Apply {
        to: Reg,
        op: Op,
        args: [Word; 3],
    },
    /// `Add`, `Sub` or `Mul`, which faults on overflow.
    Checked {
        to: Reg,
        op: Op,
        args: [Word; 2],
        at: Position,
    },
    /// `entries[index - first]`.
    Lookup {
        to: Reg,
        entries: Rc<[i64]>,
        first: i64,
        index: Reg,
    },
    /// Reads the word at `base + 8 * index`. It is `fixed` if it cannot change during a call, and `movable` if
    /// moreover no check need come before it.
    Load {
        to: Reg,
        base: Word,
        index: Word,
        fixed: bool,
        movable: bool,
    },
    Store {
        base: Word,
        index: Word,
        value: Word,
    },
    Guard {
        holds: Word,
        at: Position,
    },
    /// Subtracts from the fuel. When the fuel runs out, the code asks the caller whether to go on,
    /// which is how Ctrl-C and the limits stop a long loop.
    Spend {
        fuel: i64,
        at: Position,
    },
    Service {
        to: Reg,
        service: Service,
        args: [Word; 4],
    },
    Call {
        function: usize,
        /// The most levels by which the evaluator's calls would deepen.
        levels: i64,
        at: Position,
    },
}

impl Inst {
    /// The register that the instruction sets, if it has no other effect and so may be dropped.
    pub(crate) fn pure_result(&self) -> Option<Reg> {
        match *self {
            Self::Apply { to, .. } | Self::Lookup { to, .. } | Self::Load { to, .. } => Some(to),
            _ => None,
        }
    }

    fn operands(&self) -> Vec<Word> {
        match *self {
            Self::Apply { args, .. } => args.into(),
            Self::Checked { args, .. } => args.into(),
            Self::Service { args, .. } => args.into(),
            Self::Lookup { index, .. } => vec![Word::Reg(index)],
            Self::Load { base, index, .. } => vec![base, index],
            Self::Store { base, index, value } => vec![base, index, value],
            Self::Guard { holds, .. } => vec![holds],
            Self::Spend { .. } | Self::Call { .. } => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Exit {
    Jump(BlockId, Vec<Word>),
    Branch(Word, [BlockId; 2]),
    #[default]
    Return,
    Fault(Position),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Block {
    pub(crate) params: Vec<Reg>,
    pub(crate) insts: Vec<Inst>,
    pub(crate) exit: Exit,
}

/// A function of the IR. It starts at its first block.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Function {
    pub(crate) blocks: Vec<Block>,
    pub(crate) registers: usize,
}

impl Function {
    /// How often each register is an operand.
    pub(crate) fn uses(&self) -> Vec<u32> {
        let mut uses = vec![0; self.registers];
        for block in &self.blocks {
            let last = match &block.exit {
                Exit::Jump(_, args) => &args[..],
                Exit::Branch(condition, _) => std::slice::from_ref(condition),
                Exit::Return | Exit::Fault(_) => &[],
            };
            for word in block.insts.iter().flat_map(Inst::operands).chain(last.iter().copied()) {
                if let Word::Reg(reg) = word {
                    uses[reg] += 1;
                }
            }
        }
        uses
    }

    /// Whether each register's value is ever used. Folding leaves many unused ones, and Cranelift
    /// is slow to drop them itself.
    pub(crate) fn live_registers(&self) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.registers];
        let mut needed = vec![MACHINE, INPUT];
        for block in &self.blocks {
            for inst in &block.insts {
                inst.pure_result()
                    .map_or(&mut needed, |to| &mut sources[to])
                    .extend(inst.operands());
            }
            match &block.exit {
                Exit::Jump(target, args) => {
                    let params = self.blocks[*target].params.iter();
                    params.zip(args).for_each(|(&param, &arg)| sources[param].push(arg));
                }
                Exit::Branch(condition, _) => needed.push(*condition),
                Exit::Return | Exit::Fault(_) => {}
            }
        }
        let mut live = vec![false; self.registers];
        while let Some(word) = needed.pop() {
            if let Word::Reg(reg) = word {
                live[reg] = true;
                needed.append(&mut sources[reg]);
            }
        }
        live
    }
}

/// A whole program. Its first function is the entry point, which leaves a float in the mailbox.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Program {
    pub(crate) functions: Vec<Function>,
    /// A table holds constants, and the addresses of earlier tables.
    pub(crate) tables: Vec<Vec<Word>>,
    pub(crate) input_words: usize,
}

impl Program {
    pub(crate) fn table_words(&self) -> usize {
        self.tables.iter().map(Vec::len).sum()
    }
}
