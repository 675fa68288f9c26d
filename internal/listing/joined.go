package listing

import (
	"cmp"
	"context"
	"iter"
	"sync/atomic"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/hint"
	"github.com/ifkit/ifkit/internal/inplace"
)

func joiner() *inplace.Joiner[core.Link, core.Address, core.JoinedLink] {
	return inplace.CoreJoiner.(*inplace.Joiner[core.Link, core.Address, core.JoinedLink])
}

// JoinedLinks lists links with their addresses.
func JoinedLinks(ctx context.Context, b backend.Backend, links core.LinkFilter, addresses core.AddressFilter) iter.Seq2[core.JoinedLink, error] {
	return ScanJoinedLinks(ctx, b, links, addresses).Seq()
}

// EachAddress is JoinedLink.Addresses in place: it unpacks each into the same one.
func EachAddress(link *core.JoinedLink, into *core.Address, visit func(*core.Address)) {
	joiner().Addresses(link, into, visit)
}

// ScanJoinedLinks is JoinedLinks in place.
func ScanJoinedLinks(ctx context.Context, b backend.Backend, links core.LinkFilter, addresses core.AddressFilter) inplace.Stream[core.JoinedLink] {
	return func(visit func(*core.JoinedLink) bool) error {
		// The addresses have the first core, and links that start before their end the second.
		alone := hint.WithoutReadAhead(ctx)
		var addressesDone atomic.Bool
		linkRows := func(visit func(*core.Link) bool) error {
			if addressesDone.Load() {
				return ScanLinks(ctx, b, links)(visit)
			}
			return ScanLinks(alone, b, links)(visit)
		}
		addresses := addresses
		addresses.LinkIndex = cmp.Or(addresses.LinkIndex, links.Index)
		if links.Index == 0 && links.Name != "" {
			// The kernel filters addresses by index, so the link comes first.
			link, err := first(linkRows)
			if link == nil {
				return err
			}
			addresses.LinkIndex = cmp.Or(addresses.LinkIndex, link.Index)
			linkRows = func(visit func(*core.Link) bool) error {
				visit(link)
				return nil
			}
		}
		addressRows := func(visit func(*core.Address) bool) error {
			defer addressesDone.Store(true)
			rows := scannerOf(b).ScanAddresses(alone, addresses)
			if addresses == (core.AddressFilter{With: addresses.With}) {
				return rows(visit)
			}
			return rows(func(a *core.Address) bool { return !addresses.Match(a) || visit(a) })
		}
		return joiner().Join(linkRows, addressRows)(visit)
	}
}

func first(links inplace.Stream[core.Link]) (found *core.Link, err error) {
	err = links(func(link *core.Link) bool {
		found = new(*link)
		return false
	})
	return found, err
}
