//! The variables that are in sight while code is translated, and the slots that they have.

use std::ops::Range;

use foldhash::HashMap;
use rhai::ImmutableString;

use super::Env;
use crate::script::language::{File, Resolver};

#[derive(Clone)]
pub(crate) struct Variable {
    pub(crate) name: ImmutableString,
    pub(crate) slot: usize,
    pub(crate) is_constant: bool,
}

/// How a call is given `this`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Receiver {
    Absent,
    Variable,
    Constant,
}

#[derive(Clone, Default)]
pub(super) struct Scope {
    /// In the order of their declaring.
    pub(super) variables: Vec<Variable>,
    /// The indexes of those of each name.
    named: HashMap<ImmutableString, Vec<usize>>,
    /// The first of them that belongs to the innermost block.
    block: usize,
    /// The names under which the blocks that are open have imported files.
    pub(super) imports: Vec<ImmutableString>,
    /// The slots in use, and the most that have been.
    pub(super) used: usize,
    pub(super) size: usize,
}

impl Scope {
    pub(super) fn find(&self, name: &str) -> Option<&Variable> {
        Some(&self.variables[*self.named.get(name)?.last()?])
    }

    /// The first of some new slots.
    pub(super) fn reserve(&mut self, count: usize) -> usize {
        self.used += count;
        self.size = self.size.max(self.used);
        self.used - count
    }

    /// A variable that is declared again in its block keeps its slot, so that the old value is freed.
    pub(super) fn declare(&mut self, name: &ImmutableString, is_constant: bool) -> usize {
        let known = self.named.get(name).and_then(|indexes| indexes.last());
        if let Some(&index) = known.filter(|&&index| index >= self.block) {
            self.variables[index].is_constant = is_constant;
            return self.variables[index].slot;
        }
        self.add(name, is_constant)
    }

    /// Declares a variable in the next slot.
    pub(super) fn add(&mut self, name: &ImmutableString, is_constant: bool) -> usize {
        let slot = self.reserve(1);
        self.named.entry(name.clone()).or_default().push(self.variables.len());
        self.variables.push(Variable { name: name.clone(), slot, is_constant });
        slot
    }
}

/// Translates the code of one function, or the outermost statements of a source.
pub(super) struct Translator<'a> {
    pub(super) env: &'a Env<'a>,
    pub(super) scope: &'a mut Scope,
    pub(super) file: File,
    pub(super) in_function: bool,
    /// Whether this is the body of a function or a closure, all of whose variables end with a `return`.
    pub(super) is_in_call: bool,
    /// The nodes so far, apart from those in loops, which count their own work.
    pub(super) weight: u64,
}

impl<'a> Translator<'a> {
    pub(super) fn resolver(&self) -> Resolver<'a> {
        self.env.resolver(self.file)
    }

    /// Translates something whose variables and temporary values end with it, and gives the slots that they had.
    pub(super) fn scoped<T>(
        &mut self,
        translate: impl FnOnce(&mut Self) -> T,
    ) -> (T, Range<usize>) {
        let scope = &mut *self.scope;
        let (used, imports) = (scope.used, scope.imports.len());
        let outer = std::mem::replace(&mut scope.block, scope.variables.len());
        let translated = translate(self);
        let scope = &mut *self.scope;
        for variable in scope.variables.drain(scope.block..) {
            scope.named.get_mut(&variable.name).and_then(Vec::pop);
        }
        scope.imports.truncate(imports);
        scope.block = outer;
        (translated, used..std::mem::replace(&mut scope.used, used))
    }
}
