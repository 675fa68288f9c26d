// Package blocks holds containers that grow a block at a time. One growing
// slice would copy its items again and again, and double a listing's peak memory.
package blocks

import "iter"

const blockLen = 128

// Queue is a list that is added to at its end and taken from at its start. An
// item never moves, so a pointer to it holds until it is dropped. The zero
// value is empty.
type Queue[T any] struct {
	blocks []*[blockLen]T
	// The items are those from head up to tail, counted from the first block's start.
	head, tail uint
	spare      *[blockLen]T
}

// Len returns the number of items.
func (q *Queue[T]) Len() int { return int(q.tail - q.head) }

// At returns the item that has that many before it.
func (q *Queue[T]) At(position int) *T { return q.at(q.head + uint(position)) }

func (q *Queue[T]) at(place uint) *T { return &q.blocks[place/blockLen][place%blockLen] }

// Add copies an item to the end, and returns the copy.
func (q *Queue[T]) Add(item *T) *T {
	added := q.extend()
	*added = *item
	return added
}

// extend adds an item that is zero, unless one was dropped from its place.
func (q *Queue[T]) extend() *T {
	if q.tail/blockLen == uint(len(q.blocks)) {
		q.grow()
	}
	q.tail++
	return q.at(q.tail - 1)
}

func (q *Queue[T]) grow() {
	if q.spare == nil {
		q.spare = new([blockLen]T)
	}
	q.blocks, q.spare = append(q.blocks, q.spare), nil
}

// DropFirst removes the oldest item. A later Add may overwrite it.
func (q *Queue[T]) DropFirst() {
	q.head++
	switch q.head {
	case q.tail:
		q.head, q.tail = 0, 0
	case blockLen:
		q.spare, q.blocks[0] = q.blocks[0], nil
		q.blocks, q.head, q.tail = q.blocks[1:], 0, q.tail-blockLen
	}
}

// All lists the items, oldest first.
func (q *Queue[T]) All() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for position := range q.Len() {
			if !yield(q.At(position)) {
				return
			}
		}
	}
}
