//! The state table as environment variables, for staff's programs.

use crate::options::State;

/// The variables for a test of `student`'s submission.
pub fn of(_state: &State, _student: &str) -> Vec<(String, String)> {
    todo!()
}
