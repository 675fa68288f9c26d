package row

import (
	"reflect"
	"slices"
	"sync"
)

// A later release may write a word into a snapshot that this one has no value
// for, such as a new flag. The reader lends such a word a value that no kernel
// sends, so that rows can carry it and print it again. The loans last as long
// as the process, and are few for each type.

const loansPerType = 6

type loan struct {
	of    reflect.Type
	value uint64
	word  string
}

var (
	loansLock sync.RWMutex
	loans     []loan
)

// LendValue gives a word of an enum or a flag set a value. It fails if the type
// has none to spare.
func LendValue(of reflect.Type, isFlag bool, word string) bool {
	loansLock.Lock()
	defer loansLock.Unlock()
	lent := 0
	for _, l := range loans {
		if l.of == of && l.word == word {
			return true
		}
		if l.of == of {
			lent++
		}
	}
	if lent == loansPerType {
		return false
	}
	// No word of the model has the six bits below a set's top two, or a number from 224.
	value := uint64(224+lent) << (of.Bits() - 8)
	if isFlag {
		value = 1 << (of.Bits() - 3 - lent)
	}
	loans = append(loans, loan{of, value, word})
	return true
}

// LentWord returns the word that a value of type T was lent to.
func LentWord[T any](value uint64) (string, bool) {
	found, ok := findLoan(reflect.TypeFor[T](), func(l loan) bool { return l.value == value })
	return found.word, ok
}

// LentValue returns the value of type T that was lent to a word.
func LentValue[T any](word string) (uint64, bool) {
	found, ok := findLoan(reflect.TypeFor[T](), func(l loan) bool { return l.word == word })
	return found.value, ok
}

func findLoan(of reflect.Type, matches func(loan) bool) (loan, bool) {
	loansLock.RLock()
	defer loansLock.RUnlock()
	at := slices.IndexFunc(loans, func(l loan) bool { return l.of == of && matches(l) })
	if at < 0 {
		return loan{}, false
	}
	return loans[at], true
}
