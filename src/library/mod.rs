//! Function cases from a Rust program, with no assignment on disk.
//!
//! ```
//! use runtests::library::{Executor, TestCase, builtin};
//!
//! let mut executor = Executor::new(builtin().get("Python3").unwrap())?;
//! let cases = [TestCase::new("double", vec![2.into()], 4), TestCase::new("double", vec![3.into()], 6)];
//! let results = executor.execute("def double(n):\n    return n + 2\n", &cases)?;
//! assert!(results[0].passed);
//! assert_eq!(results[1].error.as_deref(), Some("double(3): expected 6, saw 5"));
//! # Ok::<(), runtests::library::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | find, list and add languages | [`builtin`], [`Registry`] |
//! | read a language's names and commands | [`Language::config`] |
//! | map types, write literals, prepare a harness | [`Executor`], or [`Functions`] directly |
//! | infer a type | [`Type::infer`] |
//! | run cases | [`Executor::execute`], [`Executor::execute_json`] |
//! | write prompts and read a model's replies | [`Adapter`] |

mod executor;
mod result;

pub use executor::Executor;
pub use result::{Error, Execution};

pub use crate::language::function::{
    Abilities, Expected, Functions, InPlace, Parameter, Signature, TestCase,
};
pub use crate::language::prose::{Adapter, Example, Prompt, Prose, Task};
pub use crate::language::{Config, Language, Registry, builtin};
pub use crate::options::Generate;
pub use crate::record::Reason;
pub use crate::value::{Type, Value};
