; Never reverses the back of the queue.
(total 5)
(fails q3/order)
