package mirror

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

const (
	uplink, otherLink = volatileLinks + 1, volatileLinks + 2
	withCarrier       = core.LinkUp | core.LinkLowerUp | core.LinkRunning
)

var defaultRoute = core.Route{Destination: netip.MustParsePrefix("0.0.0.0/0"), NextHop: core.NextHop{LinkIndex: uplink}}

// expectEvents watches k while change runs, and compares what follows the first rows.
func expectEvents(t *testing.T, k *fakeKernel, options core.WatchOptions, change func(), want ...string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var got []string
		options.PollInterval = cmp.Or(options.PollInterval, time.Hour)
		startWatch(t, k, options, func(e core.Event) {
			if e.Type == core.EventPresent || e.Type == core.EventSynced {
				return
			}
			line := fmt.Sprint(e.Type, " ", e.Object())
			if r := e.Route.Row(); r != nil {
				line = fmt.Sprint(e.Type, " ", r.Destination, " ", slices.Collect(r.Hops())[0].LinkName)
			}
			if e.Inferred {
				line += " (inferred)"
			}
			got = append(got, line)
		})
		k.locked(change)
		time.Sleep(time.Minute)
		synctest.Wait()
		if !slices.Equal(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	})
}

func TestRouteThatGoesInSilenceAndReturnsIsReported(t *testing.T) {
	k := newFakeKernel(1)
	k.tables.Routes = []core.Route{defaultRoute}
	expectEvents(t, k, core.WatchOptions{Objects: core.RouteObjects}, func() {
		k.announce(backend.Notice{Action: backend.Delete, Address: new(k.tables.Addresses[0])})
		k.announce(backend.Notice{Address: new(k.tables.Addresses[0])})
		k.announce(backend.Notice{Created: true, Route: new(defaultRoute)})
	}, "removed 0.0.0.0/0 stable7 (inferred)", "added 0.0.0.0/0 stable7")
}

func TestRouteThatLostItsPlaceIsReported(t *testing.T) {
	k, spare := newFakeKernel(1), defaultRoute
	spare.LinkIndex = otherLink
	k.tables.Routes = []core.Route{defaultRoute, spare}
	expectEvents(t, k, core.WatchOptions{PollInterval: time.Second}, func() { slices.Reverse(k.tables.Routes) },
		"removed 0.0.0.0/0 stable8 (inferred)", "added 0.0.0.0/0 stable8 (inferred)")
}

func TestRoutesFollowTheirNextHopObjects(t *testing.T) {
	k := newFakeKernel(1)
	k.tables.Links[0].Flags, k.tables.Links[1].Flags = withCarrier, withCarrier
	k.tables.NextHopObjects = []core.NextHopObject{{ID: 1, LinkIndex: uplink}, {ID: 2, Group: []core.NextHopMember{{ID: 1, Weight: 1}}}}
	k.tables.Routes = nil
	expectEvents(t, k, core.WatchOptions{Objects: core.RouteObjects | core.NextHopObjects}, func() {
		k.announce(backend.Notice{Created: true, Route: &core.Route{Destination: defaultRoute.Destination, NextHop: core.NextHop{ID: 2}}})
		k.announce(backend.Notice{NextHopObject: &core.NextHopObject{ID: 1, LinkIndex: otherLink}})
		k.tables.Links[1].Flags, k.tables.NextHopObjects = core.LinkUp, nil
		k.announce(backend.Notice{Link: new(k.tables.Links[1])})
	}, "added 0.0.0.0/0 stable7", "changed nexthops", "changed 0.0.0.0/0 stable8 (inferred)",
		"removed 0.0.0.0/0 stable8 (inferred)", "removed nexthops (inferred)", "removed nexthops (inferred)")
}

func TestLearnedEntriesAreFollowedOnlyWhenAsked(t *testing.T) {
	for learned, want := range map[bool][]string{
		false: {"added forwarding_entries", "removed forwarding_entries"},
		true:  {"added forwarding_entries", "changed forwarding_entries", "changed forwarding_entries"},
	} {
		k := newFakeKernel(1)
		expectEvents(t, k, core.WatchOptions{Objects: core.ForwardingObjects, Learned: learned}, func() {
			for _, state := range []core.ForwardingState{core.ForwardingStateLearned, core.ForwardingStateStatic, core.ForwardingStateLearned} {
				k.announce(backend.Notice{ForwardingEntry: &core.ForwardingEntry{HardwareAddr: "\x02abcde", LinkIndex: uplink, Master: otherLink, State: state}})
			}
		}, want...)
	}
}

func TestRoutesThatAreNotSelectedCannotOverflowAWatch(t *testing.T) {
	k := newFakeKernel(1)
	expectEvents(t, k, core.WatchOptions{Objects: core.RouteObjects, DefaultRoutes: true, Backlog: 4}, func() {
		for _, r := range k.tables.Routes {
			k.announce(backend.Notice{Action: backend.Delete, Route: &r})
		}
		k.announce(backend.Notice{Created: true, Route: new(defaultRoute)})
	}, "added 0.0.0.0/0 stable7")
}

func TestChangesOnlyLosesNothingWhileItStarts(t *testing.T) {
	k := newFakeKernel(1)
	k.betweenPages = 2
	witness, _ := k.Subscribe(t.Context(), 0, 0)
	var got, want []netip.Prefix
	for event, err := range Watch(t.Context(), k, core.WatchOptions{Objects: core.RouteObjects, ChangesOnly: true}) {
		if err != nil {
			t.Fatal(err)
		}
		if event.Type == core.EventSynced {
			break
		}
		got = append(got, event.Route.Row().Destination)
	}
	for _, n := range witness.(*fakeQueue).notices {
		if n.Route != nil {
			want = append(want, n.Route.Destination)
		}
	}
	if len(want) == 0 {
		t.Fatal("got no change of a route to test with")
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
