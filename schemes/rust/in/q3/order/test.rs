fn main() {
    let mut queue = Queue::default();
    queue.push(1);
    queue.push(2);
    assert_eq!(queue.pop(), Some(1), "after pushing 1 and 2");
    assert_eq!(queue.pop(), Some(2), "after popping 1");
    assert_eq!(queue.pop(), None, "from an empty queue");
}
