// Package inplace is the lean path from a kernel's buffer to a printer. A public
// stream passes each row by value, and a link is 400 bytes, so every layer that
// it crosses costs a copy. These pass a pointer to the decoder's own row.
package inplace

import "iter"

// Stream calls visit for each row until that returns false, and returns what
// ended it otherwise. Visit may change the row, but the next overwrites it.
type Stream[T any] func(visit func(*T) bool) error

// Seq is the stream as the public API has it.
func (s Stream[T]) Seq() iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		if err := s(func(row *T) bool { return yield(*row, nil) }); err != nil {
			yield(*new(T), err)
		}
	}
}

// Of is the reverse of Seq.
func Of[T any](rows iter.Seq2[T, error]) Stream[T] {
	return func(visit func(*T) bool) (err error) {
		var row T
		for row, err = range rows {
			if err != nil || !visit(&row) {
				break
			}
		}
		return err
	}
}

// Joiner is core's join on these streams. Core fills it in, and so need not
// export it.
type Joiner[Link, Address, Joined any] struct {
	Join func(links Stream[Link], addresses Stream[Address]) Stream[Joined]
	// Addresses unpacks each of a link's addresses into the same place.
	Addresses func(link *Joined, into *Address, visit func(*Address))
}

// CoreJoiner is a *Joiner of core's types, which this package cannot name.
var CoreJoiner any
