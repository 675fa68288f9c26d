//go:build linux

package linux

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/mirror"
	"github.com/ifkit/ifkit/internal/testkit/fakelinux"
)

// oneDatagram is an eventSocket that always receives the same.
type oneDatagram struct {
	data   []byte
	sender uint32
	err    error
}

func (oneDatagram) Wait() error  { return fs.ErrClosed }
func (oneDatagram) Close() error { return nil }

func (d oneDatagram) Receive(buf []byte) (int, uint32, error) {
	copy(buf, d.data)
	return len(d.data), d.sender, d.err
}

func TestSubscriptionUnderFaults(t *testing.T) {
	b := fakelinux.Builder{Order: binary.NativeEndian}
	address := b.Message(unix.RTM_DELADDR, 0, b.Address(2, false))
	for name, c := range map[string]struct {
		socket  oneDatagram
		notices int
		more    bool
		err     error
	}{
		"a notice":         {oneDatagram{data: address}, 1, true, nil},
		"nothing":          {oneDatagram{err: unix.EAGAIN}, 0, false, nil},
		"a signal":         {oneDatagram{err: unix.EINTR}, 0, true, nil},
		"a foreign sender": {oneDatagram{data: address, sender: 77}, 0, true, nil},
		"an unknown type":  {oneDatagram{data: b.Message(999, 0, nil)}, 0, true, nil},
		"an overflow":      {oneDatagram{err: unix.ENOBUFS}, 0, true, backend.ErrOverflow},
		"no memory":        {oneDatagram{err: unix.ENOMEM}, 0, true, backend.ErrOverflow},
		"too long":         {oneDatagram{data: make([]byte, maxDatagram+1)}, 0, true, backend.ErrOverflow},
		"a short body":     {oneDatagram{data: b.Message(unix.RTM_NEWROUTE, 0, []byte{2})}, 0, true, backend.ErrOverflow},
		"a refusal":        {oneDatagram{err: unix.EPERM}, 0, false, fs.ErrPermission},
	} {
		notices, more, err := new(Backend).subscribeOn(c.socket, core.AllObjects, 0).Read(nil)
		if len(notices) != c.notices || more != c.more || !errors.Is(err, c.err) {
			t.Errorf("%s: %d notices, more: %v, %v", name, len(notices), more, err)
		}
	}
	for size := 1; size < len(address); size++ {
		notices, _, err := new(Backend).subscribeOn(oneDatagram{data: address[:size]}, core.AllObjects, 0).Read(nil)
		if len(notices) > 0 || !errors.Is(err, backend.ErrOverflow) {
			t.Errorf("cut to %d bytes: %d notices, %v", size, len(notices), err)
		}
	}
}

func TestSnapshotRequestsDoNotGrowWithTheHost(t *testing.T) {
	requests := func(links int) int {
		kernel := &fakelinux.Kernel{Links: links}
		s, err := mirror.Snapshot(t.Context(), OpenOn(kernel.Dial), core.SnapshotOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if len(s.Links) != links || !s.Consistent {
			t.Fatalf("%d of %d links, consistent: %v", len(s.Links), links, s.Consistent)
		}
		return len(kernel.Requests())
	}
	if small, large := requests(500), requests(5000); small != large {
		t.Errorf("%d requests for 500 links, and %d for 5,000", small, large)
	}
}
