; Never frees a node.
(total 6)
(fails q3/memory)
