package routestore

const blockLen = 1024

// List is a slice that grows in blocks, so that a long one is never copied and
// leaves no garbage. Its zero value is empty.
type List[T any] struct {
	blocks [][]T
	length int
}

// Len returns the number of values.
func (l *List[T]) Len() int { return l.length }

// At returns the value at a position. The pointer lasts until the next Append.
func (l *List[T]) At(at int) *T { return &l.blocks[uint(at)/blockLen][uint(at)%blockLen] }

// Append adds a value at the end.
func (l *List[T]) Append(value T) {
	last := l.length / blockLen
	if last == len(l.blocks) {
		// The first block grows as a slice does, since most lists stay short.
		l.blocks = append(l.blocks, make([]T, 0, min(l.length, blockLen)))
	}
	l.blocks[last] = append(l.blocks[last], value)
	l.length++
}
