package bsdreplay

import (
	"bytes"
	"context"
	"fmt"
	"math/bits"
	"slices"
	"sync"

	"github.com/ifkit/ifkit/internal/bsdkernel"
)

const replayPID = 4242

// The route flags that the replay looks at.
const (
	flagDone     = 0x40
	flagNeighbor = 0x400
	flagAnnounce = 0x4000
)

// socket answers a request as the kernel answered the system's tool, if that
// asked the same. Any other RTM_GET is answered from the route dump.
type socket struct {
	kernel  *Kernel
	fib     int32
	replies chan []byte
	closed  chan struct{}
	once    sync.Once
}

// OpenRouteSocket implements bsdkernel.Kernel.
func (k *Kernel) OpenRouteSocket(options bsdkernel.RouteSocketOptions) (bsdkernel.RouteSocket, error) {
	return &socket{kernel: k, fib: int32(options.FIB), replies: make(chan []byte, 1024), closed: make(chan struct{})}, nil
}

// UnmadeWrites counts the writes that the system's tool made and ifkit has not.
func (k *Kernel) UnmadeWrites() int {
	k.mu.Lock()
	defer k.mu.Unlock()
	count := 0
	for _, m := range k.pending {
		if m[typeAt] != typeGet {
			count++
		}
	}
	return count
}

func (*socket) PID() int32 { return replayPID }

func (s *socket) Close() error {
	s.once.Do(func() { close(s.closed) })
	return nil
}

func (s *socket) Read(ctx context.Context, into []byte) (int, error) {
	if len(s.replies) > 0 {
		return copy(into, <-s.replies), nil
	}
	select {
	case reply := <-s.replies:
		return copy(into, reply), nil
	case <-s.closed:
		return 0, bsdkernel.EBADF
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

func (s *socket) Write(request []byte) error {
	k := s.kernel
	if len(request) < k.abi.RouteHeaderSize() || int(k.abi.Uint16(request)) != len(request) {
		return bsdkernel.EINVAL
	}
	reply, err := k.answer(request, s.fib)
	if err != nil {
		return err
	}
	reply = bytes.Clone(reply)
	k.abi.PutUint32(reply[pidAt:], replayPID)
	copy(reply[seqAt:errnoAt], request[seqAt:])
	errno := bsdkernel.Errno(k.abi.Uint32(reply[errnoAt:]))
	if errno == 0 {
		k.abi.PutUint32(reply[flagsAt:], k.abi.Uint32(reply[flagsAt:])|flagDone)
	}
	select {
	case s.replies <- reply:
	default: // a full socket drops it
	}
	if errno != 0 {
		return errno
	}
	return nil
}

func (k *Kernel) answer(request []byte, fib int32) ([]byte, error) {
	if reply := k.takeRecorded(request); reply != nil {
		return reply, nil
	}
	if request[typeAt] != typeGet {
		return nil, fmt.Errorf("routing request %x: %w", request, ErrNotRecorded)
	}
	routes, err := k.table(append(bsdkernel.RouteMIB(0, bsdkernel.OpRoutes, 0), fib))
	if err != nil {
		return nil, err
	}
	var best []byte
	longest := -1
	for route := range k.messages(routes) {
		if length := k.covers(route, request); length > longest {
			best, longest = bytes.Clone(route), length
		} else if length == longest && best != nil { // a route of several next hops has no weight
			clear(best[32+11*k.abi.WordSize:][:k.abi.WordSize])
		}
	}
	if best == nil {
		return nil, bsdkernel.ESRCH
	}
	return best, nil
}

func (k *Kernel) takeRecorded(request []byte) []byte {
	k.mu.Lock()
	defer k.mu.Unlock()
	i := slices.IndexFunc(k.pending, func(recorded []byte) bool { return k.asksTheSame(request, recorded) })
	if i < 0 {
		return nil
	}
	reply := k.pending[i]
	k.pending = slices.Delete(k.pending, i, i+1)
	return reply
}

func (k *Kernel) asksTheSame(request, recorded []byte) bool {
	if request[typeAt] != recorded[typeAt] {
		return false
	}
	if request[typeAt] == typeGet {
		// For a published entry the kernel answers with another network's route.
		return k.covers(recorded, request) >= 0 || k.abi.Uint32(request[flagsAt:])&flagAnnounce != 0
	}
	differing := k.abi.Uint32(request[flagsAt:]) ^ k.abi.Uint32(recorded[flagsAt:])
	if differing&flagNeighbor != 0 || !bytes.Equal(k.routeAddress(request, slotDestination), k.routeAddress(recorded, slotDestination)) {
		return false
	}
	ours, theirs := k.routeAddress(request, slotGateway), k.routeAddress(recorded, slotGateway)
	if k.abi.Uint32(request[flagsAt:])&flagNeighbor == 0 {
		return bytes.Equal(k.routeAddress(request, slotNetmask), k.routeAddress(recorded, slotNetmask)) && (ours == nil || bytes.Equal(ours, theirs))
	}
	if k.neighborLink(request) != k.neighborLink(recorded) {
		return false
	}
	const lengthsAndAddress = 3 + 20
	return request[typeAt] == typeDelete || differing&flagAnnounce == 0 && k.expires(request) == k.expires(recorded) &&
		bytes.Equal(field(ours, 5, lengthsAndAddress), field(theirs, 5, lengthsAndAddress))
}

// expires does not say when: some versions of ndp use the wrong clock.
func (k *Kernel) expires(m []byte) bool {
	return k.abi.Uint(m[32+4*k.abi.WordSize:], k.abi.WordSize) != 0
}

// covers returns the length of the route's prefix if that holds the request's
// destination, and otherwise -1.
func (k *Kernel) covers(route, request []byte) int {
	network, mask := k.routeAddress(route, slotDestination), k.routeAddress(route, slotNetmask)
	destination := k.routeAddress(request, slotDestination)
	if len(network) < 2 || len(destination) < 2 || network[1] != destination[1] {
		return -1
	}
	at, size := 4, 4
	if network[1] == bsdkernel.AFInet6 {
		at, size = 8, 16
		if zone := field(network, 24, 4); k.abi.Uint32(zone) != 0 && !bytes.Equal(zone, field(destination, 24, 4)) {
			return -1
		}
	}
	maskBytes := field(mask, at, size)
	if mask == nil {
		maskBytes = bytes.Repeat([]byte{0xff}, size)
	}
	network, destination = field(network, at, size), field(destination, at, size)
	length := 0
	for i, b := range maskBytes {
		if destination[i]&b != network[i] {
			return -1
		}
		length += bits.OnesCount8(b)
	}
	return length
}
