package iproute2

import (
	"encoding/json"
	"strings"
	"testing"
)

var fuzzSeeds = []string{
	"-j -p -d -s -s address show up to 192.0.2/24 scope global label e[t-u]* -tentative",
	"-br -c -6 a s dev UP", "-o -0 -h -iec a", "-j link show master eth0 type vlan_slave group default",
	"address replace 10.0.0.1 peer 10.0.1.0/255.255.255.0 brd + dev eth0 label eth0:1 metric 0x10 valid_lft 9 preferred_lft forever",
	"address del 10.0.0.1 dev if2", "-s -s address flush eth0 primary",
	"link set dev eth0 up mtu 1400 name x address 2:0:0:0:0:1 alias 'a b' nomaster",
	"link add a type veth peer name b mtu 1300", "link add link eth0 v type vlan id 5 protocol 802.1ad gvrp on",
	"link add v type vxlan id 1 group 239.1.1.1 dev eth0 dstport 4789 srcport 1 2 ttl auto tos AF11 nolearning",
	"link add b type bridge stp 1 vlan_protocol 802.1Q", "link add m link eth0 type macvlan mode bridge", "link del eth0",
	"neigh replace 192.0.2.9 lladdr 02:00:00:00:00:09 dev eth0 nud stale router", "-j -s neigh show nud all to 192.0.2.0/24",
	"neigh flush dev eth0", "-j route show table all proto kernel root 0/0", "route get 192.0.2.9 from 192.0.2.1 oif eth0",
}

// checkOutcome holds for any input: what is not native has no effect.
func checkOutcome(t *testing.T, got outcome) {
	if isNotNative(got.err) && (got.applied != nil || got.stdout != "") {
		t.Errorf("refused after an effect: %+v", got)
	}
}

func FuzzArguments(f *testing.F) {
	for _, seed := range fuzzSeeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		words := strings.Split(command, " ")
		o, _, _ := parseOptions(words)
		if o.batch.Valid || o.namespace.Valid {
			t.Skip("it names a file")
		}
		got := runIP(t, testSnapshot(), "", words...)
		checkOutcome(t, got)
		if o.json && got.err == nil && strings.HasPrefix(got.stdout, "[") && !json.Valid([]byte(got.stdout)) {
			t.Errorf("not JSON: %s", got.stdout)
		}
	})
}

func FuzzBatch(f *testing.F) {
	for _, seed := range fuzzSeeds {
		if seed[0] != '-' {
			f.Add("\ufeff# comment\r\n"+strings.Replace(seed, " ", " \\\n\t", 1)+"\nLINK SHOW\n", len(seed)%2 == 0)
		}
	}
	f.Fuzz(func(t *testing.T, file string, force bool) {
		words := []string{"-force", "-batch", "-"}
		if !force {
			words = words[1:]
		}
		checkOutcome(t, runIP(t, testSnapshot(), file, words...))
	})
}
