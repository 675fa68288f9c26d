package core

import (
	"hash/maphash"
	"slices"
	"sort"
)

// unpairDisplaced parts the fewest pairs after which the rows that compete for
// one key stand in the same order in both snapshots.
func (p *pairing[T]) unpairDisplaced() {
	if p.inOrder() {
		return
	}
	// Most keys have one row, so a group is made only when a second comes.
	firstWith, groups := map[uint64]int32{}, map[uint64][]int32{}
	for j, partner := range p.partnerOfAfter {
		if partner < 0 || !p.competes(&p.after[j]) {
			continue
		}
		hash := maphash.Comparable(p.seed, p.shared.Key(&p.after[j]))
		first, seen := firstWith[hash]
		switch {
		case !seen:
			firstWith[hash] = partner
		case groups[hash] == nil:
			groups[hash] = []int32{first, partner}
		default:
			groups[hash] = append(groups[hash], partner)
		}
	}
	for _, positions := range groups {
		kept := longestRising(positions)
		for _, i := range positions {
			if _, stays := slices.BinarySearch(kept, i); !stays {
				p.partnerOfAfter[p.partnerOfBefore[i]] = unpaired
				p.partnerOfBefore[i] = unpaired
			}
		}
	}
}

// inOrder reports whether all paired rows kept their order, as they usually do.
func (p *pairing[T]) inOrder() bool {
	last := unpaired
	for _, partner := range p.partnerOfAfter {
		if partner >= 0 && partner < last {
			return false
		}
		last = max(last, partner)
	}
	return true
}

// longestRising returns a longest rising subsequence of distinct numbers.
func longestRising(numbers []int32) []int32 {
	// ends[n] is where the best sequence of n+1 numbers ends, and before links each to its predecessor.
	var ends []int
	before := make([]int, len(numbers))
	for at, number := range numbers {
		length := sort.Search(len(ends), func(n int) bool { return numbers[ends[n]] > number })
		if length > 0 {
			before[at] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, at)
		}
		ends[length] = at
	}
	rising := make([]int32, len(ends))
	at := ends[len(ends)-1]
	for n := range slices.Backward(rising) {
		rising[n], at = numbers[at], before[at]
	}
	return rising
}
