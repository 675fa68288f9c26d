package churn

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"

	"github.com/ifkit/ifkit/core"
)

// Objects is the kinds of row that a churn changes.
const Objects = core.LinkObjects | core.AddressObjects | core.NeighborObjects | core.RouteObjects

type changer struct {
	*rand.Rand
	names [slots]string // empty while the slot has no link
}

func open(random *rand.Rand) (*changer, error) { return &changer{Rand: random}, nil }

func (*changer) close() {}

func run(format string, args ...any) error {
	argv := strings.Fields(fmt.Sprintf(format, args...))
	return exec.Command(argv[0], argv[1:]...).Run()
}

// step tries one change, which need not make sense.
func (c *changer) step() error {
	slot := c.IntN(slots / 4) // a process for each change is slow
	name := c.names[slot]
	rename := func(to string, err error) error {
		if err == nil {
			c.names[slot] = to
		}
		return err
	}
	// Its own address is the first; the rest are neighbours.
	v4 := func(host int) string { return fmt.Sprintf("198.18.%d.%d", slot, host) }
	v6 := func(host int) string { return fmt.Sprintf("2001:2:%d::%d", slot, host) }
	if name == "" {
		name = fmt.Sprintf("epair%da", 100+slot)
		return rename(name, run("/sbin/ifconfig epair%d create", 100+slot))
	}
	switch n, other := c.IntN(100), 10+c.IntN(3); {
	case n < 3:
		return rename("", run("/sbin/ifconfig %s destroy", name))
	case n < 8:
		to := fmt.Sprint("renamed", c.IntN(slots))
		return rename(to, run("/sbin/ifconfig %s name %s", name, to))
	case n < 11:
		return run("/sbin/ifconfig %s down", name)
	case n < 16:
		return run("/sbin/ifconfig %s up mtu %d", name, 1400+c.IntN(100))
	case n < 28:
		return run("/sbin/ifconfig %s inet %s/24 alias", name, v4(1))
	case n < 31:
		return run("/sbin/ifconfig %s inet %s -alias", name, v4(1))
	case n < 39:
		return run("/sbin/ifconfig %s inet6 %s/64 alias", name, v6(1))
	case n < 42:
		return run("/sbin/ifconfig %s inet6 %s -alias", name, v6(1))
	case n < 54:
		return run("/usr/sbin/arp -s %s 02:00:00:00:00:0%d", v4(other), c.IntN(4))
	case n < 60:
		return run("/usr/sbin/arp -nd %s", v4(other))
	case n < 66:
		return run("/usr/sbin/ndp -ns %s 02:00:00:00:00:0%d", v6(other), c.IntN(4))
	case n < 80:
		return run("/sbin/route -n add 198.19.%d.0/24 %s", c.IntN(4), v4(other))
	case n < 88:
		return run("/sbin/route -n add -6 2001:2:10%d::/64 %s", c.IntN(4), v6(other))
	default:
		return run("/sbin/route -n delete 198.19.%d.0/24 %s", c.IntN(4), v4(other))
	}
}
