package main

// Queue is first in, first out. Its zero value is empty.
type Queue struct{ items []int }

func (q *Queue) Push(item int) { q.items = append(q.items, item) }

func (q *Queue) Pop() (int, bool) {
	if len(q.items) == 0 {
		return 0, false
	}
	item := q.items[0]
	q.items = q.items[1:]
	return item, true
}
