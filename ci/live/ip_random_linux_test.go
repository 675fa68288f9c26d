package live

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// ipRandom makes up a host and questions about it.
type ipRandom struct {
	*rand.Rand
	links []string
}

func (r *ipRandom) pick(choices ...string) string { return choices[r.IntN(len(choices))] }

// some keeps each choice with a chance of one in four.
func (r *ipRandom) some(choices ...string) string {
	var kept []string
	for _, choice := range choices {
		if r.IntN(4) == 0 {
			kept = append(kept, choice)
		}
	}
	return strings.Join(kept, " ")
}

func (r *ipRandom) link() string { return r.pick(r.links...) }

func (r *ipRandom) newLink() string {
	name := fmt.Sprintf("n%d%s", len(r.links), r.pick("", ".7", "-longish", "@x", "é"))
	line := "link add name " + name + " " + r.pick(
		"type bridge mcast_snooping 0", "type ifb", "type veth peer name p"+name, "type veth peer name p"+name+" netns far",
		"link parent type macvlan", fmt.Sprint("type vxlan dstport 4789 id ", len(r.links)),
	)
	r.links = append(r.links, name)
	return line
}

func (r *ipRandom) change() string {
	link, a, b := r.link(), r.IntN(3), 1+r.IntN(9)
	lifetime := r.pick("", "", "valid_lft 9000 preferred_lft 8000", "preferred_lft 0")
	return r.pick(
		r.pick("link set dev "+link+" "+r.some("up", "mtu 1400", "group 3", "alias "+link, "txqueuelen 0", "arp off"), "link set dev "+link+" up"),
		r.pick("link set dev "+link+" master "+r.link(), fmt.Sprintf("link property add dev %s altname alt%d%d", link, a, b)),
		fmt.Sprintf("address add 10.%d.0.%d/%s dev %s %s %s", a, b, r.pick("8", "24", "32"), link, lifetime,
			r.some("brd +", "label "+link+":1", "metric 4", "scope link", "noprefixroute", "peer 10.9.9.9/30")),
		fmt.Sprintf("address add %s%d/%s dev %s nodad %s %s", r.pick("2001:db8::", "fe80::", "fec0::", "::0.1.0."), b, r.pick("64", "128"), link, lifetime,
			r.some("metric 4", "home", "noprefixroute")),
	)
}

func (r *ipRandom) question() string {
	return r.some("-j", "-p", "-o", "-br", "-c", "-d") + " " + r.pick("", "", "-4", "-6", "-0") + " " + r.pick("address", "address", "link") + " show " +
		r.pick("", "", "dev "+r.link()) + " " + r.pick("", r.some(
		"up", "group 3", "master "+r.link(), "type "+r.pick("veth", "bridge", "bridge_slave"), "label n*"+r.pick("", ":1"),
		"scope "+r.pick("global", "link"), "to "+r.pick("10.1/16", "10/8", "2001:db8::/32"), r.pick("primary", "dynamic", "-deprecated"),
	))
}

func TestIPOnRandomHosts(t *testing.T) {
	for _, seed := range chosenSeeds(t, 0, 1, 2, 3) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			r := &ipRandom{rand.New(rand.NewPCG(seed, 0)), []string{"lo", "parent"}}
			lines := []string{"link add parent type veth peer name other"}
			for range 12 {
				lines = append(lines, r.newLink())
			}
			for range 80 {
				lines = append(lines, r.change())
			}
			h := newHost(t)
			h.sh(t, quietHost, "ip netns add far")
			// The kernel refuses some of the lines, and that is as good a host as any.
			h.stdin(strings.Join(lines, "\n")+"\n").sh(t, "ip -force -batch - || true", "sleep 1.1")
			if addresses := strings.Count(h.sh(t, "ip -o address"), "\n"); addresses < 10 {
				t.Fatalf("the host has only %d addresses", addresses)
			}
			questions := make([]string, 80)
			for i := range questions {
				questions[i] = r.question()
			}
			ipSame(t, h, ipPlain, ipSample(questions...)...)
			// Since 6.17, ip never ends when it is asked for a group in its IPv6 view.
			questions = slices.DeleteFunc(questions, func(q string) bool { return strings.Contains(q, "-6") && strings.Contains(q, "group") })
			eachIP(t, func(t *testing.T, ip ipRelease) { ipSame(t, h.against(ip), ipPlain, ipSample(questions[:30]...)...) })
		})
	}
}
