package live

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit"
	linux "github.com/ifkit/ifkit/backend_linux"
	"github.com/ifkit/ifkit/ci/internal/lab"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

func TestLibraryLeavesNoThreadInTheNamespace(t *testing.T) {
	h := newHost(t)
	h.sh(t, "ip netns add other", "ip -n other link add there type veth")
	h.inside(t, func() {
		library := watchOpen(t, ifkit.InNamespace("/run/netns/other"))
		watchInBackground(t, library, core.WatchOptions{Objects: core.LinkObjects, PollInterval: 1 << 62}, nil)
		var users sync.WaitGroup
		for range 16 {
			users.Go(func() {
				interfaces, err := library.Interfaces(t.Context())
				if err != nil || interfaces[len(interfaces)-1].Name != "there" {
					t.Errorf("%+v, %v", interfaces, err)
				}
			})
		}
		users.Wait()
		other, err := os.Stat("/run/netns/other")
		threads, _ := filepath.Glob("/proc/self/task/*/ns/net")
		if err != nil || len(threads) == 0 {
			t.Fatalf("%d threads, %v", len(threads), err)
		}
		for _, thread := range threads {
			if namespace, err := os.Stat(thread); err == nil && os.SameFile(namespace, other) {
				t.Errorf("%s is still in it", thread)
			}
		}
	})
}

func libraryBackend(t *testing.T, h *host) *linux.Backend {
	b, err := linux.Open(h.path())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = b.Close() })
	return b
}

// A snapshot's proof that no row was skipped rests on this.
func TestLibraryPagesBreakInOtherPlaces(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.grow(t, lab.Routes, 3000)
	b := libraryBackend(t, h)
	brokeAt := map[int]int{}
	for attempt := range 3 {
		rows, pages := 0, 0
		view := b.Paged(attempt, func() {
			if earlier, again := brokeAt[rows]; again && rows > 0 {
				t.Errorf("attempts %d and %d both break after row %d", earlier, attempt, rows)
			}
			brokeAt[rows] = attempt
			pages++
		})
		for _, err := range view.Routes(t.Context(), core.RouteFilter{Family: core.IPv4}) {
			rows++
			if err != nil {
				t.Fatal(err)
			}
		}
		if rows < 3000 || pages < 4 || pages > 10 {
			t.Errorf("attempt %d: %d rows on %d pages", attempt, rows, pages)
		}
	}
}

// libraryFlapRoutes adds and removes IPv6 routes that sort first, until the test ends.
func libraryFlapRoutes(t *testing.T) {
	var flapping sync.WaitGroup
	flapping.Go(func() {
		for random := rand.New(rand.NewPCG(1, 1)); t.Context().Err() == nil; {
			_, network, _ := net.ParseCIDR(fmt.Sprintf("2001:2:%x::/64", random.IntN(64)))
			if route := (&netlink.Route{Dst: network, Type: unix.RTN_PROHIBIT}); netlink.RouteDel(route) != nil {
				if err := netlink.RouteAdd(route); err != nil {
					t.Error(err)
					return
				}
			}
		}
	})
	t.Cleanup(flapping.Wait)
}

// Linux resumes an IPv6 route dump by counting from the start of the tree.
func TestLibrarySnapshotKeepsTheRoutesThatADumpSkips(t *testing.T) {
	t.Parallel()
	const count = 3000
	h := newHost(t)
	var routes []string
	for i := range count {
		routes = append(routes, fmt.Sprintf("route add blackhole 2001:db8:%x::/64", i))
	}
	h.batch(t, routes...)
	h.inside(t, func() {
		library := watchOpen(t)
		libraryFlapRoutes(t)
		stable := func(routes []core.Route) int {
			seen := map[string]bool{}
			for _, r := range routes {
				if r.Type == core.RouteBlackhole {
					seen[r.Destination.String()] = true
				}
			}
			return len(seen)
		}
		const tries = 20
		short, consistent := 0, 0
		for range tries {
			var listed []core.Route
			for r := range library.Routes(t.Context(), core.RouteFilter{Family: core.IPv6}) {
				listed = append(listed, r)
			}
			if stable(listed) < count {
				short++
			}
			s, err := library.Snapshot(t.Context(), core.SnapshotOptions{Objects: core.RouteObjects})
			if err != nil {
				t.Fatal(err)
			}
			if s.Consistent {
				consistent++
				if stable(s.Routes) != count {
					t.Errorf("a consistent snapshot has %d of %d routes", stable(s.Routes), count)
				}
			}
		}
		t.Logf("of %d: %d plain dumps skipped a route, %d snapshots were consistent", tries, short, consistent)
		if consistent == 0 {
			t.Error("got no consistent snapshot, want some")
		}
	})
}

func TestLibraryNoticesTheKernelsOverflow(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	unread, err := libraryBackend(t, h).Subscribe(t.Context(), core.RouteObjects, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unread.Close() }()
	h.grow(t, lab.Routes, 70_000) // each takes over 512 bytes of the socket's 32 MiB
	if err := unread.Wait(); err != nil {
		t.Fatal(err)
	}
	if _, _, err := unread.Read(nil); !errors.Is(err, backend.ErrOverflow) {
		t.Errorf("got %v", err)
	}
}
