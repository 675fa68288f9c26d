package live

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// routingRandom makes up command lines for routingLinks, from so few values
// that they often meet what an earlier line made.
type routingRandom struct{ *rand.Rand }

func (r routingRandom) pick(choices ...string) string { return choices[r.IntN(len(choices))] }

// some picks up to most of the choices, in any order.
func (r routingRandom) some(most int, choices ...string) string {
	r.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
	return strings.Join(choices[:r.IntN(most+1)], " ")
}

func (r routingRandom) route() string {
	n := r.IntN(3)
	destination := r.pick(fmt.Sprintf("10.%d.0.0/16", 1+n), fmt.Sprintf("10.%d.0.0/16", 1+n), "default")
	gateway := func() string {
		return r.pick("10.0.0.2", "10.0.0.3", "10.0.1.2", "inet6 2001:db8::2 dev a0", "10.9.9.9 dev a1 onlink")
	}
	source := "10.0.0.1"
	if r.IntN(3) == 0 {
		destination, source = r.pick(fmt.Sprintf("2001:db8:%d::/48", 2+n), "::/0"), "2001:db8::1"
		gateway = func() string { return r.pick("2001:db8::2", "2001:db8::3", "2001:db8:1::2", "fe80::2 dev a1") }
	}
	way := r.pick("via "+gateway(), "via "+gateway(), "dev "+r.pick("a0", "a1", "lo", "br0"), fmt.Sprint("nhid ", 1+r.IntN(5)), "",
		"encap ip id 5 "+r.some(2, "dst 10.0.0.9", "ttl 3", "csum")+" dev a0",
		"nexthop via "+gateway()+" "+r.some(1, "weight 3", "realms 2")+" nexthop via "+gateway())
	if way == "" && r.IntN(2) == 0 {
		destination = r.pick("blackhole", "unreach", "prohibit", "throw", "local", "unicast", "anycast") + " " + destination
	}
	return strings.Join([]string{
		"route", r.pick("add", "add", "append", "prepend", "replace", "change", "del", "del"), destination,
		r.some(2, r.pick("metric 5", "prio 0x10", "preference 0"), r.pick("table 7", "t 70000", "table main"), r.pick("proto static", "pro 99"), "src "+source,
			r.pick("scope link", "scope host"), "tos 0x10", r.pick("mtu 1400", "mtu lock 1300"), r.pick("rtt 10ms", "rttv 0.5s", "rto_min 7", "initc 9", "cong reno"),
			"pref low", "expires 9000", "realm 1/2"), way,
	}, " ")
}

func (r routingRandom) rule() string {
	family, network := "", "10.1.0.0/16"
	if r.IntN(3) == 0 {
		family, network = "-6 ", "2001:db8::/32"
	}
	verb := r.pick("add", "add", "add", "del", "show", "flush")
	conditions := r.some(3, "not", "from "+r.pick(network, "all"), "to "+network, "fwmark "+r.pick("0", "1", "0x10/0xf0", "0/1"), "iif "+r.pick("a0", "gone"),
		"oif a1", "uidrange 5-9", "ipproto "+r.pick("tcp", "17"), "sport "+r.pick("80", "1-9"), "dport 53", "tos 0x10", "tun_id 3", fmt.Sprint("pref ", 10+r.IntN(4)))
	action := r.pick("", "lookup 7", "table 70000")
	if verb == "add" || verb == "del" {
		action = r.pick(action, action+" "+r.some(2, "suppress_prefixlength 8", "protocol static", "realms 3"), "blackhole", "goto 13", "nop", "l3mdev")
	}
	return family + "rule " + verb + " " + conditions + " " + action
}

func (r routingRandom) nextHop() string {
	id := func() string { return fmt.Sprint(1 + r.IntN(5)) }
	return "nexthop " + r.pick("del id "+id(), "get id "+id(), "show "+r.some(1, "groups", "dev a0"), "flush "+r.pick("groups", "dev a1", "protocol 4"),
		"replace id "+id()+" group "+id()+r.pick("", ",3/"+id())+r.pick("", " type resilient buckets 4"),
		"add id "+id()+" "+r.pick("via 10.0.0.2 dev a0", "dev a1", "blackhole", "via 2001:db8::2 dev a0")+" "+r.some(1, "proto static", "onlink"),
		"replace id "+id()+" via "+r.pick("10.0.1.2", "2001:db8:1::2")+" dev a1")
}

func (r routingRandom) line() string {
	selector := r.pick("table 7", "table all proto static", "dev a0 proto boot", "root 10.2.0.0/15", "via 10.0.0.2", "metric 5", "default")
	line := r.pick(r.route(), r.route(), r.route(), r.route(), r.rule(), r.rule(), r.nextHop(), r.nextHop(),
		r.pick("", "-6 ", "-s ", "-d -j ")+"route "+r.pick("show ", "show ", "flush ")+selector)
	if words := strings.Fields(line); r.IntN(12) == 0 { // a slip of the hand
		words[len(words)-1-r.IntN((len(words)+1)/2)] = r.pick("-1", "junk", "p", "to", "10.0.0.300", "4294967296")
		return strings.Join(words, " ")
	}
	return line
}

func TestIPRoutingOnRandomLines(t *testing.T) {
	t.Parallel()
	eachIP(t, func(t *testing.T, ip ipRelease) {
		for _, seed := range chosenSeeds(t, 12) {
			t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { runRandomRoutingLines(t, ip, seed) })
		}
	})
}

func runRandomRoutingLines(t *testing.T, ip ipRelease, seed uint64) {
	const lines, linesPerState = 300, 10
	r, w := routingRandom{rand.New(rand.NewPCG(seed, uint64(ip.version)))}, routingTwins(t, ip)
	timers := regexp.MustCompile(`(expires|unbalanced_time)[": ]+[0-9.]+`)
	withoutTimers := func(r result) result {
		return result{stdout: timers.ReplaceAllString(r.stdout, "$1"), status: r.status}
	}
	var history []string
	native, succeeded := 0, 0
	for n := 1; n <= lines && !t.Failed(); n++ {
		argv := strings.Fields("ip " + r.line())
		history = append(history, strings.Join(argv, " "))
		want, got := w.theirs.real(t, argv...), w.ours.ifkit(t, argv...)
		if strings.Contains(got.stderr, "is not supported") {
			got = w.ours.handingOver().ifkit(t, argv...)
		} else {
			native++
		}
		if want.status == 0 {
			succeeded++
		}
		if withoutTimers(got) != withoutTimers(want) {
			t.Errorf("%q:\n%s", argv, difference(want, got))
		}
		if n%linesPerState == 0 {
			if want, got := w.theirs.sh(t, w.state), w.ours.sh(t, w.state); got != want {
				t.Errorf("state after:\n%s\n%s", strings.Join(history, "\n"), difference(result{stdout: want}, result{stdout: got}))
			}
			history = nil
		}
	}
	t.Logf("%d of %d lines were native, and %d succeeded", native, lines, succeeded)
	if !t.Failed() && min(native*10/9, succeeded*3) < lines {
		t.Errorf("got %d native lines and %d successes of %d, want nine tenths and a third", native, succeeded, lines)
	}
}
