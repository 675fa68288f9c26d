package nettools

import (
	"context"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

type silentTool struct{}

func (silentTool) Output(context.Context, ...string) ([]byte, error) { return nil, nil }

func TestWhatALinkHandsOver(t *testing.T) {
	for line, want := range map[string]bool{
		"arp -an": false, "route -n": false, "netstat -i": false, "ifconfig -s": false,
		"route -6n": true, "netstat -46rn": true, "arp -z": true, "arp -s 10.0.0.9": true, "arp -f -": true, "ifconfig nope": true,
		"ifconfig gif0": true, // of the SLIP type, below
	} {
		stored := freeBSDHost()
		stored.Links[1].Type = 256
		env, _ := testEnv(stored, "", io.Discard)
		env.Getenv = func(string) string { return "" }
		env.StandInFor(silentTool{})
		words := strings.Fields(line)
		tools := map[string]cli.Command{"arp": ARP, "route": Route, "netstat": Netstat, "ifconfig": Ifconfig}
		if got := env.WantsHandOver(tools[words[0]](t.Context(), env, words[1:])); got != want {
			t.Errorf("%s: got hand-over %v, want %v", line, got, want)
		}
	}
}

func TestWhichLocalesAreTranslated(t *testing.T) {
	catalogs := t.TempDir()
	for _, language := range []string{"de", "pt_BR"} {
		if err := os.MkdirAll(filepath.Join(catalogs, language, "LC_MESSAGES/net-tools.mo"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		variables map[string]string
		want      bool
	}{
		{nil, false},
		{map[string]string{"LANG": "de_AT.UTF-8@euro"}, true},
		{map[string]string{"LC_MESSAGES": "pt_BR.UTF-8"}, true},
		{map[string]string{"LANG": "pt_PT"}, false},
		{map[string]string{"LANG": "de_DE", "LC_ALL": "C", "LANGUAGE": "de"}, false},
		{map[string]string{"LANG": "en_US", "LANGUAGE": "sv:de"}, true},
	} {
		if got := isTranslated(func(name string) string { return c.variables[name] }, catalogs); got != c.want {
			t.Errorf("%v: got %v, want %v", c.variables, got, c.want)
		}
	}
}

func TestWhichNameSourcesAreOthers(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "passwd: sss\nhosts:\tfiles [NOTFOUND=continue] dns # mdns\n": false, "#hosts: nis\n": false, "hosts: files myhostname dns": true,
	} {
		if got := hasOtherNameSources(text); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestIPv6RoutesWithoutIPv6(t *testing.T) {
	stored := &core.Snapshot{System: core.Linux, MainTable: mainTable, Stacks: []core.Stack{{Family: core.IPv4}}}
	stored.Contents.Objects = core.LinkObjects | core.RouteObjects | core.StackObjects
	var out strings.Builder
	env, _ := testEnv(stored, "", &out)
	if err := run(t, env, "route -6n"); err == nil {
		t.Error("got success, want status 1")
	}
	if got, want := out.String(), "INET6 (IPv6) not configured in this system.\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFlagsOfTunnelPrefixes(t *testing.T) {
	stored := &core.Snapshot{System: core.Linux, MainTable: mainTable, Links: []core.Link{
		{Index: 2, Name: "any", Kind: "sit"}, {Index: 3, Name: "ptp", Kind: "sit", Flags: core.LinkPointToPoint}, {Index: 4, Name: "eth"},
	}}
	for _, link := range stored.Links {
		for _, destination := range []string{"::/96", "2001:db8::/64", "ff00::/8"} {
			stored.Routes = append(stored.Routes, core.Route{
				Destination: netip.MustParsePrefix(destination), Table: mainTable, Type: core.RouteUnicast,
				Protocol: core.ProtocolKernel, NextHop: core.NextHop{LinkIndex: link.Index},
			})
		}
	}
	var out strings.Builder
	env, _ := testEnv(stored, "", &out)
	if err := run(t, env, "route -6n"); err != nil {
		t.Fatal(err)
	}
	got := ""
	for line := range strings.Lines(out.String()) {
		if fields := strings.Fields(line); fields[2] == "Un" {
			got += fields[0] + " " + fields[6] + "; "
		}
	}
	if want := "::/96 any; ::/96 ptp; 2001:db8::/64 ptp; "; got != want {
		t.Errorf("got flag n on %q, want %q", got, want)
	}
}
