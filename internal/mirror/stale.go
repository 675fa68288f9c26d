package mirror

import (
	"maps"
	"slices"

	"github.com/ifkit/ifkit/internal/backend"
)

const (
	everyLink = backend.EveryLink
	// maxSingleLinks is how many dumps that the kernel filters by link cost
	// about as much as decoding the whole table.
	maxSingleLinks = 32
)

// staleLinks says on which links the rows of one kind must be read again.
type staleLinks map[int]backend.Staleness

func (s staleLinks) add(link int, why backend.Staleness) { s[link] = max(s[link], why) }

// take returns the links whose rows are at least so stale, or just everyLink, and
// forgets them.
func (s staleLinks) take(least backend.Staleness, filtersByLink bool) []int {
	links := slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(link int) bool { return s[link] < least })
	if len(links) > 0 && (!filtersByLink || len(links) > maxSingleLinks || links[0] == everyLink) {
		clear(s)
		return []int{everyLink}
	}
	for _, link := range links {
		delete(s, link)
	}
	return links
}

// worst returns 0 if nothing is stale.
func (s staleLinks) worst() (worst backend.Staleness) {
	for _, why := range s {
		worst = max(worst, why)
	}
	return worst
}
