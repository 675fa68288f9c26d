package iproute2

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// silentTool stands for a system's ip that the test never lets run.
type silentTool struct{}

func (silentTool) Output(context.Context, ...string) ([]byte, error) { return nil, io.EOF }

// detailsCase is one link of a snapshot, under "ip -d".
type detailsCase struct {
	link     core.Link
	release  profile.Profile
	revision int
	hasTool  bool
}

func linkOfKind(kind string, settings ...core.Setting) core.Link {
	return core.Link{Index: 9, Name: "x", Kind: kind, Details: &core.LinkDetails{Device: core.Settings{{Name: "promiscuity"}}, Kind: settings}}
}

func linkOmitting(kind, omitted string, settings ...core.Setting) core.Link {
	link := linkOfKind(kind, settings...)
	link.Details.Omitted = omitted
	return link
}

func faithfulTo(version profile.Version) profile.Profile {
	return profile.Profile{Version: version, Faithful: true}
}

// run returns the last line of the row, and what was not shown.
func (c detailsCase) run(t *testing.T) (line string, omitted []string) {
	t.Helper()
	var stdout strings.Builder
	stored := &core.Snapshot{System: core.Linux, Links: []core.Link{c.link}}
	stored.Contents = core.Contents{Objects: core.LinkObjects, With: core.WithDetails, Revision: c.revision}
	env := cli.NewEnv(strings.NewReader(""), &stdout, io.Discard)
	env.Options, env.IPRoute2 = []ifkit.Option{ifkit.FromSnapshot(stored)}, c.release
	if c.hasTool {
		env.StandInFor(silentTool{})
	}
	err := Run(t.Context(), env, []string{"-d", "link"})
	if env.Abandoned() {
		return "", env.Omitted()
	}
	if err != nil {
		t.Fatal(err)
	}
	env.Release()
	if err := env.Out.Flush(); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(stdout.String(), "\n")
	return strings.TrimSpace(lines[len(lines)-2]), env.Omitted()
}

// No kernel of the tests has these. The wanted text is what "ip -d monitor file"
// printed for messages with the same values.
func TestDetailsThatNoRecordingHas(t *testing.T) {
	querier := linkOfKind("bridge",
		core.Setting{Name: "ipv4_querier", Text: "192.0.2.1"}, core.Setting{Name: "ipv4_querier_index", Number: 3},
		core.Setting{Name: "ipv4_querier_timer", Number: 25499},
		core.Setting{Name: "ipv6_querier", Text: "fe80::1"}, core.Setting{Name: "ipv6_querier_timer", Number: 999})
	bondPort := core.Link{Index: 9, Name: "x", MasterKind: "bond", Details: &core.LinkDetails{Port: core.Settings{
		{Name: "priority", Number: 1<<32 - 1}, {Name: "actor_port_priority", Number: 255},
		{Name: "actor_churn", Text: "no_churn"}, {Name: "partner_churn", Text: "monitor"},
	}}}
	port := core.Setting{Name: "remote_port", Number: 6635}
	for _, c := range []struct {
		link    core.Link
		version profile.Version
		want    string
	}{
		{querier, 515, "bridge"},
		{querier, 701, "bridge mcast_querier_ipv4_addr 192.0.2.1 mcast_querier_ipv4_port 3 mcast_querier_ipv4_other_timer 25.5us " +
			"mcast_querier_ipv6_addr fe80::1 mcast_querier_ipv6_other_timer 999ns"},
		{bondPort, 515, "bond_slave"},
		{bondPort, 701, "bond_slave prio -1 churn_actor_state NO_CHURN churn_partner_state MONITOR actor_port_prio 255"},
		{
			linkOfKind("bond", core.Setting{Name: "lacp_rate", Text: "fast"}, core.Setting{Name: "coupled_control", Number: 1},
				core.Setting{Name: "broadcast_neighbor"}, core.Setting{Name: "aggregator_select", Text: "stable"}),
			701, "bond lacp_rate fast coupled_control on broadcast_neighbor off ad_select stable",
		},
		{
			linkOfKind("bareudp", port, core.Setting{Name: "ether_type", Number: 0x8847},
				core.Setting{Name: "source_port_min", Number: 1000}, core.Setting{Name: "multi_protocol", Number: 1}),
			515, "bareudp dstport 6635 ethertype mpls_uc srcportmin 1000 multiproto",
		},
		{linkOfKind("bareudp", port, core.Setting{Name: "ether_type", Number: 0x1234}), 701, "bareudp dstport 6635 ethertype [4660] nomultiproto"},
		{
			linkOfKind("macvlan", core.Setting{Name: "mode", Text: "bridge"}, core.Setting{Name: "broadcast_cutoff", Number: 1<<32 - 1}),
			701, "macvlan mode bridge bclim -1",
		},
		{
			linkOfKind("ip6tnl", core.Setting{Name: "ttl", Number: 1}, core.Setting{Name: "mobile_ipv6", Number: 1}),
			701, "ip6tnl remote any local any hoplimit 1 mip6",
		},
	} {
		got, _ := detailsCase{link: c.link, release: faithfulTo(c.version), revision: setting.Revision}.run(t)
		if got != c.want {
			t.Errorf("release %d:\n got %q\nwant %q", c.version, got, c.want)
		}
	}
}

func TestWhatWasNotReadIsNotPrintedAsAbsent(t *testing.T) {
	own, now, table := profile.OwnIPRoute2, setting.Revision, core.Setting{Name: "table", Number: 7}
	for name, c := range map[string]struct {
		detailsCase
		// want is the first thing that is not shown.
		want string
	}{
		"a tunnel of an old snapshot": {detailsCase{linkOmitting("sit", "sit settings"), own, 0, false}, "the settings of sit links"},
		"its GRE":                     {detailsCase{linkOmitting("gre", "gre settings"), own, 0, false}, "the settings of gre links"},
		"its ppp":                     {detailsCase{linkOmitting("ppp", "ppp settings"), own, 0, false}, ""},
		"its netkit, in 6.1":          {detailsCase{linkOmitting("netkit", "netkit settings"), own, 0, false}, ""},
		"its VRF":                     {detailsCase{linkOfKind("vrf", table), own, 0, false}, ""},
		"its VRF, in 6.15": {
			detailsCase{linkOfKind("vrf", table), faithfulTo(615), 0, false}, "the setting gso_ipv4_max_size, which is newer than the snapshot",
		},
		"an unknown kind":              {detailsCase{linkOmitting("can", "can settings"), own, now, false}, "the settings of can links"},
		"a newer attribute":            {detailsCase{linkOmitting("vrf", "some vrf settings", table), own, now, false}, ""},
		"the same, with no system ip":  {detailsCase{linkOmitting("vrf", "some vrf settings", table), faithfulTo(615), now, false}, ""},
		"the same, with a system ip":   {detailsCase{linkOmitting("vrf", "some vrf settings", table), faithfulTo(615), now, true}, "some vrf settings"},
		"a newer value":                {detailsCase{linkOfKind("bond", core.Setting{Name: "mode", Number: 9}), own, now, false}, ""},
		"the value, with a system ip":  {detailsCase{linkOfKind("bond", core.Setting{Name: "mode", Number: 9}), faithfulTo(615), now, true}, "a new value of the setting mode"},
		"a known link, with system ip": {detailsCase{linkOfKind("vrf", table), faithfulTo(615), now, true}, ""},
	} {
		_, omitted := c.run(t)
		if got := append(slices.Clip(omitted), "")[0]; got != c.want {
			t.Errorf("%s: got %q not shown, want %q", name, got, c.want)
		}
	}
}

func TestLinkWordsFollowTheRelease(t *testing.T) {
	for _, c := range []struct {
		line    string
		version profile.Version
		// want is nil for a line that is left to ip.
		want core.Change
	}{
		{"link add x type netkit", 607, nil},
		{"link add x type netkit blackhole peer scrub none forward name y", 615, core.AddLink{
			Name: "x", Kind: "netkit", Peer: &core.AddLink{Name: "y"},
			Settings: core.Settings{{Name: "policy", Text: "blackhole"}, {Name: "peer_scrub", Text: "none"}, {Name: "peer_policy", Text: "forward"}},
		}},
		{"link add x type xfrm external", 600, nil},
		{"link add x type xfrm external", 601, core.AddLink{Name: "x", Kind: "xfrm", Settings: core.Settings{{Name: "external", Number: 1}}}},
		{"link add x type bareudp dstport 6635 ethertype mpls_uc multiproto", 515, core.AddLink{Name: "x", Kind: "bareudp", Settings: core.Settings{
			{Name: "remote_port", Number: 6635}, {Name: "ether_type", Number: 0x8847}, {Name: "multi_protocol", Number: 1},
		}}},
		{"link add x type ip6tnl", 601, core.AddLink{Name: "x", Kind: "ip6tnl"}},
		{"link add x type gre external key 1", 601, nil},
		{"link add x type gre rem 192.0.2.1", 601, nil},
		{"link set eth0 netns 1", 611, core.SetLink{Index: 2, NamespacePID: 1}},
		{"link set gso_ipv4_max_size 9 dev eth0", 603, nil},
	} {
		env, host := testEnv(testSnapshot(), "", io.Discard)
		env.IPRoute2 = faithfulTo(c.version)
		err := Run(t.Context(), env, strings.Fields(c.line))
		if got, want := isNotNative(err), c.want == nil; got != want {
			t.Errorf("%s, in %d: got error %v, want it left to ip: %v", c.line, c.version, err, want)
		}
		var want [][]core.Change
		if c.want != nil {
			want = [][]core.Change{{c.want}}
		}
		if diff := cmp.Diff(want, host.applied); diff != "" {
			t.Errorf("%s, in %d (-want +got):\n%s", c.line, c.version, diff)
		}
	}
}
