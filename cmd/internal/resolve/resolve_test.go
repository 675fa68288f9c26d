package resolve

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// slowServer answers each question after a delay.
type slowServer struct {
	Resolver
	delay time.Duration

	mu               sync.Mutex
	asked            map[string]int
	waiting, busiest int
}

func (s *slowServer) LookupAddr(ctx context.Context, addr string) ([]string, error) {
	s.count(addr, +1)
	defer s.count(addr, -1)
	select {
	case <-time.After(s.delay):
		return []string{"host-" + addr + ".", "alias."}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *slowServer) count(addr string, change int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked[addr] += max(0, change)
	s.waiting += change
	s.busiest = max(s.busiest, s.waiting)
}

func manyAddrs(count int) (addrs []netip.Addr) {
	for i := range count {
		addrs = append(addrs, netip.AddrFrom4([4]byte{198, 18, byte(i >> 8), byte(i)}))
	}
	return addrs
}

func TestNamesAsksConcurrentlyAndOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &slowServer{delay: 100 * time.Millisecond, asked: map[string]int{}}
		addrs := manyAddrs(1000)
		names := Names(t.Context(), server, append(addrs, addrs...))
		for _, addr := range addrs {
			if names[addr] != "host-"+addr.String() || server.asked[addr.String()] != 1 {
				t.Fatalf("%v is %q after %d questions", addr, names[addr], server.asked[addr.String()])
			}
		}
		if server.busiest != concurrentLookups {
			t.Errorf("%d questions at once, want %d", server.busiest, concurrentLookups)
		}
	})
}

func TestNamesWaitIsBounded(t *testing.T) {
	for count, want := range map[int]time.Duration{0: 0, 1: lookupWait, 20000: totalWait} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			names := Names(t.Context(), &slowServer{delay: time.Hour, asked: map[string]int{}}, manyAddrs(count))
			if waited := time.Since(start); waited != want || len(names) != 0 {
				t.Errorf("%d addresses: %d names after %v, want none after %v", count, len(names), waited, want)
			}
		})
	}
}

// deadServer returns Go's resolver, with a loopback socket that never answers
// in place of every name server.
func deadServer(t *testing.T) (*net.Resolver, net.PacketConn) {
	t.Helper()
	socket, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.Close() })
	return &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "udp", socket.LocalAddr().String())
	}}, socket
}

func TestHostsFileOutlastsADeadServer(t *testing.T) {
	t.Parallel()
	resolver, socket := deadServer(t)
	loopback := netip.MustParseAddr("127.0.0.1")
	want := Names(t.Context(), resolver, []netip.Addr{loopback})[loopback]
	if want == "" {
		t.Skip("the hosts file does not name 127.0.0.1")
	}
	// Unbounded, these would take hours, and the last comes long after the deadline.
	names := Names(t.Context(), resolver, append(manyAddrs(20000), loopback))
	if len(names) != 1 || names[loopback] != want {
		t.Errorf("got %v, want only %s", names, want)
	}
	_ = socket.SetReadDeadline(time.Now().Add(time.Second))
	if _, _, err := socket.ReadFrom(make([]byte, 512)); err != nil {
		t.Errorf("the server was never asked: %v", err)
	}
}

func TestAddrsGivesUpOnADeadServer(t *testing.T) {
	t.Parallel()
	resolver, _ := deadServer(t)
	addrs, err := Addrs(t.Context(), resolver, "ip4", "printer.example.test.")
	if failure, ok := errors.AsType[*net.DNSError](err); !ok || !failure.Timeout() || len(addrs) != 0 {
		t.Errorf("got %v, %v; want a timeout", addrs, err)
	}
	if addrs, err := Addrs(t.Context(), resolver, "ip4", "192.0.2.1"); err != nil || len(addrs) != 1 || !addrs[0].Is4() {
		t.Errorf("got %v, %v; want a plain IPv4 address", addrs, err)
	}
}
