package blocks

import (
	"iter"
	"math/bits"
)

// Index maps link indexes to values. It is several times faster than a map for
// what a kernel hands out: keys that are close get buckets that are close, so a
// dump walks the memory in order. The zero value is empty.
type Index[T any] struct {
	entries Queue[entry[T]]
	// buckets, free and entry.next hold an entry's position plus 1, or 0 for none.
	buckets []int32
	free    int32
	shift   uint8 // len(buckets) is 1<<shift
	length  int
}

type entry[T any] struct {
	value T
	key   int
	next  int32
}

// bucket folds in the high bits, so that keys a fixed step apart spread too.
func (x *Index[T]) bucket(key int) *int32 {
	k, shift := uint(key), x.shift&31
	return &x.buckets[(k+k>>shift+k>>shift>>shift)&uint(len(x.buckets)-1)]
}

func (x *Index[T]) entry(link int32) *entry[T] { return x.entries.at(uint(link) - 1) }

// Len returns the number of keys.
func (x *Index[T]) Len() int { return x.length }

// Get returns the key's value, or nil. The pointer holds until the key is deleted.
func (x *Index[T]) Get(key int) *T {
	if x.length == 0 {
		return nil
	}
	for link := *x.bucket(key); link != 0; {
		e := x.entry(link)
		if e.key == key {
			return &e.value
		}
		link = e.next
	}
	return nil
}

// Put is Get that gives a new key the zero value.
func (x *Index[T]) Put(key int) *T {
	if x.length == len(x.buckets) {
		x.grow()
	}
	bucket := x.bucket(key)
	for link := *bucket; link != 0; {
		e := x.entry(link)
		if e.key == key {
			return &e.value
		}
		link = e.next
	}
	var added *entry[T]
	link := x.free
	if link == 0 {
		added = x.entries.extend()
		link = int32(x.entries.tail)
	} else {
		added = x.entry(link)
		x.free = added.next
	}
	added.key, added.next, *bucket = key, *bucket, link
	x.length++
	return &added.value
}

// grow is called only when no entry is free.
func (x *Index[T]) grow() {
	x.buckets = make([]int32, max(4*len(x.buckets), blockLen))
	clear(x.buckets) // a fresh page that is read before it is written faults twice
	x.shift = uint8(bits.TrailingZeros(uint(len(x.buckets))))
	for position := range x.entries.Len() {
		e := x.entries.At(position)
		bucket := x.bucket(e.key)
		e.next, *bucket = *bucket, int32(position+1)
	}
}

// Delete removes the key, if it is there.
func (x *Index[T]) Delete(key int) {
	if x.length == 0 {
		return
	}
	for link := x.bucket(key); *link != 0; {
		e := x.entry(*link)
		if e.key == key {
			freed := *link
			*link = e.next
			*e, x.free = entry[T]{next: x.free}, freed
			x.length--
			return
		}
		link = &e.next
	}
}

// Values lists the values in no particular order.
func (x *Index[T]) Values() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for _, link := range x.buckets {
			for ; link != 0; link = x.entry(link).next {
				if !yield(&x.entry(link).value) {
					return
				}
			}
		}
	}
}
