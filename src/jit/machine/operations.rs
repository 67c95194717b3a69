//! The IR's operations, other than calls, as Cranelift's instructions.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use cranelift_frontend::FunctionBuilder;

use crate::jit::ir::Op;

pub(super) fn operate(out: &mut FunctionBuilder, op: Op, [a, b, c]: [Value; 3]) -> Value {
    let mut compare = |condition| out.ins().icmp(condition, a, b);
    let result = match op {
        Op::Eq => compare(IntCC::Equal),
        Op::Ne => compare(IntCC::NotEqual),
        Op::Lt => compare(IntCC::SignedLessThan),
        Op::Le => compare(IntCC::SignedLessThanOrEqual),
        Op::Below => compare(IntCC::UnsignedLessThan),
        Op::Copy => a,
        Op::Select => out.ins().select(a, b, c),
        Op::Add => out.ins().iadd(a, b),
        Op::Sub => out.ins().isub(a, b),
        Op::Mul => out.ins().imul(a, b),
        Op::Div => out.ins().sdiv(a, b),
        Op::Rem => out.ins().srem(a, b),
        Op::And => out.ins().band(a, b),
        Op::Or => out.ins().bor(a, b),
        Op::Xor => out.ins().bxor(a, b),
        Op::Shl => out.ins().ishl(a, b),
        Op::Shr => out.ins().sshr(a, b),
        Op::UnsignedShr => out.ins().ushr(a, b),
        Op::CountOnes => out.ins().popcnt(a),
        Op::TrailingZeros => out.ins().ctz(a),
        Op::LeadingZeros => out.ins().clz(a),
        Op::Min => out.ins().smin(a, b),
        Op::Max => out.ins().smax(a, b),
        Op::Abs => out.ins().iabs(a),
        Op::Nibble => {
            let shift = out.ins().ishl_imm_s(b, 2);
            let shifted = out.ins().ushr(a, shift);
            out.ins().band_imm_s(shifted, 15)
        }
        Op::FindNibble => find_nibble(out, a, b),
        Op::ToFloat => out.ins().fcvt_from_sint(F64, a),
        _ => on_floats(out, op, [a, b]),
    };
    match out.func.dfg.value_type(result) {
        I64 => result,
        F64 => out.ins().bitcast(I64, MemFlagsData::new(), result),
        _ => out.ins().uextend(I64, result),
    }
}

fn on_floats(out: &mut FunctionBuilder, op: Op, args: [Value; 2]) -> Value {
    let [x, y] = args.map(|arg| out.ins().bitcast(F64, MemFlagsData::new(), arg));
    match op {
        Op::ToInt => out.ins().fcvt_to_sint_sat(I64, x),
        Op::FloatAdd => out.ins().fadd(x, y),
        Op::FloatSub => out.ins().fsub(x, y),
        Op::FloatMul => out.ins().fmul(x, y),
        Op::FloatDiv => out.ins().fdiv(x, y),
        Op::FloatAbs => out.ins().fabs(x),
        Op::FloatNeg => out.ins().fneg(x),
        Op::Sqrt => out.ins().sqrt(x),
        Op::FloatEq => out.ins().fcmp(FloatCC::Equal, x, y),
        Op::FloatLt => out.ins().fcmp(FloatCC::LessThan, x, y),
        Op::FloatLe => out.ins().fcmp(FloatCC::LessThanOrEqual, x, y),
        _ => unreachable!("{op:?} is not an operation on floats"),
    }
}

/// Finds the lowest nibble of `word` that equals `nibble`. An exclusive or turns every match into
/// zero, and subtracting 1 from each nibble then borrows first at the lowest match. This is the
/// search for a zero byte in Warren, *Hacker's Delight*, section 6-1, applied to nibbles.
fn find_nibble(out: &mut FunctionBuilder, word: Value, nibble: Value) -> Value {
    let everywhere = out.ins().imul_imm_s(nibble, Op::NIBBLES);
    let zeroed = out.ins().bxor(word, everywhere);
    let lowered = out.ins().iadd_imm_s(zeroed, -Op::NIBBLES);
    let clear = out.ins().bnot(zeroed);
    let borrows = out.ins().band(lowered, clear);
    let tops = out.ins().band_imm_s(borrows, Op::NIBBLES << 3);
    let bit = out.ins().ctz(tops);
    let index = out.ins().ushr_imm_s(bit, 2);
    out.ins().band_imm_s(index, 15)
}
