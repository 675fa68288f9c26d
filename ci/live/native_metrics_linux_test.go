package live

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// prometheusVariable names a directory with promtool and prometheus-node-exporter.
const prometheusVariable = "IFKIT_LIVE_PROMETHEUS"

func prometheusTool(t *testing.T, name string) string {
	t.Helper()
	if dir := os.Getenv(prometheusVariable); dir != "" {
		return filepath.Join(dir, name)
	}
	return needTool(t, name)
}

// samples reads the metrics of the three collectors, with each series in one spelling.
func samples(t *testing.T, text string) map[string]float64 {
	t.Helper()
	sample := regexp.MustCompile(`(?m)^(node_(?:network|arp)_\w+)\{(.*)\} (\S+)$`)
	label := regexp.MustCompile(`\w+="(?:[^"\\]|\\.)+"`)
	values := map[string]float64{}
	for _, parts := range sample.FindAllStringSubmatch(text, -1) {
		value, err := strconv.ParseFloat(parts[3], 64)
		if err != nil {
			t.Fatal(err)
		}
		labels := label.FindAllString(regexp.MustCompile(`\w+="",?`).ReplaceAllString(parts[2], ""), -1)
		slices.Sort(labels)
		values[parts[1]+"{"+strings.Join(labels, ",")+"}"] = value
	}
	return values
}

func TestMetricsEqualTheNodeExporters(t *testing.T) {
	exporter, promtool := prometheusTool(t, "prometheus-node-exporter"), prometheusTool(t, "promtool")
	h := newHost(t)
	h.sh(t, quietHost)
	r := nativeScript(t, h, `ip link add br0 up type bridge mcast_snooping 0; ip link add off type veth peer name lonely; ip link set lonely up alias 'to "rack"' group 7
ip link add vx0 up type vxlan id 5 dstport 4789; ip link add link e0 name mv up type macvlan; ip tuntap add tun0 mode tun; ip link set tun0 up
ip -n other address add 192.0.2.1/24 dev o0; send 192.0.2.1; await 'ip neigh | grep -q REACHABLE'
ip neigh replace 192.0.2.1 lladdr 02:00:00:00:00:01 dev e0; ip -n other address flush dev o0
ip neigh add 192.0.2.3 dev e0 nud failed; ip neigh add proxy 192.0.2.4 dev br0; ip neigh add 192.0.2.5 lladdr 02:00:00:00:00:05 dev e0 nud noarp
`+exporter+` --web.listen-address=127.0.0.1:9100 --collector.disable-defaults --collector.netdev --collector.netclass --collector.arp 2>/dev/null &
scrape() { bash -c 'exec 3<>/dev/tcp/127.0.0.1/9100 && printf "GET /metrics HTTP/1.0\r\n\r\n" >&3 && cat <&3' 2>/dev/null; }
others() { ifkit metrics | grep -v '"lo"'; }
await 'others >./before; scrape >./theirs && others | cmp -s - ./before'
ifkit metrics --all-netns | `+promtool+` check metrics >&2
ifkit check --prometheus | `+promtool+` check metrics >&2
cat ./before; echo THEIRS; grep -v '"lo"' ./theirs`)
	if r.status != 0 {
		t.Fatalf("got status %d, want 0: %s", r.status, r.stderr)
	}
	ours, theirs, _ := strings.Cut(r.stdout, "THEIRS")
	got, want := samples(t, ours), samples(t, theirs)
	leftOut := regexp.MustCompile(`^node_network_(flags|device_id|\w+_assign_type)\{|^node_network_carrier_(up|down)_changes_total\{device="off"`)
	maps.DeleteFunc(want, func(series string, _ float64) bool { return leftOut.MatchString(series) })
	if sent := want[`node_network_transmit_packets_total{device="e0"}`]; sent == 0 {
		t.Fatalf("got no traffic on e0 from the node exporter, want some:\n%s", theirs)
	}
	for series, value := range want {
		if ourValue, found := got[series]; !found {
			t.Errorf("got no %s, want %v", series, value)
		} else if ourValue != value {
			t.Errorf("%s: got %v, want %v", series, ourValue, value)
		}
		delete(got, series)
	}
	for series := range got {
		t.Errorf("got %s, want only what the node exporter has", series)
	}
}

func TestTopSeesRealTraffic(t *testing.T) {
	runNativeCases(t, []nativeCase{{"e0", `ip neigh add 192.0.2.1 lladdr 02:00:00:00:00:01 dev e0; while :; do send 192.0.2.1; done &
await 'ifkit top --count 1 --interval 200ms --limit 1 >./top; awk "NR == 2 { exit !(\$3 > 0) }" ./top'; awk 'NR == 2 { print $1 }' ./top`, "e0"}})
}
