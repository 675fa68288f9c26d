package nettools

import (
	"errors"
	"io"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

func TestFileAsPeopleTypeIt(t *testing.T) {
	want := []core.Change{core.PutNeighbor{Mode: core.Replace, Neighbor: core.Neighbor{
		Addr: netip.MustParseAddr("10.0.0.2"), HardwareAddr: "\x02\x00\x00\x00\xab\x0c", LinkIndex: 1, State: core.NeighborStale,
	}}}
	for _, file := range []string{
		"10.0.0.2 02:00:00:00:ab:0c temp",
		"\ufeff# ours\r\n \r\n\t10.0.0.2\t02:00:00:00:AB:0C  TEMP \r\n\r\n",
		"2:0:0:0:ab:c gateway temp # the router\n",
		"02-00-00-00-AB-0C '10.0.0.2' temp Dev em0\n",
		"10.0.0.2\u00a00200.0000.ab0c temp\n",
	} {
		env, host := testEnv(freeBSDHost(), file, io.Discard)
		if err := run(t, env, "arp -f -"); err != nil || !slices.Equal(host.changes, want) {
			t.Errorf("%q: %v, %+v", file, err, host.changes)
		}
	}
}

func TestBadLineIsNamedAndChangesNothing(t *testing.T) {
	for line, cause := range map[string]string{
		"10.0.0.3":                          "need host name and hardware address",
		"10.0.0.3 2:0:0:0:0":                "invalid hardware address",
		"10.0.0.3 2:0:0:0:0:1:1":            "invalid hardware address",
		"10.0.0.3 2:0:0:0:0:1 Soon":         `unknown keyword "Soon"`,
		"10.0.0.3 2:0:0:0:0:1 dev":          "dev needs a value",
		"010.000.000.003 2:0:0:0:0:1":       "would mean 8.0.0.3",
		"10.0.0.256 2:0:0:0:0:1":            "Unknown host",
		"slow 2:0:0:0:0:1":                  "Host name lookup failure",
		"10.0.0.3 2:0:0:0:0:1 netmask none": "none: Unknown host",
	} {
		env, host := testEnv(freeBSDHost(), "10.0.0.2 2:0:0:0:0:2\n\n"+line, io.Discard)
		exit, ok := errors.AsType[*cli.ExitError](run(t, env, "arp -f -"))
		if !ok || !strings.Contains(exit.Message, cause) || !strings.Contains(exit.Message, "on line 3 ") || len(host.changes) > 0 {
			t.Errorf("%s: %v after %d changes", line, exit, len(host.changes))
		}
	}
}

func TestNumericHosts(t *testing.T) {
	for text, want := range map[string]string{
		"10.1": "10.0.0.1", "10.1.515": "10.1.2.3", "0x0a000001": "10.0.0.1", "012.0.0.1": "10.0.0.1", "0": "0.0.0.0",
		"": "", "1.2.3.4.5": "", "1.2.3.256": "", "08": "", "0b1": "", "0o1": "", "1_0": "", "+1": "", "::1": "", "1..2": "",
	} {
		if got, ok := parseNumericHost(text); ok != (want != "") || ok && got.String() != want {
			t.Errorf("%q: got %v, %v; want %q", text, got, ok, want)
		}
	}
}
