package wire

import (
	"net/netip"

	"github.com/ifkit/ifkit/internal/netlink"
)

// Attrs is a netlink.Attrs that knows Linux's address families.
type Attrs struct {
	netlink.Attrs
	order Order
}

// Attrs starts a walk over b.
func (o Order) Attrs(b []byte) Attrs { return Attrs{netlink.Order(o).Attrs(b), o} }

// Nested starts a walk inside the attribute. Pass its Err to Fail afterwards.
func (a *Attrs) Nested() Attrs { return a.order.Attrs(a.Data) }

// Address families.
const (
	familyUnspecified = 0  // AF_UNSPEC
	familyIPv4        = 2  // AF_INET
	familyIPv6        = 10 // AF_INET6
)

func isIP(family uint8) bool { return family == familyIPv4 || family == familyIPv6 }

// Addr reads an address of one of the two IP families.
func (a *Attrs) Addr(family uint8) netip.Addr {
	switch {
	case family == familyIPv4 && len(a.Data) == 4:
		return netip.AddrFrom4([4]byte(a.Data))
	case family == familyIPv6 && len(a.Data) == 16:
		return netip.AddrFrom16([16]byte(a.Data))
	}
	a.Fail(malformed("address has the wrong length"))
	return netip.Addr{}
}
