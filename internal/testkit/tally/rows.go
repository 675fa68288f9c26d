package tally

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/kind"
)

// Rows counts each row by its text.
type Rows map[string]int

func text[T core.Row](r T) string {
	switch r := any(&r).(type) {
	case *core.Link:
		r.Stats, r.Details = nil, nil
	case *core.Address:
		r.Stats, r.ValidFor.Value, r.PreferredFor.Value = nil, 0, 0
	case *core.Neighbor:
		var absent core.Optional[time.Duration]
		r.Used, r.Confirmed, r.Updated, r.Expires.Value = absent, absent, absent, 0
		r.Probes, r.References = core.Optional[uint32]{}, 0
	case *core.Route:
		r.Expires.Value = 0
	case *core.NextHopObject:
		r.Settings = nil
	case *core.ForwardingEntry:
		r.Updated.Value, r.Expires.Value = 0, 0
	}
	encoded, err := json.Marshal(r)
	if err != nil {
		panic(err)
	}
	return fmt.Sprintf("%T %s", r, encoded)
}

func add[T core.Row](rows Rows, list []T) {
	for _, r := range list {
		rows[text(r)]++
	}
}

// Of returns the rows of a snapshot.
func Of(s *core.Snapshot) Rows {
	rows := Rows{}
	add(rows, s.Links)
	add(rows, s.Addresses)
	add(rows, s.Neighbors)
	add(rows, s.Routes)
	add(rows, s.Rules)
	add(rows, s.NextHopObjects)
	add(rows, s.ForwardingEntries)
	add(rows, s.Stacks)
	return rows
}

// Lister is the plain listings of a host.
type Lister interface {
	Links(context.Context, core.LinkFilter) iter.Seq2[core.Link, error]
	Addresses(context.Context, core.AddressFilter) iter.Seq2[core.Address, error]
	Neighbors(context.Context, core.NeighborFilter) iter.Seq2[core.Neighbor, error]
	Routes(context.Context, core.RouteFilter) iter.Seq2[core.Route, error]
}

// Dump lists links, addresses, neighbours and routes, which is right only while the
// host is left alone.
func Dump(ctx context.Context, host Lister) (*core.Snapshot, error) {
	return DumpOf(ctx, host, kind.Default)
}

// DumpOf is Dump of the objects, without learned forwarding entries.
func DumpOf(ctx context.Context, host Lister, objects core.Objects) (*core.Snapshot, error) {
	s := &core.Snapshot{Contents: core.Contents{Objects: objects}}
	var err error
	for object, list := range map[core.Objects]func(){
		core.LinkObjects:     func() { s.Links = collect(host.Links(ctx, core.LinkFilter{}), &err) },
		core.AddressObjects:  func() { s.Addresses = collect(host.Addresses(ctx, core.AddressFilter{}), &err) },
		core.NeighborObjects: func() { s.Neighbors = collect(host.Neighbors(ctx, core.NeighborFilter{}), &err) },
		core.RouteObjects:    func() { s.Routes = collect(host.Routes(ctx, core.RouteFilter{}), &err) },
		core.RuleObjects:     func() { s.Rules = collect(host.(backend.Rules).Rules(ctx, core.RuleFilter{}), &err) },
		core.StackObjects:    func() { s.Stacks = collect(host.(backend.Stacks).Stacks(ctx), &err) },
		core.NextHopObjects: func() {
			s.NextHopObjects = collect(host.(backend.NextHopObjects).NextHopObjects(ctx, core.NextHopObjectFilter{}), &err)
		},
		core.ForwardingObjects: func() {
			filter := core.ForwardingFilter{Learned: core.Some(false)}
			s.ForwardingEntries = collect(host.(backend.ForwardingEntries).ForwardingEntries(ctx, filter), &err)
		},
	} {
		if objects&object != 0 {
			list()
		}
	}
	return s, err
}

func collect[T core.Row](rows iter.Seq2[T, error], failure *error) (list []T) {
	for r, err := range rows {
		if err != nil {
			*failure = err
			break
		}
		list = append(list, r)
	}
	return list
}

// Difference describes the first few rows in which got is not want, if any.
func Difference(want, got Rows) string {
	var lines []string
	for r, count := range want {
		if got[r] < count {
			lines = append(lines, "missing "+r)
		}
	}
	for r, count := range got {
		if want[r] < count {
			lines = append(lines, "extra   "+r)
		}
	}
	slices.SortFunc(lines, func(a, b string) int { return strings.Compare(a[8:], b[8:]) })
	if len(lines) > 10 {
		lines = append(lines[:10], fmt.Sprintf("and %d more", len(lines)-10))
	}
	return strings.Join(lines, "\n")
}

// Orphan describes a row that names a link which the snapshot lacks, if any.
func Orphan(s *core.Snapshot) string {
	names, orphan := map[int]string{0: ""}, ""
	for _, l := range s.Links {
		names[l.Index] = l.Name
	}
	check := func(index int, name string, describe func() string) {
		if known, ok := names[index]; !ok || known != name {
			orphan = describe()
		}
	}
	for _, l := range s.Links {
		check(l.Master, l.MasterName, func() string { return text(l) })
		if !l.ParentNamespaceID.Valid {
			check(l.Parent.Value, l.ParentName, func() string { return text(l) })
		}
	}
	for _, a := range s.Addresses {
		check(a.LinkIndex, a.LinkName, func() string { return text(a) })
	}
	for _, n := range s.Neighbors {
		check(n.LinkIndex, n.LinkName, func() string { return text(n) })
	}
	for _, r := range s.Routes {
		for _, hop := range append([]core.NextHop{r.NextHop}, r.Multipath...) {
			check(hop.LinkIndex, hop.LinkName, func() string { return text(r) })
		}
	}
	for _, o := range s.NextHopObjects {
		check(o.LinkIndex, o.LinkName, func() string { return text(o) })
	}
	for _, e := range s.ForwardingEntries {
		check(e.LinkIndex, e.LinkName, func() string { return text(e) })
		check(e.Master, e.MasterName, func() string { return text(e) })
	}
	return orphan
}
