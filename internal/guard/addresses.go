package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"net/netip"

	"github.com/ifkit/ifkit/core"
)

// checkHardwareAddr refuses an address whose length is not the link's, such as
// a MAC that was given as text.
func (r *run) checkHardwareAddr(change core.Change, index int, addr core.HardwareAddr) check {
	const ethernetAddrLen = 6
	if addr == "" || index <= 0 || len(addr) == ethernetAddrLen && r.isEthernet(index) {
		return nil
	}
	return func() ([]core.Change, error) {
		for link, err := range r.backend.Links(r.ctx, core.LinkFilter{Index: index}) {
			if err != nil {
				return nil, err
			}
			if link.Index == index && link.HardwareAddr != "" && len(link.HardwareAddr) != len(addr) {
				return nil, fmt.Errorf("%w: a hardware address of %d bytes, where %q has %d; core.ParseHardwareAddr reads one from text",
					fs.ErrInvalid, len(addr), link.Name, len(link.HardwareAddr))
			}
		}
		return []core.Change{change}, nil
	}
}

// isEthernet goes by the name cache, which serves many links with one request.
func (r *run) isEthernet(index int) bool {
	if r.names == nil {
		r.names = core.NewNames(r.backend.NameSource())
	}
	ref, err := r.names.ByIndex(r.ctx, index)
	return err == nil && ref.Type == core.LinkTypeEthernet
}

func (r *run) checkAddress(c core.PutAddress) check {
	if c.Mode == core.Create || c.Mode == core.Replace && !c.Exact {
		return nil
	}
	return func() ([]core.Change, error) {
		held, found, err := r.findAddress(&c.Address, c.Exact)
		switch {
		case err != nil:
			return nil, err
		case !found && c.Mode == core.Update:
			return nil, fmt.Errorf("the link has no such address: %w", fs.ErrNotExist)
		case found && c.Exact && !canBecome(&held, &c.Address):
			c.Mode = core.Create
			return []core.Change{core.DeleteAddress{Address: held}, c}, nil
		}
		return []core.Change{c}, nil
	}
}

// findAddress returns the address that a change would update. A link can have an
// IPv4 address with several lengths and peers; another of them counts only if loose.
func (r *run) findAddress(wanted *core.Address, loose bool) (held core.Address, found bool, err error) {
	addr := wanted.Prefix.Addr()
	filter := core.AddressFilter{Family: core.FamilyOf(addr), LinkIndex: wanted.LinkIndex, Within: netip.PrefixFrom(addr, addr.BitLen())}
	interrupted := false
	for a, err := range r.backend.Addresses(r.ctx, filter) {
		switch {
		case errors.Is(err, core.ErrInterrupted):
			interrupted = true
		case err != nil:
			return held, false, err
		case !filter.Match(&a):
		case addr.Is6() || a.Prefix == wanted.Prefix && peerOf(&a) == peerOf(wanted):
			return a, true, nil
		case loose:
			held, found = a, true
		}
	}
	if interrupted {
		return held, false, core.ErrInterrupted
	}
	return held, found, nil
}

func peerOf(a *core.Address) netip.Addr {
	if a.Peer.IsValid() {
		return a.Peer
	}
	return a.Prefix.Addr()
}

// canBecome reports whether an update in place gives the address all that is wanted.
func canBecome(held, wanted *core.Address) bool {
	if held.Prefix != wanted.Prefix || peerOf(held) != peerOf(wanted) {
		return false
	}
	if wanted.Prefix.Addr().Is6() {
		return true
	}
	const fixedFlags = core.AddressNoPrefixRoute | core.AddressAutoJoin
	return held.Scope == wanted.Scope && (held.Flags^wanted.Flags)&fixedFlags == 0 &&
		(wanted.Label == "" || held.Label == wanted.Label) && (!wanted.Broadcast.IsValid() || held.Broadcast == wanted.Broadcast)
}
