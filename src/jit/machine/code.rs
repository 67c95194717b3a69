//! A program in executable memory, which is freed with it.

#![allow(unsafe_code, reason = "it turns an address into a function, and frees it")]

use std::error::Error;
use std::sync::Mutex;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::emit::{Linkage, emit, signature};
use super::services::Machine;
use crate::hardware::prefer_huge_pages;
use crate::jit::ir::{Program, Word};

/// Addresses to set aside for a program's code, of which only the pages that are written take memory.
const LEAST_BLOCK: usize = 1 << 20;
const BYTES_PER_REGISTER: usize = 256;

pub(super) type Entry = unsafe extern "C" fn(&mut Machine, *const i64) -> i64;

pub(crate) struct Code {
    pub(super) entry: Entry,
    pub(super) input_words: usize,
    _memory: Memory,
    /// The tables are kept alive because the code holds their addresses.
    _tables: Vec<Vec<i64>>,
}

/// The executable memory. The mutex is never locked: it makes the module, which is `Send` but not
/// `Sync`, safe to share.
struct Memory(Option<Mutex<JITModule>>);

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some(Ok(module)) = self.0.take().map(Mutex::into_inner) {
            // SAFETY: the only pointer into the module is in the `Code` that is being dropped.
            unsafe { module.free_memory() };
        }
    }
}

impl Code {
    pub(crate) fn new(program: &Program) -> Result<Self, Box<dyn Error>> {
        let mut memory = Memory(None);
        let module = memory.0.insert(Mutex::new(new_module(program)?));
        let module = module.get_mut().map_err(|poisoned| poisoned.to_string())?;
        let mut linkage = link_tables(program);
        let signature = signature(module, 2);
        for function in &program.functions {
            let id = module.declare_anonymous_function(&signature)?;
            linkage.functions.push((id, function.registers));
        }
        let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
        for (index, function) in program.functions.iter().enumerate() {
            context.func.signature = signature.clone();
            emit(function, &mut context.func, &mut scratch, module, &mut linkage);
            module.define_function(linkage.functions[index].0, &mut context)?;
            module.clear_context(&mut context);
        }
        module.finalize_definitions()?;
        let address = module.get_finalized_function(linkage.functions[0].0);
        // SAFETY: it was compiled with two word parameters, a word result and the C convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(address) };
        Ok(Self {
            entry,
            input_words: program.input_words,
            _memory: memory,
            _tables: linkage.tables,
        })
    }
}

/// The tables lie side by side, so that the many short ones of a word list share the processor's cache lines.
fn link_tables(program: &Program) -> Linkage {
    let mut words = Vec::with_capacity(program.table_words());
    prefer_huge_pages(&words);
    let mut addresses: Vec<i64> = Vec::with_capacity(program.tables.len());
    for table in &program.tables {
        addresses.push(words.as_ptr_range().end as i64);
        words.extend(table.iter().map(|word| match *word {
            Word::Const(n) => n,
            Word::Table(earlier) => addresses[earlier],
            Word::Reg(_) => unreachable!("a table is constant"),
        }));
    }
    Linkage { addresses, tables: vec![words], functions: Vec::new() }
}

/// `JITBuilder::new` would panic on a processor that Cranelift does not know.
fn new_module(program: &Program) -> Result<JITModule, Box<dyn Error>> {
    let mut flags = settings::builder();
    flags.set("opt_level", "speed")?;
    flags.set("enable_verifier", if is_verifying() { "true" } else { "false" })?;
    flags.set("use_colocated_libcalls", "false")?;
    flags.set("enable_probestack", "true")?;
    flags.set("probestack_strategy", "inline")?;
    let isa = cranelift_native::builder()?.finish(settings::Flags::new(flags))?;
    if isa.pointer_type() != I64 {
        return Err("its addresses are not 64 bits wide".into());
    }
    // A call reaches only 2 GB, so all the functions of a program lie in one block of addresses.
    let registers: usize = program.functions.iter().map(|function| function.registers).sum();
    let block = ArenaMemoryProvider::new_with_size(LEAST_BLOCK + BYTES_PER_REGISTER * registers)?;
    let mut builder = JITBuilder::with_isa(isa, default_libcall_names());
    builder.memory_provider(Box::new(block));
    Ok(JITModule::new(builder))
}

/// Whether Cranelift checks the instructions that it is given, as it does under test. Cargo sets this variable for the
/// integration tests, and the programs that they start inherit it.
pub(crate) fn is_verifying() -> bool {
    cfg!(test) || std::env::var_os("CARGO_BIN_EXE_heurpad").is_some()
}
