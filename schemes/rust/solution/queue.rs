use std::collections::VecDeque;

/// First in, first out.
#[derive(Default)]
pub struct Queue(VecDeque<i32>);

impl Queue {
    pub fn push(&mut self, item: i32) {
        self.0.push_back(item);
    }

    pub fn pop(&mut self) -> Option<i32> {
        self.0.pop_front()
    }
}
