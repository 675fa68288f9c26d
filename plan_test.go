package ifkit_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/ifkittest"
)

// router is what the tests of plans start from. Its eth0 is physical.
const router = `{
"links": [
	{"name": "eth0", "flags": ["up"], "alias": "uplink", "alt_names": ["wan"]},
	{"name": "v10", "kind": "vlan", "parent": "eth0", "flags": ["up"], "details": {"kind": [{"name": "id", "number": 10}]}},
	{"name": "br0", "kind": "bridge", "flags": ["up"]},
	{"name": "p0", "kind": "veth", "parent": "p1", "master": "br0", "flags": ["up"], "details": {"port": [{"name": "hairpin", "number": 1}]}}],
"addresses": [
	{"link": "eth0", "prefix": "192.0.2.1/24"}, {"link": "eth0", "prefix": "2001:db8::1/64"},
	{"link": "eth0", "prefix": "198.51.100.7/24", "valid_for": 600}, {"link": "v10", "prefix": "10.10.0.1/24"}],
"nexthops": [{"id": 1, "link": "eth0", "gateway": "192.0.2.9"}],
"routes": [
	{"destination": "0.0.0.0/0", "gateway": "192.0.2.254"}, {"destination": "10.11.0.0/16", "gateway": "10.10.0.2"},
	{"destination": "10.12.0.0/16", "nexthop_id": 1, "protocol": "bgp"}, {"destination": "10.13.0.0/16", "type": "blackhole"},
	{"destination": "10.14.0.0/16", "link": "br0"}],
"rules": [{"priority": 100, "source": "10.10.0.0/24", "table": 52}]}`

type planned struct {
	*testing.T
	machine *ifkittest.Machine
	host    *ifkit.Host
}

func newRouter(t *testing.T) planned {
	machine, err := ifkittest.FromSnapshot(&core.Snapshot{Links: []core.Link{
		{Index: 2, Name: "eth0", Type: core.LinkTypeEthernet, MTU: 1500, HardwareAddr: "\x02\x00\x00\x00\x00\x01", Flags: core.LinkBroadcast | core.LinkMulticast},
	}})
	if err != nil {
		t.Fatal(err)
	}
	host, err := machine.Open()
	if err != nil {
		t.Fatal(err)
	}
	r := planned{t, machine, host}
	r.apply(r.plan(router, ifkit.PlanOptions{}))
	return r
}

func (r planned) plan(file string, options ifkit.PlanOptions) *ifkit.Plan {
	r.Helper()
	plan, err := r.host.PlanFile(r.Context(), strings.NewReader(file), options)
	if err != nil {
		r.Fatal(err)
	}
	return plan
}

func (r planned) apply(plan *ifkit.Plan) {
	r.Helper()
	if err := plan.Apply(r.Context()); err != nil {
		r.Fatal(err)
	}
}

func (r planned) snapshot() *core.Snapshot {
	r.Helper()
	s, err := r.host.Snapshot(r.Context(), core.SnapshotOptions{Objects: core.AllObjects, With: core.WithDetails | core.WithBridgeVLANs})
	if err != nil {
		r.Fatal(err)
	}
	return s
}

func brief(e *core.Event) string {
	mark := map[core.EventType]string{core.EventAdded: "+", core.EventChanged: "~", core.EventRemoved: "-"}[e.Type]
	switch e.Object() {
	case core.LinkObjects:
		return mark + e.Link.Row().Name
	case core.AddressObjects:
		return fmt.Sprint(mark, e.Address.Row().Prefix)
	case core.RouteObjects:
		return fmt.Sprint(mark, "to ", e.Route.Row().Destination)
	}
	return mark + e.Object().String()
}

// briefSteps marks a step that is not reversible with "!".
func briefSteps(plan *ifkit.Plan) string {
	var words []string
	for _, step := range plan.Steps {
		word := brief(&step.Event)
		if step.Loses != "" {
			word += "!"
		}
		words = append(words, word)
	}
	return strings.Join(words, ", ")
}

func (r planned) wantUnchangedSince(before *core.Snapshot) {
	r.Helper()
	for _, event := range core.Diff(before, r.snapshot()) {
		r.Errorf("got %s, want no difference", brief(&event))
	}
}

var (
	prune      = ifkit.PlanOptions{Prune: true}
	planTrials = []struct {
		name, file    string
		options       ifkit.PlanOptions
		steps, warned string
	}{
		{name: "the same", file: router},
		{name: "absent is left alone", file: `{"links": [{"name": "eth0"}], "routes": [{"destination": "0.0.0.0/0"}]}`},
		{name: "null clears", file: `{"links": [{"name": "eth0", "alias": null}, {"name": "p0", "master": null}]}`, steps: "~p0, ~eth0"},
		{name: "a gateway on another link", file: `{"routes": [{"destination": "0.0.0.0/0", "gateway": "10.10.0.2"}]}`, steps: "~to 0.0.0.0/0"},
		{name: "from a link to an object", file: `{"routes": [{"destination": "10.14.0.0/16", "nexthop_id": 1}]}`, steps: "~to 10.14.0.0/16"},
		{name: "a name moves", file: `{"links": [{"name": "br0", "alt_names": ["wan"]}, {"name": "eth0", "alt_names": []}]}`, steps: "~eth0, ~br0"},
		{
			name: "a route to a new address's network", steps: "+10.15.0.1/16, +to 10.15.0.0/16", warned: "that a daemon or the kernel keeps",
			file: `{"addresses": [{"link": "br0", "prefix": "10.15.0.1/16"}], "routes": [{"destination": "10.15.0.0/16", "gateway": "10.10.0.2"}]}`,
		},
		{name: "a broadcast address", file: `{"links": [{"name": "eth0", "broadcast_mac": "02:00:00:00:00:09"}]}`, warned: "cannot set broadcast_mac"},
		{name: "no removal without prune", file: `{"addresses": [{"link": "eth0", "prefix": "192.0.2.2/24"}]}`, steps: "+192.0.2.2/24"},
		{
			name: "prune keeps to the named links, the file's kinds and static rows", options: prune,
			file: `{"addresses": [{"link": "eth0", "prefix": "192.0.2.2/24"}]}`, steps: "-192.0.2.1/24, +192.0.2.2/24, -2001:db8::1/64",
		},
		{
			name: "managed rows when asked", options: ifkit.PlanOptions{Prune: true, Managed: true, Links: []string{"eth*"}},
			file: `{"routes": []}`, steps: "-to 0.0.0.0/0, -to 10.12.0.0/16",
		},
		{name: "a parent is not named", file: `{"links": [{"name": "v10", "parent": "eth0"}], "addresses": []}`, options: prune, steps: "-10.10.0.1/24", warned: "cannot be put back"},
		{name: "no rules unless asked", file: `{"rules": []}`, options: prune},
		{name: "rules when asked", file: `{"rules": []}`, options: ifkit.PlanOptions{Prune: true, PruneRules: true}, steps: "-rules"},
		{name: "an object in use", file: `{"links": [{"name": "eth0"}], "nexthops": []}`, options: prune, warned: "a row that stays refers to it"},
		{name: "never a physical link", file: `{"links": []}`, options: ifkit.PlanOptions{Prune: true, Links: []string{"eth0"}}},
		{name: "not a veth whose peer stays", file: `{"links": []}`, options: ifkit.PlanOptions{Prune: true, Links: []string{"p1"}}, warned: `"p0" would go with it`},
		{
			name: "deletion comes last", options: ifkit.PlanOptions{Prune: true, Links: []string{"v10"}},
			file: `{"links": [{"name": "br1", "kind": "bridge"}]}`, steps: "+br1, -v10!", warned: "the kernel drops 1",
		},
		{
			name: "unless it is in the way", options: ifkit.PlanOptions{Prune: true, Links: []string{"v10"}}, steps: "-v10!, +lan", warned: "the kernel drops 1",
			file: `{"links": [{"name": "lan", "kind": "vlan", "parent": "eth0", "details": {"kind": [{"name": "id", "number": 10}]}}]}`,
		},
		{name: "anew", file: `{"links": [{"name": "v10", "details": {"kind": [{"name": "id", "number": 11}]}}]}`, options: prune, steps: "~v10!"},
		{name: "down", file: `{"links": [{"name": "eth0", "flags": []}]}`, steps: "~eth0", warned: "routes: the kernel drops 3"},
		{name: "a lower MTU", file: `{"links": [{"name": "eth0", "mtu": 1400}], "stacks": [{"family": "ipv4", "forwarding": true}]}`, steps: "~stacks, ~eth0"},
	}
)

func TestPlanSteps(t *testing.T) {
	for _, c := range planTrials {
		t.Run(c.name, func(t *testing.T) {
			r := newRouter(t)
			before, plan := r.snapshot(), r.plan(c.file, c.options)
			r.wantUnchangedSince(before)
			if got := briefSteps(plan); got != c.steps {
				t.Errorf("got %q, want %q", got, c.steps)
			}
			r.apply(plan)
			if got := strings.Join(plan.Warnings, "\n"); !strings.Contains(got, c.warned) || c.warned == "" && got != "" {
				t.Errorf("warnings: got %q, want %q", got, c.warned)
			}
			if got := briefSteps(r.plan(c.file, c.options)); got != "" {
				t.Errorf("a second plan: got %q, want no step", got)
			}
			err := plan.Reverse(t.Context())
			if _, got := errors.AsType[*ifkit.UndoError](err); got != strings.Contains(c.steps, "!") {
				t.Errorf("Reverse: got %v, want an error only after a deletion", err)
			}
			if err == nil {
				r.wantUnchangedSince(before)
			} else if back, err := r.host.Plan(t.Context(), before, prune); err != nil || len(back.Steps) > 0 {
				t.Errorf("after Reverse: got %+v and %v, want all that the model holds back", back, err)
			}
		})
	}
}

func TestPlanKeepsTheRowsThatTheKernelWouldDrop(t *testing.T) {
	r := newRouter(t)
	r.apply(r.plan(`{"links": [{"name": "v10", "details": {"kind": [{"name": "id", "number": 11}]}}]}`, prune))
	r.apply(r.plan(`{"addresses": [{"link": "v10", "prefix": "10.10.0.5/24"}]}`, prune))
	want := `{"links": [{"name": "v10", "flags": ["up"]}], "routes": [{"destination": "10.11.0.0/16", "gateway": "10.10.0.2"}]}`
	if got := briefSteps(r.plan(want, ifkit.PlanOptions{})); got != "" {
		t.Errorf("got %q to do, want nothing", got)
	}
}

func TestPlanPutsADroppedRouteBackBeforeItsRival(t *testing.T) {
	r := newRouter(t)
	spare := core.PutRoute{Mode: core.Append, Route: core.Route{Destination: netip.MustParsePrefix("10.11.0.0/16"), Type: core.RouteBlackhole}}
	if err := r.host.Apply(t.Context(), spare); err != nil {
		t.Fatal(err)
	}
	before, plan := r.snapshot(), r.plan(`{"links": [{"name": "v10", "flags": []}]}`, ifkit.PlanOptions{})
	r.apply(plan)
	if err := plan.Reverse(t.Context()); err != nil {
		t.Fatal(err)
	}
	r.wantUnchangedSince(before)
}

func TestPlanOfASnapshotKeepsToTheNamedLinks(t *testing.T) {
	r := newRouter(t)
	good := r.snapshot()
	r.apply(r.plan(`{"links": [{"name": "br1", "kind": "bridge"}, {"name": "eth0", "alias": "x"}], "addresses": [{"link": "v10", "prefix": "10.20.0.1/24"}],
		"rules": [{"priority": 5, "family": "ipv6", "table": 1}]}`, ifkit.PlanOptions{}))
	for _, c := range []struct {
		options ifkit.PlanOptions
		want    string
	}{
		{ifkit.PlanOptions{}, "~eth0"},
		{ifkit.PlanOptions{Prune: true, Links: []string{"v1?"}}, "-10.20.0.1/24"},
		{prune, "~eth0, -10.20.0.1/24, -rules, -br1!"},
	} {
		plan, err := r.host.Plan(t.Context(), good, c.options)
		if err != nil {
			t.Fatal(err)
		}
		if got := briefSteps(plan); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.options, got, c.want)
		}
	}
}

const twoChanges = `{"links": [{"name": "br1", "kind": "bridge"}], "routes": [{"destination": "0.0.0.0/0", "gateway": "192.0.2.253"}]}`

func TestPlanNamesTheDefaultRulesThatDiffer(t *testing.T) {
	r := newRouter(t)
	moved := r.snapshot()
	local := slices.IndexFunc(moved.Rules, func(rule core.Rule) bool { return rule.Family == core.IPv4 && rule.Priority.Value == 0 })
	moved.Rules[local].Priority.Value = 2000
	plan, err := r.host.Plan(t.Context(), moved, prune)
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Join(plan.Warnings, "\n")
	if len(plan.Steps) > 0 || !strings.Contains(got, "ipv4 rule 2000 is not added") || !strings.Contains(got, "ipv4 rule 0 is not removed") {
		t.Errorf("got %q and %q, want no step and a warning of both rules", briefSteps(plan), got)
	}
}

func TestPlanUndoesWhenItsContextEnds(t *testing.T) {
	r := newRouter(t)
	before := r.snapshot()
	ctx, cancel := context.WithCancel(t.Context())
	r.machine.Intercept(func(core.Change) error {
		cancel()
		return nil
	})
	if err := r.plan(twoChanges, ifkit.PlanOptions{}).Apply(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
	r.wantUnchangedSince(before)
}

func TestPlanSaysWhatItCannotUndo(t *testing.T) {
	r := newRouter(t)
	r.machine.Intercept(func(change core.Change) error {
		if _, makes := change.(core.AddLink); makes {
			return nil
		}
		return fs.ErrPermission
	})
	err := r.plan(twoChanges, ifkit.PlanOptions{}).Apply(t.Context())
	undo, _ := errors.AsType[*ifkit.UndoError](err)
	if want := []string{`cannot remove link "br1": permission denied`}; undo == nil || !slices.Equal(undo.Left, want) {
		t.Errorf("got %v, want %q left", err, want)
	}
}

func TestPlanLeavesTheWorkOfOthers(t *testing.T) {
	r := newRouter(t)
	const others = `{"links": [{"name": "theirs", "kind": "bridge"}], "routes": [{"destination": "10.99.0.0/16", "gateway": "192.0.2.5"}]}`
	plan, stale := r.plan(twoChanges, ifkit.PlanOptions{}), r.plan(twoChanges, ifkit.PlanOptions{})
	r.apply(plan)
	if err := stale.Apply(t.Context()); err == nil {
		t.Error("a plan for the host as it was: got no error, want one")
	}
	r.apply(r.plan(others, ifkit.PlanOptions{}))
	if err := plan.Reverse(t.Context()); err != nil {
		t.Fatal(err)
	}
	if got := briefSteps(r.plan(others, ifkit.PlanOptions{})); got != "" {
		t.Errorf("got %q to do again, want nothing", got)
	}
}
