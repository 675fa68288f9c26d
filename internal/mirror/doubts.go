package mirror

import (
	"maps"
	"slices"

	"github.com/ifkit/ifkit/core"
)

// doubt is how wrong some rows may be.
type doubt uint8

const (
	outdated doubt = iota + 1 // they are as they were a moment ago
	unsure                    // they may disagree with other rows
)

const (
	everyLink = 0
	// maxSingleLinks is how many dumps that the kernel filters by link cost
	// about as much as decoding the whole table.
	maxSingleLinks = 32
)

// doubts says which rows must be read again, by kind and link.
type doubts map[core.Objects]map[int]doubt

func (d doubts) add(objects core.Objects, link int, level doubt) {
	for _, object := range eachObject {
		// A kind that is not mirrored has no map.
		if links := d[object]; objects&object != 0 && links != nil {
			links[link] = max(links[link], level)
		}
	}
}

// take returns the links whose rows to read, and forgets them.
func (d doubts) take(object core.Objects) []int {
	links := slices.Sorted(maps.Keys(d[object]))
	clear(d[object])
	if len(links) > maxSingleLinks || slices.Contains(links, everyLink) {
		return []int{everyLink}
	}
	return links
}

// setAsideOutdated forgets the lesser doubts until restore is called.
func (d doubts) setAsideOutdated(object core.Objects) (restore func()) {
	all := maps.Clone(d[object])
	maps.DeleteFunc(d[object], func(_ int, level doubt) bool { return level == outdated })
	return func() {
		for link, level := range all {
			if level == outdated {
				d.add(object, link, outdated)
			}
		}
	}
}

// worst returns 0 if there is no doubt.
func (d doubts) worst() (worst doubt) {
	for _, links := range d {
		for _, level := range links {
			worst = max(worst, level)
		}
	}
	return worst
}
