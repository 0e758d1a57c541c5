package main

import "log"

func main() {
	log.SetFlags(0)
	var queue Queue
	queue.Push(1)
	queue.Push(2)
	if item, ok := queue.Pop(); !ok || item != 1 {
		log.Fatalf("after pushing 1 and 2, Pop gave %d, %t", item, ok)
	}
	queue.Pop()
	if _, ok := queue.Pop(); ok {
		log.Fatal("Pop gave an item from an empty queue")
	}
}
