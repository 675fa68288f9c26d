// Package replica rebuilds a host's state from a watch, to test the watch. It
// shares no logic with it: a row is just its JSON, less counters and timers.
package replica

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ifkit/ifkit/core"
)

// Rows counts each row by its text.
type Rows map[string]int

type row interface {
	core.Link | core.Address | core.Neighbor | core.Route
}

func text[T row](r T) string {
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
	}
	encoded, err := json.Marshal(r)
	if err != nil {
		panic(err)
	}
	return fmt.Sprintf("%T %s", r, encoded)
}

func add[T row](rows Rows, list []T) {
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
	return rows
}

// Lister is the plain listings of a host.
type Lister interface {
	Links(context.Context, core.LinkFilter) iter.Seq2[core.Link, error]
	Addresses(context.Context, core.AddressFilter) iter.Seq2[core.Address, error]
	Neighbors(context.Context, core.NeighborFilter) iter.Seq2[core.Neighbor, error]
	Routes(context.Context, core.RouteFilter) iter.Seq2[core.Route, error]
}

// Dump lists every table, which is right only while the host is left alone.
func Dump(ctx context.Context, host Lister) (*core.Snapshot, error) {
	var s core.Snapshot
	var err error
	s.Links = collect(host.Links(ctx, core.LinkFilter{}), &err)
	s.Addresses = collect(host.Addresses(ctx, core.AddressFilter{}), &err)
	s.Neighbors = collect(host.Neighbors(ctx, core.NeighborFilter{}), &err)
	s.Routes = collect(host.Routes(ctx, core.RouteFilter{}), &err)
	return &s, err
}

func collect[T row](rows iter.Seq2[T, error], failure *error) (list []T) {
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
	return orphan
}

// Replica is the sum of some events. It is safe for concurrent use.
type Replica struct {
	mu     sync.Mutex
	rows   Rows
	counts [core.EventOverflow + 1]int
	synced bool
}

// New returns a replica that starts with the rows.
func New(rows Rows) *Replica { return &Replica{rows: rows} }

// Apply fails if the event's old row is not one that the replica has.
func (r *Replica) Apply(e core.Event) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.counts[e.Type]++
	switch e.Object() {
	case core.LinkObjects:
		return apply(r.rows, e.Type, e.Link)
	case core.AddressObjects:
		return apply(r.rows, e.Type, e.Address)
	case core.NeighborObjects:
		return apply(r.rows, e.Type, e.Neighbor)
	case core.RouteObjects:
		return apply(r.rows, e.Type, e.Route)
	}
	if r.synced == (e.Type == core.EventSynced) {
		return fmt.Errorf("marker %v is out of turn", e.Type)
	}
	r.synced = !r.synced
	return nil
}

func apply[T row](rows Rows, kind core.EventType, d core.Delta[T]) error {
	if (d.Old != nil) != (kind == core.EventChanged || kind == core.EventRemoved) || (d.New == nil) != (kind == core.EventRemoved) {
		return fmt.Errorf("event %v has old %v and new %v", kind, d.Old, d.New)
	}
	if d.Old != nil {
		old := text(*d.Old)
		if rows[old] == 0 {
			return fmt.Errorf("%v a row that was never reported: %s", kind, old)
		}
		if rows[old]--; rows[old] == 0 {
			delete(rows, old)
		}
	}
	if d.New != nil {
		rows[text(*d.New)]++
	}
	return nil
}

// Count returns how many events of the type there have been.
func (r *Replica) Count(kind core.EventType) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.counts[kind]
}

// Rows returns a copy of the state.
func (r *Replica) Rows() Rows {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.rows)
}

// Await waits until the replica equals a fresh dump of the host.
func (r *Replica) Await(ctx context.Context, host Lister, patience time.Duration) error {
	for deadline, pause := time.Now().Add(patience), time.Millisecond; ; pause = min(2*pause, time.Second) {
		dump, err := Dump(ctx, host)
		if err == nil {
			difference := Difference(Of(dump), r.Rows())
			if difference == "" {
				return nil
			}
			err = fmt.Errorf("the watch's state is not the host's:\n%s", difference)
		}
		if time.Now().After(deadline) || ctx.Err() != nil {
			return err
		}
		time.Sleep(pause)
	}
}
