//! Proves that a function never looks at the items of its argument, and only copies them.
//!
//! The program is interpreted once, and every word that holds an item, or part of one, is *marked*. A
//! marked word may be loaded, stored and passed on. Any other use ends the proof: a sum, a comparison, a
//! branch, an address. If none happens, then no item had any effect on the run, so the program takes
//! the very same steps for every argument of that shape and length.

#![allow(unsafe_code, reason = "it reads and writes the memory that compiled code would")]

use std::mem::MaybeUninit;

use foldhash::HashSet;

use super::plan::Plan;
use super::services::{FUEL, Machine, address_of};
use crate::jit::data::{Argument, Output, Shape};
use crate::jit::host::Context;
use crate::jit::ir::{Exit, Inst, Op, Program, Service, Word, field};

const ARENA_WORDS: usize = 1 << 17;
const MAX_INSTRUCTIONS: usize = 5_000_000;
const MAX_CALL_DEPTH: usize = 100;

/// An array or a string begins with its address, its length and its room.
const HEADER_WORDS: usize = 3;

#[derive(Clone, Copy, Default)]
struct Traced {
    value: i64,
    is_marked: bool,
}

impl Traced {
    fn plain(value: i64) -> Self {
        Self { value, is_marked: false }
    }

    /// Its value, unless that would be a look at an item.
    fn known(self) -> Option<i64> {
        (!self.is_marked).then_some(self.value)
    }
}

struct Tracer<'a> {
    program: &'a Program,
    /// For each function, the registers that machine code computes.
    live: Vec<Vec<bool>>,
    tables: Vec<Vec<i64>>,
    /// The addresses of the machine and of the input.
    parameters: [i64; 2],
    /// The addresses of the marked words.
    marked: HashSet<i64>,
    instructions_left: usize,
}

/// Runs a program on an array or a string of the shape that it was lowered for, and lends out the result.
/// `None` if it may have looked at an item.
pub(in crate::jit) fn prove_copying(
    program: &Program,
    argument: &Argument,
    shape: &Shape,
    result: &Shape,
    read: &mut dyn FnMut(Output) -> Option<()>,
) -> Option<()> {
    let mut arena = vec![0_i64; ARENA_WORDS];
    let (bounds, input) = (arena.as_mut_ptr_range(), [argument.address_as(shape)]);
    let context = Context { keep_going: &|| true, rng: None };
    let plan = Plan::default();
    let mut machine = Machine {
        fields: [MaybeUninit::new(0); field::COUNT],
        natives: &[],
        context,
        plan: &plan,
        store: None,
        caller: None,
    };
    machine.fields[field::TOP].write(bounds.start as i64);
    machine.fields[field::END].write(bounds.end as i64);
    machine.fields[field::FUEL].write(FUEL);
    let mut tracer = Tracer {
        program,
        live: program.functions.iter().map(|function| function.live_registers()).collect(),
        tables: Vec::new(),
        parameters: [&raw mut machine as i64, input.as_ptr() as i64],
        marked: (HEADER_WORDS..argument.len()).map(|index| input[0] + 8 * index as i64).collect(),
        instructions_left: MAX_INSTRUCTIONS,
    };
    for table in &program.tables {
        let words = table.iter().map(|&word| tracer.word(word, &[]).value).collect();
        tracer.tables.push(words);
    }
    tracer.call(0, 0)?;
    let address = tracer.mailbox(0).known()?;
    // SAFETY: the program left the address of a value of this shape. That lies in the arena, the argument
    // and the tables, all of which outlive the reading.
    read(unsafe { Output::at(address, result) })
}

impl Tracer<'_> {
    fn word(&self, word: Word, registers: &[Traced]) -> Traced {
        match word {
            Word::Const(n) => Traced::plain(n),
            Word::Table(table) => Traced::plain(self.tables[table].as_ptr() as i64),
            Word::Reg(register) => registers[register],
        }
    }

    fn load(&self, address: i64) -> Traced {
        // SAFETY: machine code would read the same word, after the same guards.
        let value = unsafe { *(address as *const i64) };
        Traced { value, is_marked: self.marked.contains(&address) }
    }

    fn mailbox(&self, index: i64) -> Traced {
        self.load(self.parameters[0] + 8 * (field::MAILBOX as i64 + index))
    }

    fn mark(&mut self, address: i64, is_marked: bool) {
        if is_marked {
            self.marked.insert(address);
        } else {
            self.marked.remove(&address);
        }
    }

    fn spend(&mut self, instructions: usize) -> Option<()> {
        self.instructions_left = self.instructions_left.checked_sub(instructions)?;
        Some(())
    }

    fn call(&mut self, index: usize, depth: usize) -> Option<()> {
        let function = self.program.functions.get(index).filter(|_| depth < MAX_CALL_DEPTH)?;
        let (mut registers, mut block) =
            (vec![Traced::default(); function.registers], &function.blocks[0]);
        registers[..2].copy_from_slice(&self.parameters.map(Traced::plain));
        loop {
            self.spend(1 + block.insts.len())?;
            for inst in &block.insts {
                if inst.pure_result().is_none_or(|to| self.live[index][to]) {
                    self.execute(inst, &mut registers, depth)?;
                }
            }
            block = &function.blocks[match &block.exit {
                Exit::Jump(target, args) => {
                    let passed: Vec<Traced> =
                        args.iter().map(|&arg| self.word(arg, &registers)).collect();
                    function.blocks[*target]
                        .params
                        .iter()
                        .zip(passed)
                        .for_each(|(&param, arg)| registers[param] = arg);
                    *target
                }
                Exit::Branch(condition, arms) => {
                    arms[usize::from(self.word(*condition, &registers).known()? == 0)]
                }
                Exit::Return => return Some(()),
                Exit::Fault(_) => return None,
            }];
        }
    }

    fn execute(&mut self, inst: &Inst, registers: &mut [Traced], depth: usize) -> Option<()> {
        let known = |word: Word| self.word(word, registers).known();
        let address = |base: Word, index: Word| {
            Some(known(base)?.wrapping_add(known(index)?.wrapping_mul(8)))
        };
        let (to, result) = match *inst {
            Inst::Apply { to, op: Op::Copy, args } => (to, self.word(args[0], registers)),
            Inst::Apply { to, op: Op::Select, args: [condition, yes, no] } => {
                (to, self.word(if known(condition)? != 0 { yes } else { no }, registers))
            }
            Inst::Apply { to, op, args: [a, b, c] } => {
                (to, Traced::plain(op.evaluate([known(a)?, known(b)?, known(c)?])?))
            }
            Inst::Checked { to, op, args: [a, b], .. } => {
                let checked = match op {
                    Op::Add => i64::checked_add,
                    Op::Sub => i64::checked_sub,
                    _ => i64::checked_mul,
                };
                (to, Traced::plain(checked(known(a)?, known(b)?)?))
            }
            Inst::Lookup { to, ref entries, first, index } => (
                to,
                Traced::plain(*entries.get(known(Word::Reg(index))?.wrapping_sub(first) as usize)?),
            ),
            Inst::Load { to, base, index, .. } => (to, self.load(address(base, index)?)),
            Inst::Store { base, index, value } => {
                let (address, word) = (address(base, index)?, self.word(value, registers));
                // SAFETY: machine code would write the same word, after the same guards.
                unsafe { *(address as *mut i64) = word.value };
                self.mark(address, word.is_marked);
                return Some(());
            }
            Inst::Guard { holds, .. } => return (known(holds)? != 0).then_some(()),
            Inst::Spend { .. } => return Some(()),
            Inst::Service { to, service, args: [a, b, c, d] } => {
                let args = [known(a)?, known(b)?, known(c)?, known(d)?];
                (to, Traced::plain(self.serve(service, args)?))
            }
            Inst::Call { function, .. } => return self.call(function, depth + 1),
        };
        registers[to] = result;
        Some(())
    }

    /// Whether each of so many words is marked.
    fn marks(&mut self, address: i64, len: i64) -> Option<Vec<bool>> {
        self.spend(len as usize)?;
        Some((0..len).map(|index| self.marked.contains(&(address + 8 * index))).collect())
    }

    fn require_unmarked(&mut self, address: i64, len: i64) -> Option<()> {
        (!self.marks(address, len)?.contains(&true)).then_some(())
    }

    /// Calls a service that copies words, or that reads no marked one.
    fn serve(&mut self, service: Service, [a, b, c, d]: [i64; 4]) -> Option<i64> {
        match service {
            Service::Copy | Service::Reverse => {
                let mut marks = self.marks(b, c)?;
                if service == Service::Reverse {
                    marks.reverse();
                }
                marks
                    .into_iter()
                    .zip(0..)
                    .for_each(|(is_marked, index)| self.mark(a + 8 * index, is_marked));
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
