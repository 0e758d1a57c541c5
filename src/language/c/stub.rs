//! The code that reads a request into variables of the student's own types and makes the call.

use std::fmt::Write;

use super::Dialect;
use super::outline::{self, Slot};
use super::search::Found;
use super::types::{changes_argument, conventional, is_array, is_pointer, unnested};
use crate::language::compiled::Target;
use crate::language::function::Signature;
use crate::value::Type;

const RESULT: &str = "runtests_result";

/// Keeps the suite's warning flags off our code.
const QUIET: &str = "#pragma GCC system_header\n";

/// C would pass a pointer of the wrong type with only a warning, which [`QUIET`] would hide.
const STRICT: &str = "#pragma GCC diagnostic ignored \"-Wpedantic\"\n\
                      #pragma GCC diagnostic error \"-Wincompatible-pointer-types\"\n\
                      #pragma GCC diagnostic error \"-Wint-conversion\"\n\
                      #pragma GCC diagnostic error \"-Wimplicit-function-declaration\"\n";

/// A function for each target, and the table of them.
pub fn source(dialect: Dialect, targets: &[Target<Found>]) -> String {
    let is_certain = targets.iter().all(|target| target.definition.detail.is_certain);
    let mut out = String::from(if is_certain || dialect == Dialect::Cpp { QUIET } else { STRICT });
    let mut table = String::new();
    for (index, Target { signature, definition }) in targets.iter().enumerate() {
        if dialect == Dialect::C && definition.detail.header.as_ref().is_some_and(|header| header.is_inline) {
            // Without this, C makes no code for an inline function.
            _ = writeln!(out, "extern __typeof__({0}) {0};", signature.function);
        }
        let body = body(dialect, signature, &definition.detail).unwrap_or_default();
        _ = writeln!(out, "static void runtests_stub_{index}(void) {{\n{body}}}");
        _ = write!(table, "runtests_stub_{index}, ");
    }
    out + &format!("void (*const runtests_stubs[])(void) = {{{table}0}};\n")
}

/// The statements of one stub, unless the header shows that the call cannot be made.
pub fn body(dialect: Dialect, signature: &Signature, found: &Found) -> Option<String> {
    let usual = conventional(dialect, signature).ok()?;
    let header = found.header.as_ref().unwrap_or(&usual);
    let mut slots = header.parameters.as_ref().or(usual.parameters.as_ref())?.iter();
    let mut stub = Stub { dialect, code: String::new(), arguments: Vec::new(), names: Vec::new() };
    let callee = stub.callee(signature, found);

    // C++ takes a list as a pointer too: with its length, or where `cases.json` spells it so.
    let as_array = |slot: &Slot, ty: &Type, spelling: &Option<String>| {
        let is_address = matches!(ty, Type::List(_)) && slot.depth > 0;
        let is_allowed = !signature.explicit_lengths && unnested(ty).0 == 1;
        let is_asked = is_array(dialect, ty, spelling.as_deref());
        (!is_address || is_allowed || is_asked).then_some(is_address || (is_asked && dialect == Dialect::C))
    };
    let in_place = changes_argument(signature, header.result.is_void());
    let mut checked = None;
    for (at, parameter) in signature.parameters.iter().enumerate() {
        let (slot, ty) = (slots.next()?, &parameter.ty);
        let may_change = (at == 0 && in_place) || is_pointer(parameter.spelling.as_deref());
        let by_address = may_change && slot.depth == 1 && pointers(ty) == 0;
        let array = as_array(slot, ty, &parameter.spelling)?;
        let name = stub.declare(slot, by_address)?;
        match &slot.row {
            Some(row) if pointers(ty) == 2 => stub.take_grid(&name, slot, row, ty),
            Some(_) => return None,
            None => stub.line(&dialect.pick(
                format!("runtests_take(&{name}, {}, {})", kind(&name, ty), pointers(ty)),
                format!("runtests::Wire::take({name})"),
            )),
        }
        if array && !signature.explicit_lengths {
            let length = stub.declare(slots.next()?, false)?;
            stub.line(&format!("runtests_take_length(&{length}, RUNTESTS_KIND({length}))"));
        }
        checked = checked.or(in_place.then_some((name, ty, array)));
    }

    let returns_array = as_array(&header.result, &signature.returns, &signature.returns_spelling)?;
    let mut length = None;
    if returns_array && !signature.explicit_lengths && !(in_place && slots.len() == 0) {
        let slot = slots.next().filter(|slot| slot.depth == 1 || slot.reference == "&")?;
        let name = stub.declare(slot, slot.depth == 1)?;
        stub.line(&format!("{name} = 0"));
        length = Some(name).filter(|_| !in_place);
    }
    if slots.any(|slot| !slot.has_default) {
        return None;
    }

    let call = format!("{callee}({})", stub.arguments.join(", "));
    if !in_place && signature.returns != Type::Void {
        checked = Some((RESULT.into(), &signature.returns, returns_array));
        stub.line(&format!("{} {RESULT} = {call}", dialect.pick("__auto_type", "auto &&")));
    } else {
        stub.line(&format!("(void){call}"));
    }
    stub.line("runtests_begin()");
    stub.line(&match checked {
        None => "runtests_give_count('n', 0)".into(),
        Some((name, _, false)) if dialect == Dialect::Cpp => format!("runtests::Wire::give({name})"),
        Some((name, ty, _)) => give(&name, ty, length.as_deref(), in_place),
    });
    stub.line("runtests_send()");
    Some(stub.code)
}

/// How many pointers C needs for a `ty`.
fn pointers(ty: &Type) -> usize {
    let (lists, item) = unnested(ty);
    lists + usize::from(*item == Type::String)
}

/// How the scalars in the variable are stored. It does not compile if there are too few pointers.
fn kind(name: &str, ty: &Type) -> String {
    format!("RUNTESTS_KIND({}{name})", "*".repeat(pointers(ty)))
}

fn give(name: &str, ty: &Type, length: Option<&str>, in_place: bool) -> String {
    let (kind, lists) = (kind(name, ty), unnested(ty).0);
    let text = pointers(ty) - lists;
    match length {
        Some(length) => {
            format!("runtests_give_counted(&{name}, {kind}, {text}, &{length}, RUNTESTS_KIND({length}))")
        }
        None => format!("runtests_give(&{name}, {kind}, {lists}, {text}, {})", u8::from(in_place)),
    }
}

struct Stub {
    dialect: Dialect,
    code: String,
    arguments: Vec<String>,
    /// What the student calls each argument.
    names: Vec<String>,
}

impl Stub {
    fn line(&mut self, statement: &str) {
        _ = writeln!(self.code, "    {statement};");
    }

    /// Adds the next argument, and gives its variable.
    fn declare(&mut self, slot: &Slot, by_address: bool) -> Option<String> {
        let (name, depth) =
            (format!("runtests_{}", self.arguments.len()), slot.depth - usize::from(by_address));
        let is_const = slot.is_const && depth > 0;
        self.line(
            &Slot { name: name.clone(), base: slot.base.clone(), is_const, depth, ..Slot::default() }
                .to_string(),
        );
        self.arguments.push(match slot.reference {
            _ if by_address => format!("&{name}"),
            "&&" => format!("std::move({name})"),
            _ => name.clone(),
        });
        self.names.push(slot.name.clone());
        (!slot.is_unfillable).then_some(name)
    }

    /// Reads the last argument as an array of arrays, whose rows the variable `name` then points to.
    fn take_grid(&mut self, name: &str, slot: &Slot, row: &str, ty: &Type) {
        let row =
            self.names.iter().position(|own| own == row).map_or(row.into(), |at| format!("runtests_{at}"));
        self.line(&format!("void *{name}_grid = runtests_take_grid(&{name}, {}, {row})", kind(name, ty)));
        self.arguments.pop();
        let qualifier = if slot.is_const { "const " } else { "" };
        self.arguments.push(format!("({qualifier}{} (*)[{row}]){name}_grid", slot.base));
    }

    /// What to call. In C++ it is qualified, so that `std::max` never stands in for a student's `max`.
    fn callee(&mut self, signature: &Signature, found: &Found) -> String {
        let Some(header) = found.header.as_ref().filter(|_| self.dialect == Dialect::Cpp) else {
            return outline::path(&signature.function)
                .map(|part| self.dialect.pick("", "::").to_owned() + &part)
                .collect();
        };
        let qualified = |parts: &[String]| parts.iter().flat_map(|part| ["::", part]).collect::<String>();
        for count in 1..=found.namespaces {
            self.line(&format!("using namespace {}", qualified(&header.scope[..count])));
        }
        if found.namespaces == header.scope.len() || header.is_static {
            return format!("{}::{}", qualified(&header.scope), header.name());
        }
        self.line(&format!("static {} runtests_self{{}}", qualified(&header.scope)));
        format!("runtests_self.{}", header.name())
    }
}
