package native

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/testkit/schematest"
)

// runTop shows top one list of links after another, two seconds apart.
func runTop(t *testing.T, adjust func(*cli.Env), line string, rounds ...[]core.Link) outcome {
	t.Helper()
	s, now := &core.Snapshot{System: core.Linux}, time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	host := stage(t, s)
	host.beforeLinks = func() { s.Links, rounds, now = rounds[0], rounds[1:], now.Add(2*time.Second) }
	return host.run(t, func(env *cli.Env) {
		env.Now = func() time.Time { return now }
		if adjust != nil {
			adjust(env)
		}
	}, "top --interval 1ms "+line)
}

func counting(index int, name string, rxBytes, txErrors uint64) core.Link {
	return core.Link{Index: index, Name: name, Stats: &core.LinkStats{RxBytes: rxBytes, TxErrors: txErrors}}
}

func TestTopPutsTheBusiestFirst(t *testing.T) {
	first := []core.Link{counting(1, "v10", 0, 0), counting(2, "v2", 0, 0), counting(3, "busy", 1000, 0), counting(4, "faulty", 0, 0)}
	second := []core.Link{first[0], first[1], counting(3, "busy", 2501000, 0), counting(4, "faulty", 10, 1)}
	const busy, faulty, idle = "busy 1250000 0 0 0 0 0 0 0 ", "faulty 5 0 0 0 0 0 0 0.5 ", " 0 0 0 0 0 0 0 0 "
	const header = "NAME RX_BYTES TX_BYTES RX_PACKETS TX_PACKETS RX_DROPPED TX_DROPPED RX_ERRORS TX_ERRORS "
	for line, want := range map[string]string{
		"":                            busy + faulty + "v2" + idle + "v10" + idle,
		"--sort errors --limit 2":     faulty + busy,
		"--sort -tx_errors -n 1":      faulty,
		"--sort name --limit 3 -i1ms": busy + faulty + "v2" + idle,
	} {
		if got := runTop(t, nil, "--count 1 "+line, first, second).words() + " "; got != header+want {
			t.Errorf("%q:\n got %s\nwant %s", line, got, header+want)
		}
	}
	got := runTop(t, nil, "--count 1 --jsonl", first, second)
	got.expect(t, "--jsonl", 0, `{"time":"2026-01-01T12:00:04Z","name":"busy","index":3,"rx_bytes_per_second":1250000,`)
	if err := schematest.Check("rate", got.stdout); err != nil {
		t.Error(err)
	}
	got = runTop(t, onTerminal(48, 6), "--count 2 --sort errors", first, second, second)
	got.expect(t, "a terminal", 0, "2 of 4 links, a second, by errors NAME RX_B/S TX_B/S RX_PKT/S RX_ERR TX_ERR faulty 5 0 0 0 0.5 busy 1.25M")
}

func TestTopShowsNoFalsePeak(t *testing.T) {
	const much = 1 << 40
	one := func(name string, bytes uint64) []core.Link { return []core.Link{counting(1, name, bytes, 0)} }
	for name, c := range map[string]struct {
		rounds [][]core.Link
		want   string
	}{
		"a reset":                 {[][]core.Link{one("a", much), one("a", 4), one("a", 10)}, "0 3"},
		"a dip to zero":           {[][]core.Link{one("a", much), one("a", 0), one("a", 0), one("a", much+4)}, "0 0 2"},
		"past the old total":      {[][]core.Link{one("a", 10), one("a", 0), one("a", 8), one("a", 16)}, "0 4 4"},
		"a link that comes":       {[][]core.Link{nil, one("a", much), one("a", much+2)}, "1"},
		"one that goes and comes": {[][]core.Link{one("a", 0), nil, one("a", much), one("a", much+2)}, "1"},
		"an index used again":     {[][]core.Link{one("a", 0), one("b", much), one("b", much+2)}, "1"},
		"a link listed twice":     {[][]core.Link{one("a", 0), append(one("a", 2), one("a", 4)...)}, "1"},
	} {
		var got []string
		for line := range strings.Lines(runTop(t, nil, fmt.Sprint("--count ", len(c.rounds)-1), c.rounds...).stdout) {
			if fields := strings.Fields(line); len(fields) > 0 && fields[0] != "NAME" {
				got = append(got, fields[1])
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got the rates %v, want %s", name, got, c.want)
		}
	}
}

func TestTopRefusesWhatItCannotDo(t *testing.T) {
	for line, want := range map[string]string{
		"top --interval 0": "at least 1ms", "top --interval soon": "at least 1ms", "top --sort mtu": "not one of bytes",
		"top --count -1": "invalid argument", "--from " + linuxFile + " top": "one reading",
	} {
		run(t, line).expect(t, line, 2, want)
	}
}

func TestMetricsHaveTheNodeExportersNames(t *testing.T) {
	s := router()
	s.Links[0].Alias = "to \"rack\"\n\xff"
	s.Links[0].Stats = &core.LinkStats{RxBytes: 1 << 60, RxDropped: 1, RxMissedErrors: 2, RxCRCErrors: 3, RxOverErrors: 4, CarrierChanges: core.Some[uint32](3)}
	s.Links[1].Flags, s.Links[1].State = 0, core.LinkStateDown
	got := runOnSnapshot(t, s, "metrics eth*").stdout
	for _, want := range []string{
		"# TYPE node_network_receive_bytes_total counter",
		`node_network_receive_bytes_total{device="eth0"} 1152921504606846976`,
		`node_network_receive_drop_total{device="eth0"} 3`,
		`node_network_receive_frame_total{device="eth0"} 7`,
		`node_network_carrier_up_changes_total{device="eth0"} 2`,
		`node_network_carrier_down_changes_total{device="eth0"} 1`,
		`node_network_up{device="eth0"} 1`,
		`node_network_up{device="eth1"} 0`,
		`node_network_info{device="eth0",address="02:00:00:00:01:02",ifalias="to \"rack\"\\x0a\\xff",operstate="up"} 1`,
		`node_arp_entries{device="eth1"} 1`,
	} {
		if !strings.Contains(got, want+"\n") {
			t.Errorf("got no line %s", want)
		}
	}
	for _, unwanted := range []string{`node_network_carrier{device="eth1"}`, `node_arp_entries{device="eth0"}`, `"br0"`} {
		if strings.Contains(got, unwanted) {
			t.Errorf("got %s, want none", unwanted)
		}
	}
}
