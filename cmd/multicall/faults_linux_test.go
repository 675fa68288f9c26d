package multicall

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	linux "github.com/ifkit/ifkit/backend_linux"
	"github.com/ifkit/ifkit/internal/testkit/fakelinux"
)

// A fault stands in for one send or receive.
type fault struct {
	// errno fails the call, and the kernel does not see it.
	errno syscall.Errno
	// alter changes a datagram that is received.
	alter func(datagram []byte) []byte
	// foreign is a datagram from another process.
	foreign bool
	// oversized claims a datagram larger than the buffer.
	oversized bool
	// harmless faults must leave the right answer; others must not leave a wrong one.
	harmless bool
}

// faultySocket has its fault at one position among the calls of all sockets.
type faultySocket struct {
	*fakelinux.Socket
	fault
	countdown *atomic.Int32
}

func (s faultySocket) Send(datagram []byte) error {
	if s.errno != 0 && s.countdown.Add(-1) == 0 {
		return s.errno
	}
	return s.Socket.Send(datagram)
}

func (s faultySocket) Receive(buf []byte) (int, uint32, error) {
	due := s.countdown.Add(-1) == 0
	switch {
	case due && s.errno != 0:
		return 0, 0, s.errno
	case due && s.foreign:
		return copy(buf, fakelinux.Status(fakelinux.TypeDone, 0)), 4242, nil
	}
	size, sender, err := s.Socket.Receive(buf)
	switch {
	case due && s.oversized:
		size = len(buf) + 1
	case due && err == nil:
		size = copy(buf, s.alter(slices.Clone(buf[:size])))
	}
	return size, sender, err
}

var order = binary.NativeEndian

// withAttr adds an attribute to a datagram's first message, if that is a row.
func withAttr(attr []byte) func([]byte) []byte {
	return func(d []byte) []byte {
		length := order.Uint32(d)
		if order.Uint16(d[4:]) <= fakelinux.TypeDone {
			return d
		}
		order.PutUint32(d, length+uint32(len(attr)))
		return slices.Insert(d, int(length), attr...)
	}
}

func failedWith(kind uint16, errno syscall.Errno) func([]byte) []byte {
	return func(d []byte) []byte {
		status := fakelinux.Status(kind, int32(errno))
		copy(status[8:12], d[8:])
		return status
	}
}

func faults() map[string]fault {
	b := fakelinux.Builder{Order: order}
	return map[string]fault{
		"EINTR":             {errno: syscall.EINTR, harmless: true},
		"ENOBUFS":           {errno: syscall.ENOBUFS},
		"ENOMEM":            {errno: syscall.ENOMEM},
		"EPERM":             {errno: syscall.EPERM},
		"foreign sender":    {foreign: true, harmless: true},
		"larger than room":  {oversized: true},
		"empty read":        {alter: func([]byte) []byte { return nil }},
		"read of 7 bytes":   {alter: func(d []byte) []byte { return d[:7] }},
		"short read":        {alter: func(d []byte) []byte { return d[:len(d)-3] }},
		"error in DONE":     {alter: failedWith(fakelinux.TypeDone, syscall.EMSGSIZE)},
		"refusal":           {alter: failedWith(fakelinux.TypeError, syscall.EBUSY)},
		"other sequence":    {alter: func(d []byte) []byte { d[9] ^= 0x40; return d }},
		"other type":        {alter: func(d []byte) []byte { order.PutUint16(d[4:], 999); return d }},
		"unknown attribute": {alter: withAttr(b.Attr(999, make([]byte, 60000))), harmless: true},
		"attribute too big": {alter: withAttr(slices.Concat(b.U16(400), b.U16(999)))},
		"interrupted dump":  {alter: func(d []byte) []byte { order.PutUint16(d[6:], 0x10); return d }, harmless: true},
	}
}

func TestAFaultAtEveryPositionEndsInTheAnswerOrAnError(t *testing.T) {
	const batch = "neigh add 10.0.0.1 lladdr 2:0:0:0:0:1 dev v1\naddress add 10.9.0.1/24 dev v2\nneigh del 10.0.0.1 dev v1\n"
	kernel := &fakelinux.Kernel{Links: 80, Routes: 80, DatagramSize: 5000}
	// A dump this long is read ahead by another goroutine.
	large := &fakelinux.Kernel{Links: 400}
	lines := slices.Concat(fullListings, oneLinkListings, []string{"ip -batch -", "ip -force -batch -", "ip -o link"})
	for _, line := range lines {
		k := kernel
		if line == "ip -o link" {
			k = large
		}
		want := runOn(linux.OpenOn(k.Dial), batch, line)
		if want.status != 0 {
			t.Fatalf("%s fails with no fault: %s", line, want.stderr)
		}
		for name, f := range faults() {
			failures, warnings := 0, 0
			for position := int32(1); ; position++ {
				var countdown atomic.Int32
				countdown.Store(position)
				got := runOn(linux.OpenOn(func() (faultySocket, error) {
					s, err := k.Dial()
					return faultySocket{s, f, &countdown}, err
				}), batch, line)
				if countdown.Load() > 0 {
					break
				}
				switch {
				case got.status == 0 && got.stdout == want.stdout:
					warnings += strings.Count(got.stderr, "interrupted")
				case got.status != 0 && got.stderr != "" && !f.harmless:
					failures++
				default:
					t.Fatalf("%s with %s at call %d: status %d, %d of %d bytes, stderr %q", line, name, position, got.status, len(got.stdout), len(want.stdout), got.stderr)
				}
			}
			if failures == 0 && !f.harmless && !strings.Contains(line, "-batch") {
				t.Errorf("%s never noticed %s", line, name)
			}
			if name == "interrupted dump" && line == "ip a s" && warnings == 0 {
				t.Errorf("%s never warned of an interrupted dump", line)
			}
		}
	}
}

// fullDisk takes some bytes and then no more.
type fullDisk struct{ room int }

func (d *fullDisk) Write(p []byte) (int, error) {
	d.room -= len(p)
	if d.room < 0 {
		return 0, syscall.ENOSPC
	}
	return len(p), nil
}

func TestAFullDiskIsAnErrorWhereverItComes(t *testing.T) {
	k := &fakelinux.Kernel{Links: 2000, Routes: 2000}
	for _, line := range fullListings {
		size := len(list(t, k, line))
		for _, room := range []int{0, size / 2, size - 1} {
			got := runTo(&fullDisk{room}, linux.OpenOn(k.Dial), "", line)
			if got.status == 0 || strings.Count(got.stderr, "no space left") != 1 {
				t.Errorf("%s with room for %d bytes: %+v", line, room, got)
			}
		}
	}
}
