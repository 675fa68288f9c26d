package native

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
)

// query is every reading of the word to find, as a link may be named like an address.
type query struct {
	names   []string
	addrs   []netip.Addr
	zone    string
	network netip.Prefix
	mac     core.HardwareAddr
}

func parseQuery(word string) *query {
	const shortestMAC = 6
	q := &query{names: []string{word, escape.Decode(word)}}
	if addr, err := netip.ParseAddr(word); err == nil {
		q.addrs, q.zone = []netip.Addr{addr.WithZone("")}, escape.Decode(addr.Zone())
	} else if prefix, err := netip.ParsePrefix(word); err == nil {
		// With host bits it is an address, as pasted from a listing.
		q.addrs = []netip.Addr{prefix.Addr()}
		if prefix == prefix.Masked() && !prefix.IsSingleIP() {
			q.network = prefix
		}
	}
	if mac, err := core.ParseHardwareAddr(word); err == nil && len(mac) >= shortestMAC {
		q.mac = mac
	}
	return q
}

// isOnlyName reports whether the word is neither an address nor a MAC.
func (q *query) isOnlyName() bool { return len(q.addrs) == 0 && q.mac == "" }

func (q *query) isName(name string) bool { return slices.Contains(q.names, name) }

func (q *query) isLink(l *core.Link) bool {
	return q.isName(l.Name) || slices.ContainsFunc(l.AltNames, q.isName) || strings.EqualFold(l.Alias, q.names[1]) ||
		q.mac != "" && (l.HardwareAddr == q.mac || l.PermanentAddr == q.mac)
}

// zoneAmong returns the index of the zone's link, or 0. A name wins over an index.
func (q *query) zoneAmong(links []*core.Link) (index int) {
	for _, link := range links {
		if link.Name == q.zone || slices.Contains(link.AltNames, q.zone) {
			return link.Index
		}
		if strconv.Itoa(link.Index) == q.zone {
			index = link.Index
		}
	}
	return index
}
