package live

import (
	"strings"
	"testing"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

// Both scripts call one network parser and nothing else: gathering all facts
// would probe the metadata addresses of clouds.
const (
	parsersAnsible = `
import json, sys
from ansible.module_utils import basic
from ansible.module_utils.facts.network.linux import LinuxNetwork
basic._ANSIBLE_ARGS = b'{"ANSIBLE_MODULE_ARGS": {}}'
module = basic.AnsibleModule(argument_spec={})
print(module.get_bin_path("ip"), file=sys.stderr)
print(json.dumps(LinuxNetwork(module).populate(), default=sorted, indent=1, sort_keys=True))`
	parsersFacter = `
require "facter"
require "json"
warn Facter::Core::Execution.which("ip")
network = Facter::Resolvers::Linux::Networking
puts JSON.pretty_generate([network.resolve(:interfaces), network.resolve(:primary_interface)])`
)

func parsersHost(t *testing.T, parser string) *host {
	t.Helper()
	if lab.ThrowawayVM() {
		t.Skip("the VM has no Python or Ruby; this test runs on its host")
	}
	needTool(t, parser)
	h := newHost(t)
	h.sh(t, quietHost)
	h.batch(t,
		"link add eth0 type veth peer name eth1", "link add br0 type bridge", "link add mv0 link eth0 mtu 1400 type macvlan", "tuntap add tun0 mode tun",
		"link set eth1 master br0 up", "link set eth0 up", "link set br0 up",
		"address add 192.0.2.10/24 brd + dev eth0", "address add 192.0.2.11/24 dev eth0", "address add 192.0.2.12/24 dev eth0 label eth0:1",
		"address add 2001:db8::10/64 dev eth0", "address add fe80::10/64 dev eth0", "address add 2001:db8::11/64 dev eth0",
		"address add fe80::10/64 dev br0", "address add 198.51.100.1 peer 198.51.100.2 dev tun0",
		"route add default via 192.0.2.1", "route add ::/0 via 2001:db8::1", "route add 203.0.113.0/24 dev br0 src 192.0.2.11",
		"neigh add 192.0.2.1 lladdr 02:00:00:00:00:01 dev eth0", "neigh add 192.0.2.2 dev eth0 nud failed", "neigh add proxy 192.0.2.3 dev eth0")
	return h
}

// parsersSame runs a parser with the system's tools and with ifkit's links
// first in PATH, and returns what it wrote to stderr the second time.
func parsersSame(t *testing.T, h *host, mention string, argv ...string) string {
	t.Helper()
	for attempt := 1; ; attempt++ {
		want, got := h.real(t, argv...), h.env("PATH="+binDir+":"+systemPath).real(t, argv...)
		if want.status != 0 || !strings.Contains(want.stdout, mention) {
			t.Fatalf("with the system's tools there is no %s: %+v", mention, want)
		}
		if withoutStderr(got) == withoutStderr(want) {
			return got.stderr
		}
		// Only counters and carriers that moved are a reason to try again.
		if h.real(t, argv...) == want || attempt == attempts {
			t.Fatalf("%.60q:\n%s", argv, difference(want, got))
		}
	}
}

func TestParsersJC(t *testing.T) {
	t.Parallel()
	h := parsersHost(t, "jc")
	for command, mention := range map[string]string{
		"arp -an": "02:00:00:00:00:01", "arp -n": "02:00:00:00:00:01", "ifconfig": "192.0.2.12", "ifconfig -a": "198.51.100.1", "ifconfig eth0": "2001:db8::10",
		"netstat -rn": "203.0.113.0", "netstat -i": "br0", "route -n": "203.0.113.0", "route -nee": "192.0.2.1",
	} {
		parsersSame(t, h, mention, "sh", "-c", command+" | jc -p --"+strings.Fields(command)[0])
	}
	const parse = " | jc --proc-net-if-inet6"
	want, got := h.sh(t, "cat /proc/net/if_inet6"+parse), h.sh(t, binDir+"/ifkit if_inet6"+parse)
	if got != want || !strings.Contains(want, "br0") {
		t.Errorf("if_inet6: got %s, want %s", got, want)
	}
}

func TestParsersAnsibleAndFacter(t *testing.T) {
	t.Parallel()
	for tool, argv := range map[string][]string{"ansible": {"python3", "-c", parsersAnsible}, "facter": {"ruby", "-e", parsersFacter}} {
		t.Run(tool, func(t *testing.T) {
			if used := parsersSame(t, parsersHost(t, tool), "192.0.2.11", argv...); !strings.Contains(used, binDir+"/ip\n") {
				t.Errorf("it did not use ifkit's ip: %s", used)
			}
		})
	}
}
