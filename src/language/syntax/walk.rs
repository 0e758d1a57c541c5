//! Walking a tree without recursion, since a student chooses how deep it is.

use tree_sitter::{Node, TreeCursor};

/// One node of a walk.
#[derive(Clone, Copy, Debug)]
pub struct Visit<'t> {
    /// The node, which may be a keyword or punctuation.
    pub node: Node<'t>,
    /// The field of its parent that it fills.
    pub field: Option<&'t str>,
    /// How far below the walk's root it is.
    pub depth: usize,
}

/// Every node in source order, parents first.
pub struct Walk<'t> {
    cursor: TreeCursor<'t>,
    depth: usize,
    next: Move,
}

#[derive(Clone, Copy, PartialEq)]
enum Move {
    Stay,
    Down,
    Across,
    Finished,
}

/// Walks `root` and all below it.
pub fn walk(root: Node<'_>) -> Walk<'_> {
    Walk { cursor: root.walk(), depth: 0, next: Move::Stay }
}

/// A node's named children, less comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !super::is_comment(*child)).collect()
}

impl Walk<'_> {
    /// Passes over what is below the node just visited.
    pub fn skip_children(&mut self) {
        if self.next == Move::Down {
            self.next = Move::Across;
        }
    }
}

impl<'t> Iterator for Walk<'t> {
    type Item = Visit<'t>;

    fn next(&mut self) -> Option<Visit<'t>> {
        match self.next {
            Move::Finished => return None,
            Move::Stay => {}
            Move::Down if self.cursor.goto_first_child() => self.depth += 1,
            Move::Down | Move::Across => {
                while !self.cursor.goto_next_sibling() {
                    if !self.cursor.goto_parent() {
                        self.next = Move::Finished;
                        return None;
                    }
                    self.depth -= 1;
                }
            }
        }
        self.next = Move::Down;
        Some(Visit { node: self.cursor.node(), field: self.cursor.field_name(), depth: self.depth })
    }
}
