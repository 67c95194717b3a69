//! Proves that a function only moves the items of its argument about, or sends each through a fixed table.
//!
//! The program is interpreted, and every word that depends on an item is *marked* with that item's place.
//!
//! - To prove that it only copies, a marked word may be loaded, stored and passed on. Any other use ends the proof: a
//!   sum, a comparison, a branch, an address. If none happens, then no item had any effect on the run, so the program
//!   takes the very same steps for every argument of that shape and length.
//! - To trace it, a marked word may also be computed with, be an address to load from, or choose between branches that
//!   only compute. No word may depend on two items. If that holds for some samples, it holds for every argument
//!   that has, at each place, the item of one of them; and each marked word is then as it was for that sample.

#![allow(unsafe_code, reason = "it reads and writes the memory that compiled code would")]

use std::mem::MaybeUninit;
use std::sync::Arc;

use foldhash::HashMap;
use memmap2::MmapMut;

use super::environment::Environment;
use super::plan::Plan;
use super::services::{FUEL, Machine, address_of};
use crate::jit::data::{Argument, Form, Output, Shape};
use crate::jit::host::Context;
use crate::jit::ir::{BlockId, Exit, Function, Inst, Op, Program, Service, Word, field};

const ARENA_BYTES: usize = 1 << 20;
const MAX_INSTRUCTIONS: usize = 5_000_000;
const MAX_CALL_DEPTH: usize = 100;

/// An array or a string begins with its address, its length and its room.
const HEADER_WORDS: usize = 3;

/// The most blocks on one way from a branch to where its arms meet.
const MAX_ARM_BLOCKS: usize = 10;

/// The place of the item on which a word depends.
type Mark = Option<usize>;

/// Is lent a result, and the mark of any of its words.
pub(crate) type ReadTraced<'a> = dyn FnMut(Output, &dyn Fn(&i64) -> Mark) -> Option<()> + 'a;

#[derive(Clone, Copy, Default)]
struct Traced {
    value: i64,
    mark: Mark,
}

impl Traced {
    fn plain(value: i64) -> Self {
        Self { value, mark: None }
    }

    /// Its value, unless that would be a look at an item.
    fn known(self) -> Option<i64> {
        self.mark.is_none().then_some(self.value)
    }

    /// The same value, depending on one more word. `None` if that makes two items.
    fn with(self, mark: Mark) -> Option<Self> {
        let is_one = self.mark.zip(mark).is_none_or(|(own, other)| own == other);
        is_one.then_some(Self { mark: self.mark.or(mark), ..self })
    }
}

/// A function of one array or string, ready to be followed through. No code is made of it.
pub(crate) struct Proof {
    program: Program,
    parameter: Arc<Shape>,
    result: Shape,
    /// For each function, the registers that machine code computes.
    live: Vec<Vec<bool>>,
}

impl Proof {
    pub(in crate::jit) fn new(program: Program, parameter: Arc<Shape>, result: Shape) -> Self {
        let live = program.functions.iter().map(Function::live_registers).collect();
        Self { program, parameter, result, live }
    }

    /// Runs it on a packed sample, and lends out the result. `None` if it may have looked at an item.
    pub(crate) fn only_copies(
        &self,
        sample: &[u8],
        read: &mut dyn FnMut(Output) -> Option<()>,
    ) -> Option<()> {
        self.run(sample, false, &mut |output, _| read(output))
    }

    /// Runs it on a packed array of integers. `None` unless each number in the result depends on one item at most,
    /// and all else about the result on none.
    pub(crate) fn trace(&self, sample: &[u8], read: &mut ReadTraced) -> Option<()> {
        self.run(sample, true, read)
    }

    fn run(&self, sample: &[u8], may_compute: bool, read: &mut ReadTraced) -> Option<()> {
        let mut argument = Argument::default();
        argument.load(sample, &self.parameter).then_some(())?;
        // Most proofs use little of it, and a mapping takes memory only where it is touched.
        let mut arena = MmapMut::map_anon(ARENA_BYTES).ok()?;
        let (bounds, input) = (arena.as_mut_ptr_range(), [argument.address_as(&self.parameter)]);
        let marked = match (
            Output::of_argument(&argument, &self.parameter).integers(),
            &self.parameter.form,
        ) {
            (Some(items), _) => items.iter().map(address_of_word).zip(0..).collect(),
            (None, Form::Array(..) | Form::Text(_)) if !may_compute => (HEADER_WORDS
                ..argument.len())
                .map(|index| (input[0] + 8 * index as i64, 0))
                .collect(),
            _ => return None,
        };
        let context = Context { keep_going: &|| true, rng: None };
        let (plan, environment) = (Plan::default(), Environment::default());
        let mut machine = Machine {
            fields: [MaybeUninit::new(0); field::COUNT],
            natives: &[],
            context,
            plan: &plan,
            environment: &environment,
            store: None,
            caller: None,
        };
        machine.fields[field::TOP].write(bounds.start as i64);
        machine.fields[field::END].write(bounds.end as i64);
        machine.fields[field::FUEL].write(FUEL);
        let mut tracer = Tracer {
            proof: self,
            may_compute,
            tables: Vec::new(),
            parameters: [&raw mut machine as i64, input.as_ptr() as i64],
            marked,
            meetings: HashMap::default(),
            instructions_left: MAX_INSTRUCTIONS,
        };
        for table in &self.program.tables {
            let words = table.iter().map(|&word| tracer.word(word, &[]).value).collect();
            tracer.tables.push(words);
        }
        tracer.call(0, 0)?;
        let address = tracer.mailbox(0).known()?;
        if may_compute {
            tracer.require_fixed_form(address, &self.result)?;
        }
        // SAFETY: the program left the address of a value of this shape. That lies in the arena, the argument
        // and the tables, all of which outlive the reading.
        read(unsafe { Output::at(address, &self.result) }, &|word| {
            tracer.mark_at(address_of_word(word))
        })
    }
}

fn address_of_word(word: &i64) -> i64 {
    std::ptr::from_ref(word) as i64
}

/// The first block that every way from a branch leads to, if those ways change no memory.
fn meeting(function: &Function, branch: BlockId) -> Option<BlockId> {
    fn next(function: &Function, block: BlockId) -> impl Iterator<Item = BlockId> {
        let targets = match &function.blocks[block].exit {
            Exit::Jump(target, _) => std::slice::from_ref(target),
            Exit::Branch(_, arms) => arms,
            Exit::Return | Exit::Fault(_) => &[],
        };
        // A run that faults proves nothing, so those ways need not meet the others.
        targets.iter().copied().filter(|&it| !matches!(function.blocks[it].exit, Exit::Fault(_)))
    }
    fn leads_to(function: &Function, block: BlockId, end: BlockId, blocks_left: usize) -> bool {
        let has_effect =
            |it: &Inst| matches!(it, Inst::Store { .. } | Inst::Service { .. } | Inst::Call { .. });
        block == end
            || (blocks_left > 0
                && function.blocks[block].exit != Exit::Return
                && !function.blocks[block].insts.iter().any(has_effect)
                && next(function, block).all(|it| leads_to(function, it, end, blocks_left - 1)))
    }
    let one_way = std::iter::successors(Some(branch), |&block| next(function, block).next());
    (one_way.skip(1).take(MAX_ARM_BLOCKS))
        .find(|&end| next(function, branch).all(|arm| leads_to(function, arm, end, MAX_ARM_BLOCKS)))
}

struct Tracer<'a> {
    proof: &'a Proof,
    may_compute: bool,
    tables: Vec<Vec<i64>>,
    /// The addresses of the machine and of the input.
    parameters: [i64; 2],
    /// The place for the address of each marked word.
    marked: HashMap<i64, usize>,
    /// By function and block, where the arms of its branch meet.
    meetings: HashMap<(usize, BlockId), Option<BlockId>>,
    instructions_left: usize,
}

impl Tracer<'_> {
    fn word(&self, word: Word, registers: &[Traced]) -> Traced {
        match word {
            Word::Const(n) => Traced::plain(n),
            Word::Table(table) => Traced::plain(self.tables[table].as_ptr() as i64),
            Word::Reg(register) => registers[register],
        }
    }

    /// The values of some operands, and the one mark that they have.
    fn operands<const N: usize>(
        &self,
        words: [Word; N],
        registers: &[Traced],
    ) -> Option<([i64; N], Mark)> {
        let all = words.map(|word| self.word(word, registers));
        let mark = all.iter().try_fold(Traced::default(), |sum, it| sum.with(it.mark))?.mark;
        (self.may_compute || mark.is_none()).then(|| (all.map(|it| it.value), mark))
    }

    fn mark_at(&self, address: i64) -> Mark {
        self.marked.get(&address).copied()
    }

    fn load(&self, address: i64) -> Traced {
        // SAFETY: machine code would read the same word, after the same guards.
        Traced { value: unsafe { *(address as *const i64) }, mark: self.mark_at(address) }
    }

    fn mailbox(&self, index: i64) -> Traced {
        self.load(self.parameters[0] + 8 * (field::MAILBOX as i64 + index))
    }

    fn mark(&mut self, address: i64, mark: Mark) {
        match mark {
            Some(place) => self.marked.insert(address, place),
            None => self.marked.remove(&address),
        };
    }

    fn spend(&mut self, instructions: usize) -> Option<()> {
        self.instructions_left = self.instructions_left.checked_sub(instructions)?;
        Some(())
    }

    /// Fails if an address, a length or the case of a union in a value depends on an item.
    fn require_fixed_form(&self, mut address: i64, shape: &Shape) -> Option<()> {
        let header = |address| Some((self.load(address).known()?, self.load(address + 8).known()?));
        match &shape.form {
            Form::Text(_) => header(address).map(drop),
            Form::Array(of, _) => {
                let ((first, len), stride) = (header(address)?, 8 * of.stride() as i64);
                (0..len).try_for_each(|index| self.require_fixed_form(first + stride * index, of))
            }
            Form::Union(cases) => cases.iter().try_for_each(|case| {
                let flag = address;
                address += 8 + 8 * case.words as i64;
                if self.load(flag).known()? == 0 {
                    Some(())
                } else {
                    self.require_fixed_form(flag + 8, case)
                }
            }),
            _ => shape.parts().try_for_each(|part| {
                self.require_fixed_form(address, part).map(|()| address += 8 * part.words as i64)
            }),
        }
    }

    fn call(&mut self, index: usize, depth: usize) -> Option<()> {
        let function =
            self.proof.program.functions.get(index).filter(|_| depth < MAX_CALL_DEPTH)?;
        let (mut registers, mut at) = (vec![Traced::default(); function.registers], 0);
        registers[..2].copy_from_slice(&self.parameters.map(Traced::plain));
        // Within the arms of a branch on an item: its place, and the block where they meet.
        let mut arms: Option<(usize, BlockId)> = None;
        loop {
            arms.take_if(|arms| arms.1 == at);
            let (block, chosen_by) = (&function.blocks[at], arms.map(|arms| arms.0));
            self.spend(1 + block.insts.len())?;
            for inst in &block.insts {
                if inst.pure_result().is_none_or(|to| self.proof.live[index][to]) {
                    self.execute(inst, &mut registers, chosen_by, depth)?;
                }
            }
            at = match &block.exit {
                Exit::Jump(target, args) => {
                    let pairs = function.blocks[*target].params.iter().zip(args);
                    let passed = (pairs.filter(|pair| self.proof.live[index][*pair.0])).map(
                        |(&param, &arg)| Some((param, self.word(arg, &registers).with(chosen_by)?)),
                    );
                    for (param, arg) in passed.collect::<Option<Vec<_>>>()? {
                        registers[param] = arg;
                    }
                    *target
                }
                Exit::Branch(condition, targets) => {
                    let ([value], mark) = self.operands([*condition], &registers)?;
                    if let Some(place) = (Traced { value, mark }).with(chosen_by)?.mark
                        && arms.is_none()
                    {
                        let end = self
                            .meetings
                            .entry((index, at))
                            .or_insert_with(|| meeting(function, at));
                        arms = Some((place, (*end)?));
                    }
                    targets[usize::from(value == 0)]
                }
                Exit::Return => return Some(()),
                Exit::Fault(_) => return None,
            };
        }
    }

    /// `chosen_by` is the item that decided that this instruction is reached.
    fn execute(
        &mut self,
        inst: &Inst,
        registers: &mut [Traced],
        chosen_by: Mark,
        depth: usize,
    ) -> Option<()> {
        let known = |word: Word| self.word(word, registers).known();
        let address = |[base, index]: [i64; 2]| base.wrapping_add(index.wrapping_mul(8));
        let (to, result) = match *inst {
            Inst::Apply { to, op: Op::Copy, args } => (to, self.word(args[0], registers)),
            Inst::Apply { to, op: Op::Select, args: [condition, yes, no] }
                if let Some(it) = known(condition) =>
            {
                (to, self.word(if it != 0 { yes } else { no }, registers))
            }
            Inst::Apply { to, op, args } => {
                let (values, mark) = self.operands(args, registers)?;
                (to, Traced { value: op.evaluate(values)?, mark })
            }
            Inst::Checked { to, op, args, .. } => {
                let checked = match op {
                    Op::Add => i64::checked_add,
                    Op::Sub => i64::checked_sub,
                    _ => i64::checked_mul,
                };
                let ([a, b], mark) = self.operands(args, registers)?;
                (to, Traced { value: checked(a, b)?, mark })
            }
            Inst::Lookup { to, ref entries, first, index } => {
                let ([index], mark) = self.operands([Word::Reg(index)], registers)?;
                (to, Traced { value: *entries.get(index.wrapping_sub(first) as usize)?, mark })
            }
            Inst::Load { to, base, index, .. } => {
                let (values, mark) = self.operands([base, index], registers)?;
                (to, self.load(address(values)).with(mark)?)
            }
            Inst::Store { base, index, value } => {
                let (address, word) =
                    (address([known(base)?, known(index)?]), self.word(value, registers));
                // SAFETY: machine code would write the same word, after the same guards.
                unsafe { *(address as *mut i64) = word.value };
                self.mark(address, word.mark);
                return Some(());
            }
            Inst::Guard { holds, .. } => {
                let ([value], mark) = self.operands([holds], registers)?;
                return Traced { value, mark }.with(chosen_by).filter(|_| value != 0).map(drop);
            }
            Inst::Spend { .. } => return Some(()),
            Inst::Service { to, service, args: [a, b, c, d] } => {
                let args = [known(a)?, known(b)?, known(c)?, known(d)?];
                (to, Traced::plain(self.serve(service, args)?))
            }
            Inst::Call { function, .. } => return self.call(function, depth + 1),
        };
        registers[to] = result.with(chosen_by)?;
        Some(())
    }

    /// The marks of so many words.
    fn marks(&mut self, address: i64, len: i64) -> Option<Vec<Mark>> {
        self.spend(len as usize)?;
        Some((0..len).map(|index| self.mark_at(address + 8 * index)).collect())
    }

    fn require_unmarked(&mut self, address: i64, len: i64) -> Option<()> {
        self.marks(address, len)?.iter().all(Option::is_none).then_some(())
    }

    /// Calls a service that copies words, or that reads no marked one.
    fn serve(&mut self, service: Service, [a, b, c, d]: [i64; 4]) -> Option<i64> {
        match service {
            Service::Copy | Service::Reverse => {
                let mut marks = self.marks(b, c)?;
                if service == Service::Reverse {
                    marks.reverse();
                }
                marks.into_iter().zip(0..).for_each(|(mark, index)| self.mark(a + 8 * index, mark));
            }
            Service::Compare => self.require_unmarked(a, b).and(self.require_unmarked(c, d))?,
            Service::Find | Service::FindShort => self.require_unmarked(c, d)?,
            Service::Sort => self.require_unmarked(a, b)?,
            Service::Digits | Service::Merge => {}
            Service::Text => (0..c).try_for_each(|string| {
                self.require_unmarked(
                    self.mailbox(2 * string).known()?,
                    self.mailbox(2 * string + 1).known()?,
                )
            })?,
            _ => return None,
        }
        type Code = unsafe extern "C" fn(i64, i64, i64, i64, i64) -> i64;
        // SAFETY: every service takes the machine and four words, and machine code would pass the same.
        Some(unsafe {
            std::mem::transmute::<*const (), Code>(address_of(service))(
                self.parameters[0],
                a,
                b,
                c,
                d,
            )
        })
    }
}
