//! Builds functions a block at a time, and can undo its work back to a `Mark`.

use std::hash::{BuildHasher, Hasher};
use std::rc::Rc;

use foldhash::HashMap;
use rhai::Position;

use super::assumptions::Assumptions;
use super::interval::Interval;
use super::matrices::NarrowMatrix;
use super::op::Op;
use super::program::{Block, BlockId, Exit, Function, Inst, Reg, Word};

/// The most instructions that the two arms of a branch may hold, if both are to be run in order to
/// avoid the branch.
const MAX_SPECULATED: usize = 24;

/// What is known of a register at compile time.
#[derive(Clone)]
pub(super) struct Facts {
    pub(super) interval: Interval,
    /// If it was read from a table: the index, and an entry for each value in the index's interval.
    pub(super) lookup: Option<(Reg, Rc<[i64]>)>,
    /// If it was read from a table at an index that varies: the table and the index.
    pub(super) read_from: Option<(usize, Word)>,
    /// If it is one word less another: those two.
    pub(super) difference: Option<[Word; 2]>,
    /// The operation that made it, if one did.
    pub(super) origin: Option<(Op, [Word; 3])>,
    /// If it is a bool at which paths meet: what holds if it is false, and if it is true.
    pub(super) implied: [Assumptions; 2],
    /// If it is the address of an argument's items: so many words there can be read at any time, and never change.
    pub(super) lasting_words: i64,
}

#[derive(Default)]
pub(crate) struct Builder {
    /// The place in the script that is being translated.
    pub(crate) position: Position,
    pub(crate) current: BlockId,
    pub(crate) tables: Vec<Vec<Word>>,
    /// Finds a table by the hash of its words, so that equal tables are kept once.
    table_ids: HashMap<u64, usize>,
    /// For each table that has been read as a matrix, its narrow copy if it has one.
    pub(super) narrow_matrices: HashMap<usize, Option<NarrowMatrix>>,
    pub(super) blocks: Vec<Block>,
    /// For each block.
    pub(super) assumptions: Vec<Assumptions>,
    pub(super) facts: Vec<Facts>,
    size: usize,
}

/// A saved state of the builder, which `go_back` restores.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    current: BlockId,
    insts: usize,
    blocks: usize,
    registers: usize,
    size: usize,
}

impl Builder {
    pub(crate) fn begin_function(&mut self) {
        (self.blocks, self.assumptions, self.facts, self.size) = Default::default();
        self.current = self.block(&[Interval::ANY; 2]).0;
    }

    pub(crate) fn end_function(&mut self) -> Function {
        Function { blocks: std::mem::take(&mut self.blocks), registers: self.facts.len() }
    }

    /// The number of instructions, blocks and parameters in the function so far.
    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark {
            current: self.current,
            insts: self.blocks[self.current].insts.len(),
            blocks: self.blocks.len(),
            registers: self.facts.len(),
            size: self.size,
        }
    }

    pub(crate) fn go_back(&mut self, mark: Mark) {
        (self.current, self.size) = (mark.current, mark.size);
        self.blocks.truncate(mark.blocks);
        self.blocks[mark.current].insts.truncate(mark.insts);
        self.assumptions.truncate(mark.blocks);
        self.assumptions[mark.current]
            .iter_mut()
            .for_each(|all| all.retain(|it| it.since <= mark.insts));
        self.facts.truncate(mark.registers);
    }

    pub(crate) fn add_param(&mut self, block: BlockId) -> Word {
        let param = self.register(Interval::ANY);
        self.blocks[block].params.push(param);
        Word::Reg(param)
    }

    /// A new block, and its parameters.
    pub(crate) fn block(&mut self, intervals: &[Interval]) -> (BlockId, Vec<Word>) {
        let params: Vec<Reg> = intervals.iter().map(|&interval| self.register(interval)).collect();
        let words = params.iter().map(|&param| self.word(param)).collect();
        self.size += 1 + params.len();
        self.blocks.push(Block { params, ..Block::default() });
        self.assumptions.push(None);
        (self.blocks.len() - 1, words)
    }

    pub(crate) fn push(&mut self, inst: Inst) {
        self.size += 1;
        self.blocks[self.current].insts.push(inst);
    }

    /// Ends the block with a branch to two new ones: for true, and for false.
    pub(crate) fn branch(&mut self, condition: Word) -> [BlockId; 2] {
        let arms = [self.block(&[]).0, self.block(&[]).0];
        self.exit(Exit::Branch(condition, arms));
        arms
    }

    /// Moves the instructions of both arms into `head`, so that no branch is needed
    /// (if-conversion). Returns false, and changes nothing, unless the arms are short and safe to
    /// run on any input.
    pub(crate) fn run_both(&mut self, head: BlockId, condition: Word, arms: [BlockId; 2]) -> bool {
        let is_harmless = |inst: &Inst| match inst {
            Inst::Apply { op, .. } => !matches!(op, Op::Copy | Op::Div | Op::Rem | Op::Call(_)),
            Inst::Lookup { .. } | Inst::Load { fixed: true, .. } => true,
            _ => false,
        };
        // An arm may end with a sum that could overflow, as `if ... { total += x }` does. It adds 0
        // when the other arm is the one that counts. It may also end with a copy, which then nothing relies on.
        let insts = || {
            arms.iter().flat_map(|&arm| match &self.blocks[arm].insts[..] {
                [
                    rest @ ..,
                    Inst::Checked { op: Op::Add | Op::Sub, .. } | Inst::Apply { op: Op::Copy, .. },
                ] => rest,
                all => all,
            })
        };
        if insts().count() > MAX_SPECULATED || !insts().all(is_harmless) {
            return false;
        }
        self.current = head;
        for arm in arms {
            for mut inst in std::mem::take(&mut self.blocks[arm].insts) {
                if let Inst::Checked { args: [_, amount], .. } = &mut inst {
                    let (yes, no) =
                        if arm == arms[0] { (*amount, Word::ZERO) } else { (Word::ZERO, *amount) };
                    *amount = self.select(condition, yes, no);
                }
                self.blocks[head].insts.push(inst);
            }
        }
        true
    }

    pub(crate) fn table(&mut self, words: Vec<Word>) -> Word {
        let mut hasher = self.table_ids.hasher().build_hasher();
        for word in &words {
            hasher.write_i64(match *word {
                Word::Const(n) => n,
                Word::Reg(number) | Word::Table(number) => !(number as i64),
            });
        }
        let hash = hasher.finish();
        if let Some(&known) = self.table_ids.get(&hash).filter(|&&id| self.tables[id] == words) {
            return Word::Table(known);
        }
        self.table_ids.insert(hash, self.tables.len());
        self.new_table(words)
    }

    /// For words that are unlikely to be in another table.
    pub(crate) fn new_table(&mut self, words: Vec<Word>) -> Word {
        self.tables.push(words);
        Word::Table(self.tables.len() - 1)
    }

    pub(crate) fn register(&mut self, interval: Interval) -> Reg {
        self.facts.push(Facts {
            interval,
            lookup: None,
            read_from: None,
            difference: None,
            origin: None,
            implied: [None, None],
            lasting_words: 0,
        });
        self.facts.len() - 1
    }

    /// Notes that so many words at an address can be read at any time during a call, and never change.
    pub(crate) fn note_lasting(&mut self, address: Word, words: i64) {
        if let Word::Reg(reg) = address {
            self.facts[reg].lasting_words = words;
        }
    }

    /// A register, or its value if that is known.
    pub(super) fn word(&self, reg: Reg) -> Word {
        self.facts[reg].interval.single().map_or(Word::Reg(reg), Word::Const)
    }

    pub(crate) fn interval(&self, word: Word) -> Interval {
        match word {
            Word::Const(n) => Interval::new(n, n),
            Word::Reg(reg) => self.facts[reg].interval,
            Word::Table(_) => Interval::ANY,
        }
    }
}
