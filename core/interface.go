package core

import (
	"encoding/json"
	"iter"
	"slices"
)

// Interface is a link with its addresses.
type Interface struct {
	Link
	Addresses []Address `json:"addresses"`
}

// JoinedLink is a link whose addresses are unpacked on demand, so that a listing
// allocates nothing for them. It stays valid, but holds on to the addresses of
// every link: store its [JoinedLink.Interface] instead.
type JoinedLink struct {
	Link
	index *addressIndex
	chain addressChain
}

// Addresses lists the link's addresses.
func (j *JoinedLink) Addresses() iter.Seq[Address] {
	return func(yield func(Address) bool) {
		for left, at := j.chain.length, j.chain.first; left > 0; left-- {
			var address Address
			at = j.unpack(at, &address)
			if !yield(address) {
				return
			}
		}
	}
}

func (j *JoinedLink) eachAddress(into *Address, visit func(*Address)) {
	for left, at := j.chain.length, j.chain.first; left > 0; left-- {
		*into = Address{}
		at = j.unpack(at, into)
		visit(into)
	}
}

// Interface returns the link with a new slice of its addresses.
func (j *JoinedLink) Interface() Interface { return j.unpackInto(make([]Address, j.chain.length)) }

// MarshalJSON writes the [JoinedLink.Interface].
func (j JoinedLink) MarshalJSON() ([]byte, error) { return json.Marshal(j.Interface()) }

func (j *JoinedLink) unpackInto(addresses []Address) Interface {
	clear(addresses) // a fresh page that is read before it is written faults twice
	for i, at := 0, j.chain.first; i < len(addresses); i++ {
		at = j.unpack(at, &addresses[i])
	}
	return Interface{j.Link, addresses}
}

func (j *JoinedLink) unpack(position int32, into *Address) (next int32) {
	packed := j.index.packed.At(int(position))
	j.index.unpack(packed, into)
	into.LinkIndex, into.LinkName = j.Index, j.Name
	return packed.next
}

// CollectInterfaces returns the rows of a [Join], or its error. It is faster
// than a loop, as the join knows how much room they need.
//
// It is exported for ifkit's own packages. Use Host.Interfaces.
func CollectInterfaces(links iter.Seq2[JoinedLink, error]) ([]Interface, error) {
	const bareLinks = 16 // a guess at how many have no address
	var all []Interface
	var room []Address
	for link, err := range links {
		if err != nil {
			return nil, err
		}
		if all == nil && link.index != nil {
			all, room = make([]Interface, 0, link.index.chains.Len()+bareLinks), make([]Address, link.index.packed.Len())
		}
		if len(all) == cap(all) {
			all = slices.Grow(all, len(all)) // append's small steps would copy five times as much
		}
		count := int(link.chain.length)
		if count > len(room) { // a changing host may list a link twice
			room = make([]Address, count)
		}
		all, room = append(all, link.unpackInto(room[:count:count])), room[count:]
	}
	return all, nil
}
