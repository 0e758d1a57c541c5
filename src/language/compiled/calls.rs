//! Function cases: one program for all the functions of a file, and whose fault it is if that fails.

use std::sync::Arc;

use super::Compiled;
use super::compiler::{Compiler, Goal, Target};
use super::run::{Program, program};
use super::workshop::{Workshop, is_rejection};
use crate::language::function::{self, Call, Signature};
use crate::language::{Run, Stop};
use crate::record::{CaseResult, Reason};
use crate::value::{Type, Value, wire};

/// A function that can be called.
#[derive(Clone)]
struct Entry {
    program: Program,
    /// Its place among the program's functions.
    index: usize,
    found: Option<String>,
}

impl<C: Compiler> Compiled<C> {
    pub(super) fn run_call(&self, run: &mut Run) -> Result<CaseResult, Stop> {
        let call = Call::of(run)?;
        let signature = &call.signature;
        let mut shop = self.workshop(run)?;
        let entry = shop.once(signature, |shop| self.entry(shop, signature))?;
        let ours = [Some(Value::Int(entry.index as i64)), self.compiler.request_extra(call)];
        let request = [wire::encode(ours.iter().flatten()), call.request()].concat();

        self.execute(&mut shop, entry.program, Some(request), |run, job, outcome| {
            let (ty, mut is_alike) = (signature.checked().0, true);
            let mut result = function::judge_with(run, self, job, outcome, |value| {
                let value = self.conform(value, ty);
                is_alike = alike(&value, ty);
                value
            })?;
            let has_wrong_type = !is_alike && result.reason == Some(Reason::WrongAnswer);
            if has_wrong_type || result.reason == Some(Reason::MissingFunction) {
                result.reason = Some(Reason::MissingFunction);
                result.message = self.missing(signature, entry.found.as_deref()).0.message;
            }
            Ok(result)
        })
    }

    fn entry(&self, shop: &mut Workshop, signature: &Arc<Signature>) -> Result<Entry, Stop> {
        let defined: Arc<[Target<C::Detail>]> = shop.once((), |shop| {
            let target = |signature: Arc<Signature>| {
                Some(Target { definition: self.compiler.find(&shop.project, &signature)?, signature })
            };
            self.catalogue.signatures(shop.run.state).into_iter().filter_map(target).collect()
        });
        let Some(target) = defined.iter().find(|target| target.signature == *signature) else {
            self.compiles(shop, 0)?;
            return Err(self.missing(signature, None));
        };
        let (file, found) = (target.definition.file, target.definition.found.clone());
        let callable = defined.iter().filter(|other| other.definition.file == file && other.definition.fits);
        let group: Vec<_> = callable.cloned().collect();
        let Some(index) = group.iter().position(|other| other.signature == *signature) else {
            self.compiles(shop, file)?;
            return Err(self.missing(signature, found.as_deref()));
        };
        match self.build_calls(shop, file, &group) {
            Ok(program) => return Ok(Entry { program, index, found }),
            Err(stop) if !is_rejection(&stop) => return Err(shop.blame(&self.compiler, stop)),
            Err(_) => self.compiles(shop, file)?,
        }
        // The code is sound, so one of the calls is not. That must cost only its own cases.
        match self.build_calls(shop, file, &group[index..=index]) {
            Ok(program) => Ok(Entry { program, index: 0, found }),
            Err(stop) if is_rejection(&stop) && self.compiler.is_mismatch(&stop.0.message) => {
                let mut missing = self.missing(signature, found.as_deref());
                // The header looks right, so it explains nothing.
                if ["private", "protected"]
                    .iter()
                    .any(|access| stop.0.message.contains(&format!(" {access} ")))
                {
                    missing.0.message += ", which is not public";
                }
                Err(missing)
            }
            Err(stop) => Err(stop),
        }
    }

    fn build_calls(
        &self,
        shop: &mut Workshop,
        file: usize,
        targets: &[Target<C::Detail>],
    ) -> Result<Program, Stop> {
        let signatures: Vec<_> = targets.iter().map(|target| &target.signature).collect();
        shop.once((file, signatures), |shop| {
            self.compiler.build(shop, &Goal::Functions(file, targets)).map(program)
        })
    }

    /// Fails with the student's own errors, if their code does not compile with nothing calling it.
    fn compiles(&self, shop: &mut Workshop, file: usize) -> Result<(), Stop> {
        self.build_calls(shop, file, &[]).map(drop).map_err(|stop| shop.blame(&self.compiler, stop))
    }

    fn missing(&self, signature: &Signature, found: Option<&str>) -> Stop {
        let (name, wanted) = (&signature.function, self.compiler.declaration(signature).unwrap_or_default());
        let message = match found {
            Some(found) => format!("`{name}` has the wrong signature: expected `{wanted}`, found {found}"),
            None => format!("`{name}` is missing: expected `{wanted}`, found no such function"),
        };
        Stop::new(Reason::MissingFunction, message)
    }

    /// Lets the language reinterpret each part of a result by the type that it should have.
    fn conform(&self, value: Value, ty: &Type) -> Value {
        match (self.compiler.conform(value, ty), ty) {
            (Value::Null, _) => Value::Null,
            (value, Type::Option(inner)) => self.conform(value, inner),
            (Value::List(items), Type::List(inner)) => {
                Value::List(items.into_iter().map(|item| self.conform(item, inner)).collect())
            }
            (Value::Tuple(items), Type::Tuple(types)) if items.len() == types.len() => {
                Value::Tuple(items.into_iter().zip(types).map(|(item, ty)| self.conform(item, ty)).collect())
            }
            (Value::Map(entries), Type::Map(keys, values)) => {
                let entry = |(key, value)| (self.conform(key, keys), self.conform(value, values));
                Value::Map(entries.into_iter().map(entry).collect())
            }
            (value, _) => value,
        }
    }
}

/// Whether a result is the right sort of thing. If not, it is the declaration that is wrong.
fn alike(value: &Value, ty: &Type) -> bool {
    match (value, ty) {
        (Value::Null | Value::Opaque(_), _) | (_, Type::Any) => true,
        (_, Type::Option(inner)) => alike(value, inner),
        (Value::String(_), _) => *ty == Type::String,
        (Value::List(_) | Value::Tuple(_), _) => matches!(ty, Type::List(_) | Type::Tuple(_)),
        (Value::Map(_), _) => matches!(ty, Type::Map(..)),
        _ => !matches!(ty, Type::String | Type::List(_) | Type::Tuple(_) | Type::Map(..)),
    }
}
