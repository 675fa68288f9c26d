package multicall

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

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

func TestAFullListingMakesTheSameRequestsAtAnySize(t *testing.T) {
	for _, line := range fullListings {
		var requests []int
		for _, size := range []int{500, 5000} {
			k := &fakelinux.Kernel{Links: size, Routes: size}
			if out := list(t, k, line); strings.Count(out, "v") < size {
				t.Errorf("%s: not every one of %d links is listed", line, size)
			}
			requests = append(requests, len(k.Requests()))
		}
		if requests[0] != requests[1] {
			t.Errorf("%s: %d requests at 500 links, %d at 5,000", line, requests[0], requests[1])
		}
	}
}

func TestIPAddressShowIsThreeDumpsWithoutCounters(t *testing.T) {
	const skipStats = 1 << 3
	k := &fakelinux.Kernel{Links: 500}
	list(t, k, "ip a s")
	requests := k.Requests()
	for _, r := range requests {
		if !r.Dump || r.Type == fakelinux.GetLink && r.Mask&skipStats == 0 || len(requests) != 3 {
			t.Fatalf("requests %+v", requests)
		}
	}
}

func TestOneLinkDumpsNothingThatTheKernelCanFilter(t *testing.T) {
	for _, line := range oneLinkListings {
		k := &fakelinux.Kernel{Links: 500, Routes: 500}
		if list(t, k, line) == "" {
			t.Errorf("%s: no output", line)
		}
		for _, r := range k.Requests() {
			if r.Dump && r.Link != 77 {
				t.Errorf("%s: dumps everything: %+v", line, r)
			}
		}
	}
}

func TestAKernelThatIgnoresFiltersGivesTheSameRows(t *testing.T) {
	for _, line := range append(oneLinkListings, fullListings...) {
		if list(t, &fakelinux.Kernel{Links: 100, Routes: 100}, line) != list(t, &fakelinux.Kernel{Links: 100, Routes: 100, Old: true}, line) {
			t.Errorf("%s differs", line)
		}
	}
}

func TestAllocationsForEachRow(t *testing.T) {
	const size = 4000
	k := &fakelinux.Kernel{Links: size, Routes: size}
	// Rows own their strings; printing adds nothing.
	for line, most := range map[string]float64{"ip a s": 3.3, "ip link": 2.3, "arp -na": 2.3, "ip neigh": 2.3, "ip route": 1.3} {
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
	if rows := strings.Count(out, "\n"); rows != 50 || strings.Count(out, " inet ") != 50 {
		t.Errorf("%d rows for 50 addresses:\n%s", rows, out)
	}
}
