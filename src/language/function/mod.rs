//! Function cases: one `cases.ss` or `cases.json` for every language.
//!
//! A language implements [`Functions`] and then needs three calls: [`interpret_file`] and
//! [`cases`] while the suite is read, and [`judge`] once its driver has answered
//! [`Call::request`].

mod call;
mod catalogue;
mod interface;
mod json;
mod plan;
mod reply;
mod source;
mod spelled;
mod supplied;
mod written;

pub use call::{Call, Expected, InPlace, Parameter, Signature};
pub use catalogue::Catalogue;
pub use interface::{Abilities, Functions, adapt};
pub use plan::{cases, example};
pub use reply::{Reply, judge, judge_with, results, returned};
pub use source::{interpret_file, renamed, supply, supply_json};
pub use supplied::TestCase;
