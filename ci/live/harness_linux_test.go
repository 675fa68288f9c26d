package live

import (
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

const (
	// quietHost keeps new links from making addresses and traffic of their own.
	quietHost = `cd /proc/sys/net/ipv6/conf/default
echo 1 >addr_gen_mode; echo 0 >accept_dad; echo 0 >router_solicitations`
	// defaultState sorts the neighbours, whose order follows a random hash.
	defaultState = `ip address | sed -E 's/[0-9]+sec/Nsec/g'; ip link
{ ip neigh show nud all; ip neigh show proxy; } | grep -v -e '^ff' -e '^224' | sort
ip route show table all | sed -E 's/[0-9]+sec/Nsec/g'`
)

// batch sets the host up with the real `ip -batch`.
func (h *host) batch(t testing.TB, lines ...string) {
	t.Helper()
	needTool(t, "ip")
	h.stdin(strings.Join(lines, "\n")+"\n").sh(t, "ip -batch -")
}

// do calls f on a thread in the host. Goroutines that f starts are not in it.
func (h *host) do(t testing.TB, f func() error) {
	t.Helper()
	call := f
	if h.lab != nil {
		call = func() error { return h.lab.Do(f) }
	}
	if err := call(); err != nil {
		t.Fatal(err)
	}
}

// path names the host's network namespace.
func (h *host) path() string {
	if h.lab == nil {
		return "/proc/self/ns/net"
	}
	return h.lab.Path()
}

var linkTypes sync.Map // By name, whether the kernel has it.

// hasLinkType reports whether the kernel has a link type. The VM must have all.
func hasLinkType(t testing.TB, kind string) bool {
	t.Helper()
	has, known := linkTypes.Load(kind)
	if !known {
		// A known type may still refuse the request, for want of parameters.
		r := scratchHost(t).real(t, "ip", "link", "add", "probe", "type", kind)
		has = !strings.Contains(r.stderr, "Unknown device type") && !strings.Contains(r.stderr, "not supported")
		linkTypes.Store(kind, has)
	}
	if has == false && lab.ThrowawayVM() {
		t.Fatalf("the VM's kernel lacks links of type %s", kind)
	}
	return has == true
}

func needLinkType(t testing.TB, kind string) {
	t.Helper()
	if !insideAsUser() && !hasLinkType(t, kind) {
		t.Skipf("this kernel lacks links of type %s; the Linux VM has them", kind)
	}
}

// insideAsUser reports whether this process is inside a host without root, and
// so cannot probe the kernel as its parent did.
func insideAsUser() bool { return os.Getenv(insideVariable) != "" && os.Getuid() != 0 }

func (w twins) handingOver() twins { return twins{w.theirs, w.ours.handingOver(), w.state} }
