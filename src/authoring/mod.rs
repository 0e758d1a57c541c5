//! For instructors: verifying a suite, recording answers, starting and packaging assignments.
