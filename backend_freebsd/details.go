package freebsd

import (
	"context"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
)

// linkCompleter returns what adds the filter's parts to each link of one
// listing, or nil if there is nothing to add. ENXIO from it drops the link.
func (b *Backend) linkCompleter(context.Context, core.LinkFilter) func(*core.Link, *wire.Interface) error {
	return nil
}

// addressCompleter is linkCompleter for addresses. EADDRNOTAVAIL drops one too.
func (b *Backend) addressCompleter(context.Context, core.AddressFilter) func(*core.Address, *wire.InterfaceAddress) error {
	return nil
}
