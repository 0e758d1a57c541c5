//! From written cases and a leaf's options to calls that a language can make.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::call::{Call, Expected, InPlace, Parameter, Signature};
use super::interface::{Functions, adapt};
use super::source::{CasesFile, Renamed};
use super::spelled;
use super::written::{Argument, Declared, Placed, Written, gather, problem};
use crate::language::Case;
use crate::options::{Kind, State};
use crate::sexp::{Datum, Place, Problem, Span};
use crate::value::{Comparison, Type, Value};

const DEFAULT_FUNCTION: &str = "solution";
const DEFAULT_TOLERANCE: f64 = 1e-9;

/// A result of 32 bits has about seven digits, so it could never meet the usual tolerance.
const SINGLE_PRECISION_TOLERANCE: f64 = 1e-6;

/// The cases of a function test, each with a [`Call`] as its data. For any other kind of test, `base`.
pub fn cases(functions: &dyn Functions, state: &State, base: Vec<Case>) -> Result<Vec<Case>, Vec<Problem>> {
    let Some(file) = state.get::<CasesFile>().filter(|_| state.kind == Kind::Function) else {
        return Ok(base);
    };
    let calls = calls(functions, state, &file.cases)?;
    let mut cases = Vec::new();
    for (index, (call, written)) in calls.into_iter().zip(&file.cases).enumerate() {
        let call = Arc::new(call);
        let name = written.desc.clone().unwrap_or_else(|| (index + 1).to_string());
        cases.extend(base.iter().map(|streams| Case {
            name: if base.len() > 1 { format!("{name}, with {}", streams.name) } else { name.clone() },
            // A function is judged by its result, so it has no use for an answer.
            output: streams.output.clone().filter(|_| streams.answer.is_none()),
            answer: None,
            timeout: written.timeout,
            data: Some(call.clone()),
            ..streams.clone()
        }));
    }
    Ok(cases)
}

/// Reads one `(ARGUMENTS RESULT)` of `examples`, for a function with this signature.
pub fn example(
    functions: &dyn Functions,
    signature: &Signature,
    datum: &Datum,
) -> Result<(Vec<Value>, Expected), Problem> {
    let Some([arguments, result]) = datum.list() else {
        return Err(datum.problem("an example is ((ARGUMENT...) RESULT)").help("for example, ((1 2) 3)"));
    };
    let written = Written::from_data(datum, arguments, result)?;
    let (given, wanted) = (written.arguments.len(), signature.parameters.len());
    if given != wanted {
        return Err(
            arguments.problem(format!("this example has {given} argument(s), and the cases have {wanted}"))
        );
    }
    let fitted =
        written.arguments.iter().zip(&signature.parameters).map(|(Argument { value, .. }, parameter)| {
            adapt(functions, &value.0, &parameter.ty).map_err(|why| problem(&value.1, why))
        });
    let expected = match &written.expected.0 {
        Expected::Value(value) => Expected::Value(
            adapt(functions, value, signature.checked().0).map_err(|why| result.problem(why))?,
        ),
        Expected::Raises => Expected::Raises,
    };
    Ok((fitted.collect::<Result<_, _>>()?, expected))
}

fn calls(functions: &dyn Functions, state: &State, cases: &[Written]) -> Result<Vec<Call>, Vec<Problem>> {
    let read = |parts: &Vec<_>| Declared::read(parts, |message| state.problem_with("signature", message));
    let declared =
        state.settings.signature.as_ref().map(read).transpose().map_err(|problem| vec![problem])?;
    let leaf = Leaf { functions, state, declared };
    let mut calls = gather(cases.iter().map(|case| leaf.call(case))).map_err(distinct)?;

    let mut alike: BTreeMap<Arc<Signature>, Vec<usize>> = BTreeMap::new();
    for (index, call) in calls.iter().enumerate() {
        alike.entry(call.signature.clone()).or_default().push(index);
    }
    let mut siblings = Vec::new();
    for (signature, members) in alike {
        let signature =
            Arc::new(infer(&signature, &members.iter().map(|at| &calls[*at]).collect::<Vec<_>>()));
        if functions.abilities().requires_types {
            functions.declaration(&signature).map_err(|why| vec![problem(&cases[members[0]].span, why)])?;
        }
        members.into_iter().for_each(|at| calls[at].signature = signature.clone());
        siblings.push(signature);
    }
    siblings.sort();
    siblings.dedup();
    let siblings: Arc<[_]> = siblings.into();
    calls.iter_mut().for_each(|call| call.siblings = siblings.clone());
    Ok(calls)
}

/// A fault in a signature would otherwise be reported once for each case.
fn distinct(mut problems: Vec<Problem>) -> Vec<Problem> {
    let mut seen = HashSet::new();
    problems.retain(|problem| {
        let start = if let Place::Span(span) = &problem.place { span.range.start } else { 0 };
        seen.insert((problem.message.clone(), start))
    });
    problems
}

/// Fills in the types that were not given, from every call that shares the signature.
fn infer(signature: &Signature, calls: &[&Call]) -> Signature {
    let mut signature = signature.clone();
    for (at, parameter) in signature.parameters.iter_mut().enumerate() {
        if parameter.ty == Type::Any {
            parameter.ty = Type::infer_all(&calls.iter().map(|call| &call.arguments[at]).collect::<Vec<_>>());
        }
    }
    if signature.returns == Type::Any {
        let results = calls.iter().filter_map(|call| match &call.expected {
            Expected::Value(value) => Some(value),
            Expected::Raises => None,
        });
        signature.returns = Type::infer_all(&results.collect::<Vec<_>>());
    }
    signature
}

struct Leaf<'a> {
    functions: &'a dyn Functions,
    state: &'a State,
    declared: Option<Declared>,
}

impl Leaf<'_> {
    fn call(&self, case: &Written) -> Result<Call, Problem> {
        let signature = self.signature(case)?;
        let arguments = case.arguments.iter().zip(&signature.parameters);
        let arguments = arguments.map(|(given, parameter)| self.argument(&given.value, parameter));
        let arguments = arguments.collect::<Result<_, _>>()?;
        let abilities = self.functions.abilities();

        let (ty, spelling) = signature.checked();
        let nullable = spelled::is_nullable(abilities, ty, spelling);
        let expected = match &case.expected {
            Placed(Expected::Raises, span) if !abilities.raises => {
                return Err(problem(span, "functions in this language cannot raise errors"));
            }
            Placed(Expected::Value(value), span) if !(nullable && *value == Value::Null) => {
                Expected::Value(spelled::shaped(abilities, self.fit(value, ty, span)?, spelling))
            }
            Placed(other, _) => other.clone(),
        };
        let single = abilities.requires_types && spelled::is_single_precision(spelling);
        let usual = if single { SINGLE_PRECISION_TOLERANCE } else { DEFAULT_TOLERANCE };
        let comparison = Comparison {
            tolerance: Some(self.state.settings.tolerance.unwrap_or(usual)),
            expected_keys_are_text: case.is_json,
            actual_keys_are_text: abilities.text_keys,
        };
        Ok(Call { signature: Arc::new(signature), arguments, expected, comparison, siblings: Arc::default() })
    }

    fn argument(&self, Placed(value, span): &Placed<Value>, parameter: &Parameter) -> Result<Value, Problem> {
        let (abilities, Parameter { ty, spelling, .. }) = (self.functions.abilities(), parameter);
        if *value == Value::Null && abilities.nulls && spelled::is_nullable(abilities, ty, spelling) {
            return Ok(Value::Null);
        }
        let value = self.fit(value, ty, span)?;
        // With declared types, a driver fills a set from a list.
        Ok(if abilities.requires_types { value } else { spelled::shaped(abilities, value, spelling) })
    }

    fn signature(&self, case: &Written) -> Result<Signature, Problem> {
        let in_place = self.in_place(case)?;
        let is_spelled = case.expected_spelling.is_some()
            || case.arguments.iter().any(|argument| argument.spelling.is_some());
        let declared = case.declared.as_ref().or(self.declared.as_ref()).filter(|_| !is_spelled);
        if let Some(declared) = declared.filter(|declared| declared.parameters.len() != case.arguments.len())
        {
            let (given, wanted) = (case.arguments.len(), declared.parameters.len());
            let message = format!("this case has {given} argument(s), and the signature has {wanted}");
            return Err(problem(&case.span, message).help("one list as the only argument is ((1 2 3))"));
        }
        let mut parameters = Vec::new();
        for (at, argument) in case.arguments.iter().enumerate() {
            let name = argument.name.clone().unwrap_or_else(|| format!("arg{}", at + 1));
            let given = declared.map(|declared| &declared.parameters[at]);
            let ty =
                self.ty(case, given, argument.spelling.as_ref(), &format!("`parameter_types` for `{name}`"))?;
            if ty == Type::Void && self.functions.abilities().requires_types {
                return Err(problem(&argument.value.1, "a parameter cannot be void"));
            }
            let spelling = argument.spelling.clone().map(|text| text.0);
            let ty = spelled::pointee(ty, &argument.value.0, &spelling);
            parameters.push(Parameter { name, ty, spelling });
        }
        let (returns, returns_spelling) = if in_place == InPlace::Argument && declared.is_none() {
            (Type::Void, None)
        } else {
            let spelling = case.expected_spelling.as_ref();
            let ty =
                self.ty(case, declared.map(|declared| &declared.returns), spelling, "`expected_type`")?;
            (ty, spelling.map(|text| text.0.clone()))
        };
        let function = self.function(case)?;
        Ok(Signature {
            function,
            parameters,
            returns,
            returns_spelling,
            in_place,
            explicit_lengths: is_spelled,
        })
    }

    fn function(&self, case: &Written) -> Result<String, Problem> {
        if let Some(Renamed(name)) = self.state.get() {
            return Ok(name.clone());
        }
        let own = case.function.as_ref();
        let name = own.map(|name| &name.0).or(self.state.settings.function.as_ref());
        let name = name.map_or(DEFAULT_FUNCTION, String::as_str);
        // A compiled language writes the name into its harness, where a bad one would look like
        // the student's compile error.
        let mut parts = name.split("::").flat_map(|part| part.split('.'));
        let is_spliced = self.functions.abilities().requires_types;
        if name.is_empty() || (is_spliced && !parts.all(|part| self.functions.is_identifier(part))) {
            let message = format!("`{name}` cannot be a function's name in this language");
            return Err(match own {
                Some(name) => problem(&name.1, message),
                None => self.state.problem_with("function", message),
            });
        }
        Ok(name.into())
    }

    fn in_place(&self, case: &Written) -> Result<InPlace, Problem> {
        let inherited = if self.state.settings.in_place { InPlace::Argument } else { InPlace::No };
        match case.in_place.unwrap_or(inherited) {
            InPlace::Argument if case.arguments.is_empty() => {
                Err(problem(&case.span, "an in-place case checks its first argument, and this has none"))
            }
            InPlace::Argument if !self.functions.abilities().mutates => {
                Err(problem(&case.span, "functions in this language cannot change an argument in place"))
            }
            InPlace::Either if case.arguments.is_empty() || !self.functions.abilities().mutates => {
                Ok(InPlace::No)
            }
            mode => Ok(mode),
        }
    }

    /// One type, from a signature or a spelling. `key` is what `cases.json` lacks if there is neither.
    fn ty(
        &self,
        case: &Written,
        declared: Option<&Placed<Type>>,
        spelling: Option<&Placed<String>>,
        key: &str,
    ) -> Result<Type, Problem> {
        let required = self.functions.abilities().requires_types;
        let (ty, span) = match (declared, spelling) {
            (Some(Placed(ty, span)), _) => (ty.clone(), span),
            (None, Some(Placed(text, span))) => {
                match spelled::read(self.functions, text) {
                    Ok(ty) => (ty, span),
                    Err(why) if required => return Err(problem(span, why)),
                    // Here types are only hints, and the language may have many that we do not.
                    Err(_) => return Ok(Type::Any),
                }
            }
            (None, None) if !required => return Ok(Type::Any),
            (None, None) if case.is_json => {
                let missing =
                    problem(&case.span, format!("this language needs types, and this case has no {key}"));
                return Err(missing.help("give each case `parameter_types` and `expected_type`"));
            }
            (None, None) => {
                let missing = Problem::at(
                    &case.span.source.path,
                    "this language needs types, and there is no `signature`",
                );
                return Err(missing.help("add one to options.ss, such as (signature ((list int)) int)"));
            }
        };
        let is_vague =
            |part: &Type| matches!(part, Type::Any | Type::Symbol) && self.functions.type_name(part).is_err();
        if required && ty.contains(&is_vague) {
            return Err(problem(span, format!("this language needs a more exact type than {ty}")));
        }
        if ty != Type::Void && (required || declared.is_some()) {
            let refused = |why| problem(span, format!("this language cannot use the type {ty}: {why}"));
            self.functions.type_name(&ty).map_err(refused)?;
        }
        Ok(ty)
    }

    fn fit(&self, value: &Value, ty: &Type, span: &Span) -> Result<Value, Problem> {
        adapt(self.functions, value, ty).map_err(|why| problem(span, why))
    }
}
