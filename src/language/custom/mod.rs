//! Languages that a course defines in a `definitions.ss`.

use std::sync::Arc;

use super::Language;
use crate::options::Assignment;
use crate::sexp::Problem;

/// Loads the custom language `name`, if one of the assignment's language directories holds it.
pub fn find(_name: &str, _assignment: &Assignment) -> Option<Result<Arc<dyn Language>, Problem>> {
    None
}
