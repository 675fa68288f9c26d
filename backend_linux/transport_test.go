//go:build linux

package linux

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/hint"
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/testkit/fakelinux"
)

var generated = fakelinux.Builder{Order: binary.NativeEndian}

// scriptedSocket answers each request with the datagrams that a test chooses.
type scriptedSocket struct {
	answer func(request netlink.Message) [][]byte
	// room, if set, drops the replies that Linux would have no room for.
	room   int
	unread [][]byte
	lost   bool
}

func (s *scriptedSocket) Send(datagram []byte) error {
	const skbSize = 1280
	for len(datagram) > 0 {
		request, rest, err := netlink.NativeOrder().Cut(datagram)
		if err != nil {
			return err
		}
		for _, reply := range s.answer(request) {
			if s.room != 0 && len(s.unread)*skbSize > s.room {
				s.lost = true
				continue
			}
			if len(reply) > 0 {
				binary.NativeEndian.PutUint32(reply[8:], request.Seq)
			}
			s.unread = append(s.unread, reply)
		}
		datagram = rest
	}
	return nil
}

func (s *scriptedSocket) Receive(buf []byte) (int, uint32, error) {
	switch {
	case s.lost:
		s.lost = false
		return 0, 0, unix.ENOBUFS
	case len(s.unread) == 0:
		return 0, 0, unix.EAGAIN
	}
	next := s.unread[0]
	s.unread = s.unread[1:]
	return copy(buf, next), 0, nil
}

func (s *scriptedSocket) Readable() bool { return len(s.unread) > 0 }
func (s *scriptedSocket) Room() int      { return s.room }
func (*scriptedSocket) Close() error     { return nil }

func scripted(room int, answer func(netlink.Message) [][]byte) *Backend {
	return OpenOn(func() (*scriptedSocket, error) { return &scriptedSocket{answer: answer, room: room}, nil })
}

func refuse(errno unix.Errno) [][]byte {
	return [][]byte{fakelinux.Status(fakelinux.TypeError, int32(errno))}
}

func neighborChanges(count int) []core.Change {
	changes := make([]core.Change, count)
	for n := range changes {
		changes[n] = core.PutNeighbor{Neighbor: core.Neighbor{LinkIndex: n, Addr: netip.MustParseAddr("192.0.2.1")}}
	}
	return changes
}

func positionsOf(failed []*core.ChangeError) (positions []int) {
	for _, failure := range failed {
		positions = append(positions, failure.Position)
	}
	return positions
}

func TestEveryRefusalIsHeardHoweverSmallTheSocket(t *testing.T) {
	var want []int
	for n := range 200 {
		if n%10 != 0 {
			want = append(want, n)
		}
	}
	for _, room := range []int{2304, 32768, defaultRoom} {
		made := 0
		b := scripted(room, func(request netlink.Message) [][]byte {
			if binary.NativeEndian.Uint32(request.Body[4:])%10 != 0 {
				return refuse(unix.EEXIST)
			}
			made++
			return nil
		})
		if got := positionsOf(b.Apply(t.Context(), neighborChanges(200), true)); !slices.Equal(got, want) {
			t.Errorf("room for %d bytes: got failures at %v, want %v", room, got, want)
		}
		if made != 20 {
			t.Errorf("room for %d bytes: got %d changes made, want 20", room, made)
		}
		made = 0
		if got := positionsOf(b.Apply(t.Context(), neighborChanges(200), false)); !slices.Equal(got, []int{1}) {
			t.Errorf("without going on: got failures at %v, want one at 1", got)
		}
		if made != 1 {
			t.Errorf("without going on: got %d changes made, want 1", made)
		}
	}
}

func TestAClosedHostRefusesEveryChange(t *testing.T) {
	b := OpenOn(new(fakelinux.Kernel).Dial)
	if err := b.Close(); err != nil {
		t.Fatal(err)
	}
	if got, want := positionsOf(b.Apply(t.Context(), neighborChanges(3), true)), []int{0, 1, 2}; !slices.Equal(got, want) {
		t.Errorf("got failures at %v, want %v", got, want)
	}
}

func TestAWarningComesWithItsChange(t *testing.T) {
	b := scripted(defaultRoom, func(request netlink.Message) [][]byte {
		if request.Flags&netlink.FlagAck == 0 {
			return nil
		}
		ack := slices.Concat(generated.U32(0), generated.Message(0, 0, nil))
		if binary.NativeEndian.Uint32(request.Body[4:]) == 1 {
			ack = append(ack, generated.Text(1, "take care")...)
		}
		return [][]byte{generated.Message(netlink.TypeError, netlink.FlagCapped|netlink.FlagAckAttrs, ack)}
	})
	for _, keepGoing := range []bool{false, true} {
		got := ""
		ctx := hint.WithWarnings(t.Context(), func(position int, text string) { got += fmt.Sprintln(position, text) })
		if failed := b.Apply(ctx, neighborChanges(3), keepGoing); failed != nil {
			t.Fatal(failed[0])
		}
		if want := "1 take care\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func lastError[T core.Row](rows func(func(T, error) bool)) (count int, last error) {
	for _, err := range rows {
		if err == nil {
			count++
		}
		last = err
	}
	return count, last
}

func TestAWaitForASilentKernelEnds(t *testing.T) {
	for want, end := range map[error]func(*Backend, context.CancelFunc){
		context.Canceled:       func(_ *Backend, cancel context.CancelFunc) { cancel() },
		fs.ErrClosed:           func(b *Backend, _ context.CancelFunc) { _ = b.Close() },
		os.ErrDeadlineExceeded: func(*Backend, context.CancelFunc) {},
	} {
		synctest.Test(t, func(t *testing.T) {
			b := scripted(0, func(netlink.Message) [][]byte { return nil })
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			time.AfterFunc(time.Second, func() { end(b, cancel) })
			if _, err := lastError(b.Links(ctx, core.LinkFilter{})); !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		})
	}
}

func TestErrorsMatchTheirKinds(t *testing.T) {
	for _, errno := range []unix.Errno{unix.EOPNOTSUPP, unix.EAFNOSUPPORT, unix.EPROTONOSUPPORT} {
		b := scripted(0, func(netlink.Message) [][]byte { return refuse(errno) })
		if _, err := lastError(b.Neighbors(t.Context(), core.NeighborFilter{})); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("a dump refused with %v: got %v, want ErrUnsupported", errno, err)
		}
	}
	b := scripted(0, func(netlink.Message) [][]byte { return refuse(unix.EADDRNOTAVAIL) })
	failed := b.Apply(t.Context(), []core.Change{core.SetLink{Index: 1, HardwareAddr: "\x01\x00\x00\x00\x00\x01"}}, false)
	for _, want := range []error{fs.ErrInvalid, fs.ErrNotExist, unix.EADDRNOTAVAIL} {
		if !errors.Is(failed[0], want) {
			t.Errorf("a multicast MAC: got %v, want it to match %v", failed[0], want)
		}
	}
}

// wideRouteKernel has one ordinary route of each family, and after that of the
// given family one that no page holds. It cuts its dumps short as Linux does.
func wideRouteKernel(wide byte) *Backend {
	return scripted(0, func(request netlink.Message) (pages [][]byte) {
		asked := request.Body[0]
		for _, family := range []byte{unix.AF_INET, unix.AF_INET6} {
			if asked != unix.AF_UNSPEC && asked != family {
				continue
			}
			pages = append(pages, generated.Message(unix.RTM_NEWROUTE, 0, []byte{family, 4: unix.RT_TABLE_MAIN, 11: 0}))
			if asked == unix.AF_UNSPEC && family == wide && wide == unix.AF_INET {
				return append(pages, fakelinux.Status(fakelinux.TypeDone, int32(unix.EMSGSIZE)))
			}
			if asked == unix.AF_UNSPEC && family == wide {
				return append(pages, nil, nil, nil, nil)
			}
		}
		return append(pages, fakelinux.Status(fakelinux.TypeDone, 0))
	})
}

func TestARouteDumpThatIsCutShortIsAnError(t *testing.T) {
	for _, c := range []struct {
		wide   byte
		family core.Family
		want   error
	}{
		{unix.AF_INET, core.IPv4, unix.EMSGSIZE}, {unix.AF_INET, core.AnyFamily, unix.EMSGSIZE}, {unix.AF_INET, core.IPv6, nil},
		{unix.AF_INET6, core.IPv6, unix.EMSGSIZE}, {unix.AF_INET6, core.AnyFamily, unix.EMSGSIZE}, {unix.AF_INET6, core.IPv4, nil},
	} {
		count, err := lastError(wideRouteKernel(c.wide).Routes(t.Context(), core.RouteFilter{Family: c.family}))
		if !errors.Is(err, c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
		if c.want == nil && count != 1 {
			t.Errorf("%+v: got %d routes, want 1", c, count)
		}
	}
}

func TestAPagedViewTurnsBeforeEachPage(t *testing.T) {
	const size = 300
	pageLen := len(generated.Message(0, 0, generated.Neighbor(1))) * 100
	for attempt := range 2 {
		kernel := &fakelinux.Kernel{Links: size, DatagramSize: pageLen}
		var turnsAt []int
		rows := 0
		view := OpenOn(kernel.Dial).Paged(attempt, func() { turnsAt = append(turnsAt, rows) })
		for _, err := range view.Neighbors(t.Context(), core.NeighborFilter{Proxy: core.Some(false)}) {
			if err != nil {
				t.Fatal(err)
			}
			rows++
		}
		if want := []int{0, 100, 200, 300}; !slices.Equal(turnsAt, want) {
			t.Errorf("attempt %d: got turns after %v rows, want %v", attempt, turnsAt, want)
		}
		for _, r := range kernel.Requests() {
			if r.Type == netlink.TypeNoop {
				t.Errorf("attempt %d: got NLMSG_NOOP, want only real requests", attempt)
			}
		}
	}
}

func TestKernelReleasesCompareByNumber(t *testing.T) {
	for release, want := range map[string]bool{"6.1.0-13-amd64": true, "6.9": true, "5.19.1": true, "6.15.0-rc1": false, "7.0.2": false} {
		if got := isBefore(release, 6, 15); got != want {
			t.Errorf("%s before 6.15: got %v, want %v", release, got, want)
		}
	}
}
