package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// FreeBSD tells a link's master and most kinds only on request, and a snapshot
// holds them regardless.
func TestIPSelectsByDetailsLiveAndFromASnapshot(t *testing.T) {
	busy := load(t, "busy")
	run := func(argv ...string) outcome { return runOn(busy.Kernel(busy.Find(nil)), argv...) }
	snapshot := filepath.Join(t.TempDir(), "busy.json")
	if err := os.WriteFile(snapshot, []byte(run("snapshot").Stdout), 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"link show master bridge0":    "epair0b",
		"link show master lagg0":      "tap0",
		"link show type bridge_slave": "epair0b",
		"link show type epair":        "epair0a epair0b",
		"link show type vlan":         "vlan7",
		"link show tap0 type tap":     "tap0",
		"link show nomaster":          "lo0 epair0a vlan7@epair0a bridge0 lagg0 gif0 uplink",
		"-4 address show type epair":  "epair0a",
	} {
		argv := strings.Fields("ip -br " + line)
		live, stored := run(argv...), run(append([]string{"--from", snapshot}, argv...)...)
		var names []string
		for row := range strings.Lines(live.Stdout) {
			names = append(names, strings.Fields(row)[0])
		}
		if got := strings.Join(names, " "); got != want || live.Status != 0 || stored != live {
			t.Errorf("%s: want %s\n    live: %+v\nsnapshot: %+v", line, want, live, stored)
		}
	}
	for _, line := range []string{"ip address", "ip -s link", "ip -6 -s address"} {
		argv := strings.Fields(line)
		if live, stored := run(argv...), run(append([]string{"--from", snapshot}, argv...)...); live.Status != 0 || stored != live {
			t.Errorf("%s:\n    live: %+v\nsnapshot: %+v", line, live, stored)
		}
	}
}
