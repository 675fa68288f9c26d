package multicall

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ifkit/ifkit"
	linux "github.com/ifkit/ifkit/backend_linux"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/testkit/fakelinux"
)

type outcome struct {
	stdout, stderr string
	status         int
}

func runTo(stdout io.Writer, b backend.Backend, stdin, line string) outcome {
	var stderr strings.Builder
	env := cli.NewEnv(strings.NewReader(stdin), stdout, &stderr)
	env.Options = []ifkit.Option{backend.Use(b)}
	status := Run(context.Background(), env, strings.Fields(line))
	return outcome{stderr: stderr.String(), status: status}
}

func runOn(b backend.Backend, stdin, line string) outcome {
	var stdout strings.Builder
	o := runTo(&stdout, b, stdin, line)
	o.stdout = stdout.String()
	return o
}

// list runs a command that must succeed, and returns its output.
func list(t *testing.T, k *fakelinux.Kernel, line string) string {
	t.Helper()
	o := runOn(linux.OpenOn(k.Dial), "", line)
	if o.status != 0 || o.stderr != "" {
		t.Fatalf("%s: status %d, %s", line, o.status, o.stderr)
	}
	return o.stdout
}

var fullListings = []string{
	"ip a s", "ip -br a", "ip -j a", "ip -s link", "ip neigh", "ip route", "arp -na", "arp -n", "ifconfig -a",
	"netstat -rn", "netstat -in", "route -n", "if_inet6", "links", "addrs", "neighbors", "routes",
}

var oneLinkListings = []string{"ip a s dev v77", "ip link show v77", "ip neigh show dev v77", "ip route show dev v77", "arp -n -i v77 -a", "ifconfig v77"}

// linksNamed returns how often the output names each generated link, by its index.
func linksNamed(output string) map[int]int {
	counts := map[int]int{}
	for _, match := range generatedName.FindAllStringSubmatch(output, -1) {
		index, _ := strconv.Atoi(match[1])
		counts[index]++
	}
	return counts
}

// generatedName passes over a peer's name after @.
var generatedName = regexp.MustCompile(`(?m)(?:^|[ "])v(\d+)\b`)

// checkEveryLinkShows holds as each generated link has the same rows.
func checkEveryLinkShows(t *testing.T, line, output string, links int) {
	t.Helper()
	counts := linksNamed(output)
	for index := 1; index <= links; index++ {
		if got, want := counts[index], max(counts[1], 1); got != want {
			t.Errorf("%s: got link %d named %d times, want %d", line, index, got, want)
			return
		}
	}
}

func TestAFullListingMakesTheSameRequestsAtAnySize(t *testing.T) {
	for _, line := range fullListings {
		var requests []int
		for _, size := range []int{500, 2000} {
			k := &fakelinux.Kernel{Links: size, Routes: size}
			checkEveryLinkShows(t, line, list(t, k, line), size)
			requests = append(requests, len(k.Requests()))
		}
		if requests[0] != requests[1] {
			t.Errorf("%s: got %d requests at 2,000 links, want the %d of 500", line, requests[1], requests[0])
		}
	}
}

func TestAListingHasEveryRowOnOneCoreAndOnSeveral(t *testing.T) {
	const size = 2000
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for line, linesPerLink := range map[string]int{"ip a s": 6, "ip -o a": 2, "ip link": 2, "ip neigh": 1, "ip route": 1, "arp -na": 1} {
		for _, cores := range []int{1, 2} {
			runtime.GOMAXPROCS(cores)
			out := list(t, &fakelinux.Kernel{Links: size, Routes: size}, line)
			if got, want := strings.Count(out, "\n"), size*linesPerLink; got != want {
				t.Errorf("%s on %d cores: got %d lines, want %d", line, cores, got, want)
			}
		}
	}
}

func TestIPAddressShowIsThreeDumpsWithoutCounters(t *testing.T) {
	const skipStats = 1 << 3 // RTEXT_FILTER_SKIP_STATS
	k := &fakelinux.Kernel{Links: 500}
	list(t, k, "ip a s")
	var got []string
	for _, r := range k.Requests() {
		got = append(got, fmt.Sprint(r.Type, r.Dump, r.Mask))
	}
	slices.Sort(got)
	addresses := fmt.Sprint(fakelinux.GetAddress, true, 0)
	if want := []string{fmt.Sprint(fakelinux.GetLink, true, skipStats), addresses, addresses}; !slices.Equal(got, want) {
		t.Errorf("got requests %q, want %q", got, want)
	}
}

func TestOneLinkDumpsNothingThatTheKernelCanFilter(t *testing.T) {
	for line, want := range map[string]string{
		"ip a s dev v77": "10.0.77.1/24", "ip link show v77": "02:00:00:00:00:4d", "ifconfig v77": "10.0.77.1",
		"ip neigh show dev v77": "10.0.77.2", "arp -n -i v77 -a": "10.0.77.2", "ip route show dev v77": "100.0.76.0/24",
	} {
		k := &fakelinux.Kernel{Links: 500, Routes: 500}
		if got := list(t, k, line); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want it to have %s", line, got, want)
		}
		if len(k.Requests()) == 0 {
			t.Errorf("%s: got no request, want some", line)
		}
		for _, r := range k.Requests() {
			if r.Dump && r.Link != 77 {
				t.Errorf("%s: got the dump %+v, want one of link 77", line, r)
			}
		}
	}
}

func TestAKernelThatIgnoresFiltersGivesTheSameRows(t *testing.T) {
	for _, line := range slices.Concat(oneLinkListings, fullListings) {
		want := list(t, &fakelinux.Kernel{Links: 100, Routes: 100}, line)
		if want == "" {
			t.Errorf("%s: got no output, want rows", line)
		}
		if diff := cmp.Diff(want, list(t, &fakelinux.Kernel{Links: 100, Routes: 100, Old: true}, line)); diff != "" {
			t.Errorf("%s: -new kernel +old:\n%s", line, diff)
		}
	}
}

func TestAllocationsForEachRow(t *testing.T) {
	const size = 4000
	k := &fakelinux.Kernel{Links: size, Routes: size}
	// The rows of a dump share blocks for their strings, and printing adds nothing.
	for line, most := range map[string]float64{"ip a s": 0.2, "ip -j a": 0.2, "ip -s link": 0.3, "arp -na": 0.3, "ip neigh": 0.3, "ip route": 0.3} {
		total := testing.AllocsPerRun(2, func() { runTo(io.Discard, linux.OpenOn(k.Dial), "", line) })
		if total/size > most {
			t.Errorf("%s: %.2f allocations for each link, want at most %v", line, total/size, most)
		}
	}
}

// BenchmarkGenerated times ifkit's own code: the kernel's part is a copy.
func BenchmarkGenerated(b *testing.B) {
	for _, c := range []struct {
		line          string
		links, routes int
	}{
		{"ip a s", 6250, 0}, {"ip a s", 25000, 0}, {"ip a s", 50000, 0}, {"ip a s", 128000, 0},
		{"arp -na", 25000, 0}, {"arp -na", 128000, 0}, {"ip route", 4, 1000000},
	} {
		rows := max(c.links, c.routes)
		b.Run(fmt.Sprintf("%s/%d", c.line, rows), func(b *testing.B) {
			k := &fakelinux.Kernel{Links: c.links, Routes: c.routes}
			run := func() {
				if o := runTo(io.Discard, linux.OpenOn(k.Dial), "", c.line); o.status != 0 {
					b.Fatal(o.stderr)
				}
			}
			run()
			for b.Loop() {
				run()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
		})
	}
}

func TestAKernelWithoutIPv6ListsEachAddressOnce(t *testing.T) {
	out := list(t, &fakelinux.Kernel{Links: 50, NoIPv6: true}, "ip -o a")
	checkEveryLinkShows(t, "ip -o a", out, 50)
	if rows := strings.Count(out, "\n"); rows != 50 {
		t.Errorf("got %d rows, want 50:\n%s", rows, out)
	}
}
