//! A whole class: hand-ins, stored results, regrading and hand marks.
