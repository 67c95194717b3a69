//! Translates one function of the IR into Cranelift's instructions.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8X16, I64, I64X2};
use cranelift_codegen::ir::{
    self, AbiParam, BlockArg, InstBuilder, MemFlagsData, Signature, Value,
};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module};
use foldhash::HashMap;
use rhai::Position;

use super::operations::operate;
use super::services::{address_of, fault_status, refuel};
use crate::jit::ir::{
    BlockId, Exit, Function, INPUT, Inst, MACHINE, Op, Reg, Service, Word, field,
};

/// A copy of up to this many words is made in line, through registers.
const MAX_INLINE_COPY: i64 = 24;
/// The same, for a copy to new memory, which need not hold all the words in registers at once.
const MAX_FRESH_COPY: i64 = 64;

/// The least stack space that a call is counted as using. It also keeps compiled recursion
/// shallower than the evaluator's limit.
const MIN_FRAME_BYTES: usize = 2048;

/// What the functions of a program refer to.
pub(super) struct Linkage {
    /// The address of each of the program's tables.
    pub(super) addresses: Vec<i64>,
    /// The memory of those tables, and of the entries of each `Lookup`.
    pub(super) tables: Vec<Vec<i64>>,
    /// Each function's id and its number of registers, which bounds the size of its stack frame.
    pub(super) functions: Vec<(FuncId, usize)>,
}

pub(super) fn signature(module: &JITModule, params: usize) -> Signature {
    let mut signature = module.make_signature();
    signature.params = vec![AbiParam::new(I64); params];
    signature.returns.push(AbiParam::new(I64));
    signature
}

pub(super) fn emit(
    function: &Function,
    target: &mut ir::Function,
    scratch: &mut FunctionBuilderContext,
    module: &mut JITModule,
    linkage: &mut Linkage,
) {
    let mut emitter = Emitter {
        function,
        live: function.live_registers(),
        uses: function.uses(),
        movable: vec![false; function.registers],
        values: vec![None; function.registers],
        blocks: vec![None; function.blocks.len()],
        waiting: Vec::new(),
        faults: Vec::new(),
        constants: HashMap::default(),
        out: FunctionBuilder::new(target, scratch),
        module,
        linkage,
    };
    // A block is queued only once a jump to it has been emitted, so every register is set before it
    // is used.
    emitter.block(0);
    while let Some(id) = emitter.waiting.pop() {
        emitter.fill(id);
    }
    for (status, block) in std::mem::take(&mut emitter.faults) {
        emitter.out.switch_to_block(block);
        let status = emitter.out.ins().iconst(I64, status);
        emitter.out.ins().return_(&[status]);
    }
    emitter.out.seal_all_blocks();
    emitter.out.finalize(emitter.module.target_config());
}

struct Emitter<'a> {
    function: &'a Function,
    live: Vec<bool>,
    uses: Vec<u32>,
    /// Whether each register was loaded with no need of a check before it.
    movable: Vec<bool>,
    values: Vec<Option<Value>>,
    blocks: Vec<Option<ir::Block>>,
    waiting: Vec<BlockId>,
    faults: Vec<(i64, ir::Block)>,
    /// The constants that have been emitted in the current block.
    constants: HashMap<i64, Value>,
    out: FunctionBuilder<'a>,
    module: &'a mut JITModule,
    linkage: &'a mut Linkage,
}

impl Emitter<'_> {
    fn block(&mut self, id: BlockId) -> ir::Block {
        *self.blocks[id].get_or_insert_with(|| {
            let block = self.out.create_block();
            for &param in self.function.blocks[id].params.iter().filter(|&&param| self.live[param])
            {
                self.values[param] = Some(self.out.append_block_param(block, I64));
            }
            self.waiting.push(id);
            block
        })
    }

    fn fill(&mut self, id: BlockId) {
        let (function, block) = (self.function, self.block(id));
        self.out.switch_to_block(block);
        self.constants.clear();
        for inst in &function.blocks[id].insts {
            if inst.pure_result().is_none_or(|to| self.live[to]) {
                self.inst(inst);
            }
        }
        self.leave(&function.blocks[id].exit);
    }

    /// If a block does nothing but pass on or test its one parameter, the exit that a word for it comes to. This
    /// is jump threading, by which each test of `if a && b` goes straight to an arm.
    fn shortcut(&self, target: BlockId, args: &[Word]) -> Option<Exit> {
        let block = &self.function.blocks[target];
        let (&[param], &[arg], []) = (&block.params[..], args, &block.insts[..]) else {
            return None;
        };
        (self.uses[param] == 1).then_some(())?;
        match block.exit {
            Exit::Jump(next, ref passed) if next > target && *passed == [Word::Reg(param)] => {
                Some(Exit::Jump(next, vec![arg]))
            }
            Exit::Branch(condition, arms) if condition == Word::Reg(param) => Some(match arg {
                Word::Const(truth) => Exit::Jump(arms[usize::from(truth == 0)], Vec::new()),
                _ => Exit::Branch(arg, arms),
            }),
            _ => None,
        }
    }

    fn leave(&mut self, exit: &Exit) {
        if let Exit::Jump(target, args) = exit
            && let Some(exit) = self.shortcut(*target, args)
        {
            return self.leave(&exit);
        }
        let function = self.function;
        match exit {
            Exit::Jump(target, args) => {
                let mut passed = Vec::new();
                for (&param, &arg) in function.blocks[*target].params.iter().zip(args) {
                    if self.live[param] {
                        passed.push(BlockArg::Value(self.value(arg)));
                    }
                }
                let target = self.block(*target);
                self.out.ins().jump(target, &passed)
            }
            Exit::Branch(condition, arms) => {
                let (condition, [yes, no]) =
                    (self.value(*condition), arms.map(|arm| self.block(arm)));
                self.out.ins().brif(condition, yes, &[], no, &[])
            }
            Exit::Return => {
                let status = self.constant(0);
                self.out.ins().return_(&[status])
            }
            Exit::Fault(at) => {
                let fault = self.fault(*at);
                self.out.ins().jump(fault, &[])
            }
        };
    }

    fn inst(&mut self, inst: &Inst) {
        match *inst {
            Inst::Apply { to, op, args } => self.values[to] = Some(self.apply(op, args)),
            Inst::Checked { to, op, args, at } => {
                let [a, b] = args.map(|arg| self.value(arg));
                let (result, overflowed) = match op {
                    Op::Add => self.out.ins().sadd_overflow(a, b),
                    Op::Sub => self.out.ins().ssub_overflow(a, b),
                    _ => self.out.ins().smul_overflow(a, b),
                };
                self.values[to] = Some(result);
                let (fault, next) = (self.fault(at), self.out.create_block());
                self.branch(overflowed, [fault, next], next);
            }
            Inst::Lookup { to, ref entries, first, index } => {
                let table = entries.to_vec();
                let base = (table.as_ptr() as i64).wrapping_sub(first.wrapping_mul(8));
                self.linkage.tables.push(table);
                self.load(to, Word::Const(base), Word::Reg(index), self.movable[index]);
            }
            Inst::Load { to, base, index, movable, .. } => self.load(to, base, index, movable),
            Inst::Store { base, index, value } => {
                let (value, address) = (self.value(value), self.address(base, index));
                self.out.ins().store(MemFlagsData::trusted(), value, address, 0);
            }
            Inst::Guard { holds, at } => {
                let holds = self.value(holds);
                self.guard(holds, at);
            }
            Inst::Spend { fuel, at } => {
                let left = self.add_to_field(field::FUEL, -fuel);
                let (machine, poll, next) =
                    (self.value(MACHINE), self.cold_block(), self.out.create_block());
                let has_more = self.out.ins().icmp_imm_s(IntCC::SignedGreaterThan, left, 0);
                self.branch(has_more, [next, poll], poll);
                let (go_on, fault) = (self.call(refuel as *const (), &[machine]), self.fault(at));
                self.branch(go_on, [next, fault], next);
            }
            Inst::Service {
                service: Service::Copy,
                args: [to, from, Word::Const(words @ ..=MAX_INLINE_COPY), _],
                ..
            } => {
                let (to, from) = (self.value(to), self.value(from));
                self.copy(to, from, words as i32);
            }
            Inst::Service {
                service: Service::Copy,
                args: [to, from, Word::Const(words @ ..=MAX_FRESH_COPY), Word::ONE],
                ..
            } => {
                let (to, from) = (self.value(to), self.value(from));
                for first in (0..words).step_by(16) {
                    let [to, from] =
                        [to, from].map(|address| self.out.ins().iadd_imm_s(address, 8 * first));
                    self.copy(to, from, (words - first).min(16) as i32);
                }
            }
            Inst::Service {
                service: Service::Reverse,
                args: [to, from, Word::Const(words @ ..=MAX_INLINE_COPY), _],
                ..
            } => {
                let (to, from) = (self.value(to), self.value(from));
                self.reverse(to, from, words as i32);
            }
            Inst::Service { to, service, args: [a, b, c, d] } => {
                let args = [MACHINE, a, b, c, d].map(|arg| self.value(arg));
                self.values[to] = Some(self.call(address_of(service), &args));
            }
            Inst::Call { function, levels, at } => {
                let left = self.add_to_field(field::LEVELS, -levels);
                let is_allowed = self.out.ins().icmp_imm_s(IntCC::SignedGreaterThan, left, 0);
                self.guard(is_allowed, at);
                self.call_function(function, at);
                self.add_to_field(field::LEVELS, levels);
            }
        }
    }

    /// Every word is read before any is written, since the two places may overlap.
    fn copy(&mut self, to: Value, from: Value, words: i32) {
        let flags = MemFlagsData::new().with_notrap();
        let read = |word: i32| {
            let width = if word + 1 < words { I64X2 } else { I64 };
            (8 * word, self.out.ins().load(width, flags, from, 8 * word))
        };
        for (offset, value) in (0..words).step_by(2).map(read).collect::<Vec<_>>() {
            self.out.ins().store(flags, value, to, offset);
        }
    }

    /// It writes the pairs of words that `copy` would read, since a processor is slow to read what it has just written in
    /// other parts.
    fn reverse(&mut self, to: Value, from: Value, words: i32) {
        let flags = MemFlagsData::new().with_notrap();
        let halves_swapped: Vec<u8> = (8..16).chain(0..8).collect();
        let mask = self.out.func.dfg.immediates.push(halves_swapped.into());
        for word in (0..words).step_by(2) {
            let value = if word + 1 < words {
                let pair = self.out.ins().load(I8X16, flags, from, 8 * (words - 2 - word));
                self.out.ins().shuffle(pair, pair, mask)
            } else {
                self.out.ins().load(I64, flags, from, 0)
            };
            self.out.ins().store(flags, value, to, 8 * word);
        }
    }

    fn call_function(&mut self, function: usize, at: Position) {
        let (id, registers) = self.linkage.functions[function];
        let frame = (MIN_FRAME_BYTES + 16 * registers) as i64;
        let left = self.add_to_field(field::STACK, -frame);
        let has_room = self.out.ins().icmp_imm_s(IntCC::SignedGreaterThan, left, 0);
        self.guard(has_room, at);
        let callee = self.module.declare_func_in_func(id, self.out.func);
        let args = [MACHINE, INPUT].map(|arg| self.value(arg));
        let call = self.out.ins().call(callee, &args);
        let status = self.out.inst_results(call)[0];
        let (failed, next) = (self.cold_block(), self.out.create_block());
        self.branch(status, [failed, next], failed);
        self.out.ins().return_(&[status]);
        self.out.switch_to_block(next);
        self.add_to_field(field::STACK, frame);
    }

    fn apply(&mut self, op: Op, args: [Word; 3]) -> Value {
        let args = args.map(|arg| self.value(arg));
        match op {
            Op::Call(function) => self.call(function.code() as *const (), &args[..2]),
            _ => operate(&mut self.out, op, args),
        }
    }

    fn value(&mut self, word: Word) -> Value {
        match word {
            Word::Const(n) => self.constant(n),
            Word::Table(table) => self.constant(self.linkage.addresses[table]),
            Word::Reg(reg) => self.values[reg].expect("a register is set before it is used"),
        }
    }

    fn constant(&mut self, n: i64) -> Value {
        *self.constants.entry(n).or_insert_with(|| self.out.ins().iconst(I64, n))
    }

    fn address(&mut self, base: Word, index: Word) -> Value {
        let base = self.value(base);
        if let Word::Const(index) = index {
            return self.out.ins().iadd_imm_s(base, index.wrapping_mul(8));
        }
        let index = self.value(index);
        let offset = self.out.ins().ishl_imm_s(index, 3);
        self.out.ins().iadd(base, offset)
    }

    /// Cranelift puts off arithmetic until its result is needed. It does the same with a load only if that is marked
    /// as movable, and any other must wait in a register or on the stack meanwhile.
    fn load(&mut self, to: Reg, base: Word, index: Word, is_movable: bool) {
        let (address, flags) = (self.address(base, index), MemFlagsData::trusted());
        let flags = if is_movable { flags.with_readonly().with_can_move() } else { flags };
        (self.values[to], self.movable[to]) =
            (Some(self.out.ins().load(I64, flags, address, 0)), is_movable);
    }

    fn add_to_field(&mut self, field: usize, amount: i64) -> Value {
        let (machine, offset) = (self.value(MACHINE), 8 * field as i32);
        let old = self.out.ins().load(I64, MemFlagsData::trusted(), machine, offset);
        let new = self.out.ins().iadd_imm_s(old, amount);
        self.out.ins().store(MemFlagsData::trusted(), new, machine, offset);
        new
    }

    fn call(&mut self, address: *const (), args: &[Value]) -> Value {
        let signature = self.out.import_signature(signature(self.module, args.len()));
        let callee = self.out.ins().iconst(I64, address as i64);
        let call = self.out.ins().call_indirect(signature, callee, args);
        self.out.inst_results(call)[0]
    }

    fn guard(&mut self, holds: Value, at: Position) {
        let (next, fault) = (self.out.create_block(), self.fault(at));
        self.branch(holds, [next, fault], next);
    }

    fn branch(&mut self, condition: Value, [yes, no]: [ir::Block; 2], then_fill: ir::Block) {
        self.out.ins().brif(condition, yes, &[], no, &[]);
        self.out.switch_to_block(then_fill);
    }

    fn cold_block(&mut self) -> ir::Block {
        let block = self.out.create_block();
        self.out.set_cold_block(block);
        block
    }

    fn fault(&mut self, at: Position) -> ir::Block {
        let status = fault_status(at);
        if let Some(&(_, block)) = self.faults.iter().find(|known| known.0 == status) {
            return block;
        }
        let block = self.cold_block();
        self.faults.push((status, block));
        block
    }
}
