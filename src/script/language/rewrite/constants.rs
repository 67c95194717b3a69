//! `global::N` and `library::N`.
//!
//! Rhai copies the whole value for each use, marks the copy as read-only, and takes `global` to be
//! the file that was entered last, even in a function of another. So each use becomes a variable
//! with a name such as `$v3:global::N`, which [`constant_named`] looks up. The letter is a [`Form`],
//! and the number, if any, is that of the imported file in which the name is written.

use std::mem::take;
use std::rc::Rc;

use rhai::{Dynamic, EvalAltResult, EvalContext, Expr, Position};

use super::Rewriter;
use crate::script::language::methods::{LOOKING, changes};
use crate::script::language::tree::{Chain, Pass, Use, in_block, method_of, variable};
use crate::script::runtime::{Constants, Fallible, Session, own_name};

/// The form in which a constant is given.
#[derive(Clone, Copy)]
#[repr(u8)]
enum Form {
    /// Shared, as a captured variable is. Rhai makes a plain copy of that wherever it keeps it.
    Value = b'v',
    /// Shared if it is an array or a map, for a chain that only looks at a part.
    Container = b'p',
    /// A read-only copy, where it is not kept, or a method may try to change it.
    Copy = b'c',
}

pub(super) struct ReadConstants<'a>(pub(super) &'a Rewriter<'a>);

impl ReadConstants<'_> {
    fn rename(&self, expression: &mut Expr, form: Form) {
        let Expr::Variable(parts, ..) = expression else { return };
        let [module] = &parts.2.path[..] else { return };
        let (file, name) = (self.0.file, &parts.1);
        let is_own = self.0.imports.contains(&module.name);
        let prefix = file
            .filter(|_| is_own)
            .map_or(module.name.to_string(), |file| own_name(&module.name, file));
        let file = file.map(|file| file.to_string()).unwrap_or_default();
        *expression =
            variable(format!("${}{file}:{prefix}::{name}", form as u8 as char), module.pos);
    }
}

impl Pass for ReadConstants<'_> {
    fn expression(&mut self, expression: &mut Expr, usage: Use) {
        match expression {
            Expr::Variable(..) if usage == Use::Kept => self.rename(expression, Form::Value),
            Expr::Variable(..) if usage == Use::Read => self.rename(expression, Form::Copy),
            // An error about a condition points at the last part of the name.
            Expr::Variable(parts, _, at) if usage == Use::Tested && !parts.2.is_empty() => {
                let at = *at;
                self.rename(expression, Form::Copy);
                *expression = in_block(take(expression), at);
            }
            Expr::FnCall(call, _) if changes(&call.name) => {
                if let Some(Expr::Variable(parts, ..)) = call.args.first_mut()
                    && let Some(rest) = parts.1.strip_prefix("$v")
                {
                    parts.1 = format!("$c{rest}").into();
                }
            }
            Expr::Dot(pair, ..) | Expr::Index(pair, ..)
                if usage != Use::Assigned
                    && matches!(&pair.lhs, Expr::Variable(parts, ..) if parts.2.path.len() == 1) =>
            {
                let mut chain = Chain::of(take(expression));
                // The shared value is locked while its chain runs, so no script code may run then.
                let mut methods = chain
                    .links
                    .iter()
                    .enumerate()
                    .filter_map(|(index, link)| Some((index, method_of(&link.step)?)));
                match methods.find(|(_, call)| !self.0.is_among(&call.name, &LOOKING)) {
                    None => self.rename(&mut chain.root, Form::Container),
                    Some((index @ 1.., call))
                        if self.0.only_reads(&call.name) && !chain.has_optional_link() =>
                    {
                        self.rename(&mut chain.root, Form::Container);
                        chain.split_at(index);
                    }
                    Some(_) => self.rename(&mut chain.root, Form::Copy),
                }
                *expression = chain.into_expression();
            }
            _ => {}
        }
    }
}

/// The value of a name that `ReadConstants` made; `None` for any other name.
pub(in crate::script::language) fn constant_named(
    name: &str,
    context: &EvalContext,
    session: &Session,
) -> Option<Fallible<Dynamic>> {
    let (form, rest) = name.strip_prefix('$')?.split_at_checked(1)?;
    let (file, written) = rest.split_once(':')?;
    let (module, key) = written.split_at(written.find(':')?);
    let global = context.global_runtime_state();
    let shared = match global.find_import(module).and_then(|index| global.get_shared_import(index))
    {
        Some(module) => {
            let files = session.imported.borrow();
            let file = files
                .iter()
                .rfind(|file| file.module.get().is_some_and(|own| Rc::ptr_eq(own, &module)))?;
            let mut exports = file.shared_exports.borrow_mut();
            exports.get(key).filter(|shared| !shared.is_locked()).cloned().or_else(|| {
                let shared = share(&module.get_var(&key[2..])?);
                exports.insert(key.to_owned(), shared.clone());
                Some(shared)
            })
        }
        None if module != "global" => {
            return Some(Err(EvalAltResult::ErrorModuleNotFound(
                module.to_owned(),
                Position::NONE,
            )
            .into()));
        }
        None => match file.parse::<usize>() {
            Ok(file) => shared_constant(&session.imported.borrow()[file].constants, key),
            Err(_) => shared_constant(&session.code.constants, key),
        },
    };
    let Some(shared) = shared else {
        return Some(Err(
            EvalAltResult::ErrorVariableNotFound(written.to_owned(), Position::NONE).into()
        ));
    };
    let form = form.as_bytes()[0];
    let stays_shared = form == Form::Value as u8
        || form == Form::Container as u8 && (shared.is_array() || shared.is_map());
    Some(Ok(if stays_shared { shared } else { shared.flatten_clone() }))
}

fn share(value: &Dynamic) -> Dynamic {
    value.flatten_clone().into_read_only().into_shared()
}

/// The shared copy of the constant `N` is kept beside it, under the `key` `::N`. The constant is then
/// marked as read-only; Rhai stores it without that mark if it is declared again.
fn shared_constant(constants: &Constants, key: &str) -> Option<Dynamic> {
    let mut constants = constants.borrow_mut();
    let constant = constants.get(&key[2..])?;
    if constant.is_read_only()
        && let Some(shared) = constants.get(key).filter(|shared| !shared.is_locked())
    {
        return Some(shared.clone());
    }
    let shared = share(constant);
    let constant = constants.get_mut(&key[2..])?;
    *constant = take(constant).flatten().into_read_only();
    constants.insert(key.into(), shared.clone());
    Some(shared)
}
