// Package health finds the faults that a host's own tables show. It sends no packet.
package health

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/core"
)

// Severity is how bad a problem is. Its values are a monitoring plugin's exit statuses.
type Severity uint8

// The severities.
const (
	OK Severity = iota
	Warning
	Critical
)

func (s Severity) String() string { return [...]string{"ok", "warning", "critical"}[s] }

// MarshalText writes what String returns.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// The checks.
const (
	checkNeighborTable = "neighbor_table"
	checkDuplicate     = "duplicate_address"
	checkDAD           = "dad_failed"
	checkGateway       = "unreachable_gateway"
)

// Problem is one fault. Its texts hold names as raw bytes.
type Problem struct {
	Check    string      `json:"check"`
	Severity Severity    `json:"severity"`
	Family   core.Family `json:"family"`
	Addr     netip.Addr  `json:"address,omitzero"`
	Link     string      `json:"link,omitzero"`
	Message  string      `json:"message"`
	Remedy   string      `json:"remedy"`
}

// Table is a neighbour table's figures.
type Table struct {
	core.NeighborTable
	// Learned is Entries, less those that are known not to count against Limit.
	Learned int `json:"learned"`
}

// Report is the result of all checks.
type Report struct {
	Status    Severity  `json:"status"`
	Problems  []Problem `json:"problems"`
	Tables    []Table   `json:"neighbor_tables"`
	Addresses int       `json:"addresses_checked"`
	Gateways  int       `json:"gateways_checked"`
}

// Host is what the checks look at.
type Host struct {
	System    core.System
	Links     []*core.Link
	Addresses []*core.Address
	Neighbors []*core.Neighbor
	Gateways  Gateways
	Tables    []Table
}

// Limits says at what percentage of its limit a neighbour table is a problem.
type Limits struct{ Warning, Critical uint }

// Check lists the worst problems first.
func Check(h *Host, limits Limits) *Report {
	links := make(map[int]*core.Link, len(h.Links))
	for _, link := range h.Links {
		links[link.Index] = link
	}
	neighbors := make(map[onLink]*core.Neighbor, len(h.Neighbors))
	for _, n := range h.Neighbors {
		if n.Flags&(core.NeighborProxy|core.NeighborOwn) == 0 {
			neighbors[onLink{n.Addr, n.LinkIndex}] = n
		}
	}
	r := &Report{Tables: h.Tables, Addresses: len(h.Addresses), Gateways: len(h.Gateways.uses)}
	r.Problems = slices.Concat(limits.fullTables(h.Tables), h.failedDetections(), h.repeatedAddresses(links),
		h.claimedAddresses(neighbors), h.Gateways.unreachable(links, neighbors))
	slices.SortFunc(r.Problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.Check, b.Check), cmp.Compare(a.Family, b.Family),
			a.Addr.Compare(b.Addr), table.Natural(a.Link, b.Link), cmp.Compare(a.Message, b.Message))
	})
	if r.Problems = slices.Compact(r.Problems); len(r.Problems) > 0 {
		r.Status = r.Problems[0].Severity
	}
	return r
}

type onLink struct {
	addr netip.Addr
	link int
}

func problemAt(check string, severity Severity, addr netip.Addr, link, message, remedy string) Problem {
	return Problem{check, severity, core.FamilyOf(addr), addr, link, message, remedy}
}
