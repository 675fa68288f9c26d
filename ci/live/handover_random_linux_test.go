package live

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// commandMaker makes up command lines. None names a namespace or a process, so
// none reaches beyond its host.
type commandMaker struct {
	*rand.Rand
	made int
}

func (m *commandMaker) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

// some keeps each choice with a chance of one in five.
func (m *commandMaker) some(choices ...string) string {
	return strings.Join(slices.DeleteFunc(choices, func(string) bool { return m.IntN(5) > 0 }), " ")
}

func (m *commandMaker) link() string {
	return m.pick("a0", "a0", "a0", "a1", "a1", "b0", "a0:1", "if2", "n1")
}

func (m *commandMaker) host() string {
	return fmt.Sprint(m.pick("10.0.0.", "10.0.0.", "10.1.0.", "2001:db8::"), 2+m.IntN(4))
}

func (m *commandMaker) network() string {
	return m.pick("10.5.0.0/16", "10.5.1.0/24", "10.6.0.1", "default", "2001:db8:5::/48")
}

func (m *commandMaker) write() string {
	m.made++
	verb, mac := m.pick("add", "add", "replace", "change", "del"), fmt.Sprintf("02:00:00:00:01:%02x", m.made%256)
	return m.pick(
		"address "+verb+" "+m.host()+m.pick("", "/24", "/32")+" dev "+m.link()+" "+
			m.some("brd +", "label a0:1", "scope link", "metric 7", "noprefixroute", "nodad", "proto 77", "peer 10.9.9.9", "preferred_lft 0"),
		"address flush dev a1 "+m.some("to 10.0.0.0/8", "scope global", "secondary", "label a1*", "up"),
		"neigh "+verb+" "+m.some("proxy")+" "+m.host()+" dev "+m.link()+" lladdr "+mac+" "+m.some("nud noarp", "router", "extern_learn", "protocol static"),
		"neigh flush dev "+m.link()+" "+m.some("nud all", "nud permanent", "proxy", "to 10.0.0.0/24"),
		"route "+m.pick(verb, "append")+" "+m.network()+" "+m.pick("dev "+m.link(), "via "+m.host())+" "+
			m.some("metric 5", "table 7", "proto static", "scope link", "src 10.0.0.1", "mtu 1300", "onlink"),
		"route "+verb+" "+m.pick("blackhole", "unreachable", "throw")+" "+m.network()+" "+m.some("table 7", "metric 9"),
		"route flush "+m.pick("table 7", "proto static", "dev a1", "root 10.5.0.0/16"),
		"rule "+m.pick("add", "add", "del")+" "+m.some("from 10.7.0.0/16", "to 10.8.0.0/16", "iif a0", "fwmark 5", "not")+" priority "+m.pick("5", "6")+" table 7",
		"nexthop "+m.pick("add", "replace")+" id "+m.pick("1", "2")+" "+m.pick("dev a0", "via 10.0.0.2 dev a0", "blackhole"),
		"link set dev "+m.pick("a1", "n1", "a1:2")+" "+m.pick("up", "up", "down")+" "+
			m.some("mtu 1400", "alias text", "txqueuelen 5", "master b0", "nomaster", "promisc on", "arp off", "group 3", "address "+mac),
		"link add name n1 address "+mac+" "+m.some("mtu 1400", "up")+" type "+m.pick("ifb", "bridge priority 5", "vxlan id 5 dstport 4789"),
		"link del dev n1",
	)
}

func (m *commandMaker) listing() string {
	return m.pick(
		"address show "+m.some("dev "+m.link(), "up", "down", "scope global", "to 10.0.0.0/8", "label a0*", "primary", "type ifb", "type nothing", "group 3"),
		"link show "+m.some("dev "+m.link(), "up", "down", "master b0", "nomaster", "novf", "type bridge", "type nothing", "group 3"),
		"neigh show "+m.some("dev "+m.link(), "nud permanent", "proxy", "to 10.0.0.0/24", "nomaster"),
		"neigh get "+m.host()+" dev "+m.link(),
		"route show "+m.some("table all", "table 7", "table 8", "dev "+m.link(), "proto static", "match 10.5.1.1", "root 10.0.0.0/8", "type blackhole"),
		"route get "+m.pick(m.host(), "10.5.1.1")+" "+m.some("from 10.0.0.1", "oif a0", "fibmatch", "mark 5"),
		"rule show "+m.some("table 7", "priority 5"), "nexthop show "+m.some("id 1", "dev a0"),
	)
}

// spoil makes one slip after the command's verb in a third of the lines.
func (m *commandMaker) spoil(line string) []string {
	words := strings.Fields(line)
	if len(words) < 3 || m.IntN(3) > 0 {
		return words
	}
	at, other := 2+m.IntN(len(words)-2), 2+m.IntN(len(words)-2)
	switch m.IntN(7) {
	case 0:
		return slices.Delete(words, at, at+1)
	case 1:
		return append(words, words[at:min(at+2, len(words))]...)
	case 2:
		words[at], words[other] = words[other], words[at]
	case 3:
		words[at] = words[at][:1+m.IntN(len(words[at]))]
	case 4:
		words[at] = strings.ToUpper(words[at])
	default:
		words[at] = m.pick("", "0", "-1", "0x10", "010", "256", "4294967296", "10.1", "10.0.0.1/33", "::", "all", "any", "help", "dev", "nope", "1:2")
	}
	return words
}

func (m *commandMaker) command(line string, options ...string) []string {
	return slices.Concat([]string{"ip"}, strings.Fields(m.some(options...)), m.spoil(line))
}

// throughALink runs a command, and reports whether it succeeded natively. A
// command that fails natively has changed nothing, so it can be run again.
func throughALink(t *testing.T, h *host, argv []string) (r result, native bool) {
	t.Helper()
	if r := h.ifkit(t, argv...); r.status == 0 {
		return r, true
	}
	return h.handingOver().ifkit(t, argv...), false
}

func TestRandomCommandLines(t *testing.T) {
	t.Parallel()
	eachIP(t, func(t *testing.T, ip ipRelease) {
		t.Parallel()
		for _, seed := range chosenSeeds(t, 0) {
			t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { runRandomCommandLines(t, ip, seed) })
		}
	})
}

func runRandomCommandLines(t *testing.T, ip ipRelease, seed uint64) {
	const rounds, linesPerRound = 12, 10
	m := &commandMaker{Rand: rand.New(rand.NewPCG(seed, uint64(ip.version)))}
	w := newTwins(t, "ip link add a0 address 02:00:00:00:00:01 up type ifb", "ip link add a1 address 02:00:00:00:00:02 up type ifb",
		"ip link add b0 address 02:00:00:00:00:03 type bridge", "ip link set a0 arp on", "ip link set a1 arp on",
		"ip address add 10.0.0.1/24 dev a0", "ip address add 2001:db8::1/64 dev a0").against(ip)
	w.state = "{ " + strings.ReplaceAll(defaultState, "ip ", ip.path+" ") + "; ip rule; ip nexthop; } | sed -E 's/ether .[26ae]:([^0].|.[^0])[^ ]*/ether random/'"
	natives := 0
	for range rounds {
		var history []string
		for range linesPerRound {
			argv := m.command(m.write(), m.pick("-4", "-6", "-s", "-j", "-o"))
			history = append(history, fmt.Sprintf("%q", argv))
			want := withoutStderr(w.theirs.real(t, argv...))
			got, native := throughALink(t, w.ours, argv)
			if withoutStderr(got) != want {
				t.Fatalf("%q:\n%sifkit's stderr: %q", argv, difference(want, withoutStderr(got)), got.stderr)
			}
			if native {
				natives++
			}
			w.ours.handingOver().same(t, m.command(m.listing(), "-j", "-p", "-o", "-br", "-c", "-d", m.pick("-4", "-6", "-0"))...)
		}
		if !w.agree(t, "\n"+strings.Join(history, "\n")) {
			return
		}
	}
	if want := rounds * linesPerRound / 5; natives < want {
		t.Errorf("got %d writes that succeeded natively, want at least %d", natives, want)
	}
}
