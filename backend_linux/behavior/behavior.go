// Package behavior declares how Linux acts: above all, what it does to its tables
// without a word, so that a copy of them can do the same.
package behavior

import (
	"hash/fnv"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// Kernel is the behaviour of every supported release.
var Kernel = backend.Behavior{
	Writes:        writes,
	PolicyRouting: true,

	FiltersByLink: core.AllObjects &^ (core.RuleObjects | core.StackObjects),
	// Nothing tells of a proxy entry, or of most steps in resolving an address.
	OftenSilent: core.NeighborObjects,
	// All namespaces share the lists of neighbours, and a dump of forwarding entries
	// runs through every link's multicast addresses too.
	ShiftsSilently: core.NeighborObjects | core.ForwardingObjects,

	Links:     backend.Treatment[core.Link]{Apply: applyLink},
	Addresses: backend.Treatment[core.Address]{Tags: addressTags},
	NextHopObjects: backend.Treatment[core.NextHopObject]{
		Tags: objectTags, AfterLink: objectsAfterLink,
	},
	Routes: backend.Treatment[core.Route]{
		Same: sameRoute, Tags: routeTags, LastingTag: lastingRouteTag, Apply: applyRoute,
		AfterLink: routesAfterLink, AfterAddress: routesAfterAddress, AfterNextHopObject: routesAfterObject,
	},
	Rules: backend.Treatment[core.Rule]{
		Same: sameRule, Tags: ruleTags, LastingTag: conditionsTag, Apply: applyRule, AfterLink: rulesAfterLink,
	},
	ForwardingEntries: backend.Treatment[core.ForwardingEntry]{
		Tags: entryTags, Apply: applyEntry, AfterNextHopObject: entriesAfterObject,
	},
}

// topic is the upper half of a tag, and says what its number means.
type topic uint32

const (
	ipv4OnLink     topic = iota + 1 // addresses, and routes that the kernel did not make, by link
	deadHopOnLink                   // routes, by link
	usesSource                      // routes, by a hash of their preferred source
	usesObject                      // routes, groups and forwarding entries, by a next-hop object's ID
	usesAnyObject                   // routes, all under 0
	namesLink                       // rules, by a hash of the name
	goesToPriority                  // rules
	hasConditions                   // rules, by a hash of the usual conditions
	remoteOfMAC                     // entries of a VXLAN link, by a hash of the address
)

func (t topic) tag(number uint32) backend.Tag { return backend.Tag(t)<<32 | backend.Tag(number) }
func (t topic) onLink(index int) backend.Tag  { return t.tag(uint32(index)) }

// hashed may give two values one tag, so it only narrows a search.
func (t topic) hashed(value []byte) backend.Tag {
	hash := fnv.New32a()
	_, _ = hash.Write(value) // It never fails.
	return t.tag(hash.Sum32())
}
