//go:build linux

package linux

import (
	"cmp"
	"context"
	"encoding/binary"
	"iter"
	"math"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/inplace"
)

// Addresses implements backend.Backend.
func (b *Backend) Addresses(ctx context.Context, filter core.AddressFilter) iter.Seq2[core.Address, error] {
	return b.ScanAddresses(ctx, filter).Seq()
}

// ScanAddresses implements listing.Scanner.
func (b *Backend) ScanAddresses(ctx context.Context, filter core.AddressFilter) inplace.Stream[core.Address] {
	family := cmp.Or(filter.Family, core.FamilyOf(filter.Within.Addr()))
	var rows inplace.Stream[core.Address]
	if family == core.AnyFamily && filter.LinkIndex == 0 {
		// A dump of every family takes the lock that the link dump beside it holds.
		// Since Linux 6.9 a dump of one takes none.
		rows = inTurn(b.addressesOf(ctx, core.IPv4, 0), b.addressesOf(ctx, core.IPv6, 0))
	} else {
		rows = b.addressesOf(ctx, family, filter.LinkIndex)
	}
	if filter.With&core.WithListOrder != 0 && b.listOrder != nil {
		return withListOrder(rows, func() listOrder { return b.listOrder(ctx, filter.LinkIndex) })
	}
	return rows
}

func (b *Backend) addressesOf(ctx context.Context, family core.Family, link int) inplace.Stream[core.Address] {
	if !isIndex(link) {
		link = 0
	}
	wanted := kernelFamily(family)
	decode := func(d *wire.Decoder, body []byte, a *core.Address) (bool, error) {
		// A kernel that lacks the family answers with all the others.
		if wanted != unix.AF_UNSPEC && len(body) > 0 && body[0] != wanted {
			return false, nil
		}
		return d.Address(body, a)
	}
	r := &request{unix.RTM_GETADDR, unix.NLM_F_DUMP, addressHeader(family, 0, &core.Address{LinkIndex: link})}
	return scan(ctx, b, "list addresses", r, decode)
}

// addressHeader is a struct ifaddrmsg, with room for the usual attributes.
func addressHeader(family core.Family, bits int, a *core.Address) []byte {
	header := append(make([]byte, 0, 96), kernelFamily(family), uint8(bits), uint8(a.Flags), uint8(a.Scope))
	return binary.NativeEndian.AppendUint32(header, uint32(a.LinkIndex))
}

func addressRequest(kind, flags uint16, a *core.Address, withLength bool) *request {
	local := a.Prefix.Addr()
	r := &request{kind, flags, addressHeader(core.FamilyOf(local), a.Prefix.Bits(), a)}
	r.addAddr(unix.IFA_LOCAL, local)
	if withLength { // IPv4 compares lengths only when it has this attribute
		r.addAddr(unix.IFA_ADDRESS, cmp.Or(a.Peer, local))
	}
	if a.Label != "" {
		r.addString(unix.IFA_LABEL, a.Label)
	}
	return r
}

func putAddress(c *core.PutAddress) *request {
	a := &c.Address
	r := addressRequest(unix.RTM_NEWADDR, putFlags(c.Mode), a, true)
	r.addNonZero(unix.IFA_FLAGS, uint32(a.Flags))
	r.addNonZero(unix.IFA_RT_PRIORITY, a.Metric)
	r.addAddr(unix.IFA_BROADCAST, a.Broadcast)
	if a.Origin != 0 {
		r.body.Uint8(wire.AddressOrigin, uint8(a.Origin))
	}
	if a.ValidFor.Valid || a.PreferredFor.Valid {
		lifetimes := make([]byte, unix.SizeofIfaCacheinfo)
		binary.NativeEndian.PutUint32(lifetimes, lifetimeSeconds(cmp.Or(a.PreferredFor, a.ValidFor)))
		binary.NativeEndian.PutUint32(lifetimes[4:], lifetimeSeconds(a.ValidFor))
		r.addBytes(unix.IFA_CACHEINFO, lifetimes)
	}
	return r
}

func lifetimeSeconds(lifetime core.Optional[time.Duration]) uint32 {
	if !lifetime.Valid {
		return math.MaxUint32
	}
	return uint32(min(max(lifetime.Value/time.Second, 0), math.MaxUint32))
}
