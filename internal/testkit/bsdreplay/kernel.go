package bsdreplay

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// ErrNotRecorded answers a request that the recording says nothing about.
var ErrNotRecorded = errors.New("not in the recording")

// Kernel implements bsdkernel.Kernel for one command. Its tables stay as they
// were when the command began.
type Kernel struct {
	recording *Recording
	abi       bsdkernel.ABI
	clock     bsdkernel.Clock

	mu sync.Mutex
	// pending holds the recorded requests that have not been made again.
	pending [][]byte
	// derived keeps, by MIB, narrower dumps and tables that writes have changed.
	derived map[string][]byte
}

// Kernel returns the kernel as the command met it.
func (r *Recording) Kernel(command Command) *Kernel {
	k := &Kernel{recording: r, abi: r.Info.ABI(), derived: map[string][]byte{}}
	k.clock = bsdkernel.Clock{Uptime: command.Uptime, Unix: command.Unix}
	k.pending = k.requestsOf(command)
	position := slices.IndexFunc(r.Exchanges, func(c Command) bool { return reflect.DeepEqual(c, command) })
	for _, earlier := range r.Exchanges[:max(position, 0)] {
		for _, request := range k.requestsOf(earlier) {
			k.changeNeighbors(request)
		}
	}
	return k
}

// requestsOf leaves out what the kernel said unasked.
func (k *Kernel) requestsOf(command Command) (requests [][]byte) {
	for _, m := range command.Messages {
		if len(m) >= k.abi.RouteHeaderSize() && m[typeAt] <= typeGet && k.abi.Uint32(m[pidAt:]) != 0 {
			requests = append(requests, m)
		}
	}
	return requests
}

// ABI implements bsdkernel.Kernel.
func (k *Kernel) ABI() bsdkernel.ABI { return k.abi }

// Clock implements bsdkernel.Kernel.
func (k *Kernel) Clock() bsdkernel.Clock { return k.clock }

// Close implements bsdkernel.Kernel.
func (*Kernel) Close() error { return nil }

// Sysctl implements bsdkernel.Kernel.
func (k *Kernel) Sysctl(mib []int32, into []byte) (int, error) {
	reply, err := k.table(mib)
	if err != nil {
		return 0, err
	}
	n, err := copyOut(reply, into)
	if isDump(mib) && mib[opAt] == bsdkernel.OpRoutes {
		err = nil // the kernel forgets that a route dump did not fit
	}
	return n, err
}

// SysctlByName implements bsdkernel.Kernel. The variables that every listing or
// write may need have a stock kernel's values, unless they were recorded.
func (k *Kernel) SysctlByName(name string, into []byte) (int, error) {
	reply, found := k.recording.Sysctls[name]
	if !found {
		value, known := map[string]int{
			"net.fibs": 1, "net.my_fibnum": 0, "net.link.ether.inet.max_age": 1200, "kern.osreldate": k.recording.Info.Version,
			"net.inet.ip.forwarding": 0, "net.inet6.ip6.forwarding": 0,
		}[name]
		if !known {
			return 0, bsdkernel.ENOENT
		}
		reply = make([]byte, 4)
		k.abi.PutUint32(reply, uint32(value))
	}
	return copyOut(reply, into)
}

// SetSysctl implements bsdkernel.Kernel.
func (*Kernel) SetSysctl(name string, _ []byte) error {
	return fmt.Errorf("a write of %s: %w", name, ErrNotRecorded)
}

func copyOut(reply, into []byte) (int, error) {
	if into == nil {
		return len(reply), nil
	}
	if n := copy(into, reply); n < len(reply) {
		return n, bsdkernel.ENOMEM
	}
	return len(reply), nil
}

// Ioctl implements bsdkernel.Kernel. In a recording without ioctls, an IPv6
// address has no flags and never expires.
func (k *Kernel) Ioctl(call bsdkernel.Ioctl) error {
	if call.Request == bsdkernel.GetIndex {
		return k.findIndex(call.Arg)
	}
	const readAddressFlags, readAddressLifetimes = 0xc1206949, 0xc1206951
	if len(k.recording.Ioctls) == 0 && (call.Request == readAddressFlags || call.Request == readAddressLifetimes) {
		clear(call.Arg[bsdkernel.NameSize:])
		return nil
	}
	asked := question(call)
	i := slices.IndexFunc(k.recording.Ioctls, asked.sameQuestion)
	if i < 0 && call.Request == readCARP && len(call.Buffer) == carpSize {
		return k.oneVirtualHost(call)
	}
	if i < 0 && k.asksForBridgeAddresses(call) {
		clear(call.Buffer)
		return nil
	}
	if i < 0 {
		return fmt.Errorf("ioctl %#x %q: %w", call.Request, asked.Arg, ErrNotRecorded)
	}
	answer := &k.recording.Ioctls[i]
	clear(call.Arg[copy(call.Arg, answer.ArgOut):])
	clear(call.Buffer[copy(call.Buffer, answer.BufferOut):])
	if answer.Errno != 0 {
		return answer.Errno
	}
	return nil
}

// SIOCGVH, and the size of its struct carpreq.
const readCARP, carpSize = 0xc02069f6, 40

// oneVirtualHost answers a question about one CARP group from the recorded list of all.
func (k *Kernel) oneVirtualHost(call bsdkernel.Ioctl) error {
	const idAt = 4
	for _, recorded := range k.recording.Ioctls {
		if recorded.Request != readCARP || !bytes.Equal(recorded.Arg, trimmed(call.Arg)) {
			continue
		}
		for group := range slices.Chunk(recorded.BufferOut, carpSize) {
			if bytes.Equal(field(group, idAt, 4), call.Buffer[idAt:][:4]) {
				copy(call.Buffer, field(group, 0, carpSize))
				return nil
			}
		}
	}
	return bsdkernel.ENOENT
}

// asksForBridgeAddresses knows BRDGRTS. A table that was not recorded is empty.
func (k *Kernel) asksForBridgeAddresses(call bsdkernel.Ioctl) bool {
	const readDriverData, addresses = 123, 7 // SIOCGDRVSPEC, BRDGRTS
	return call.Request == bsdkernel.Request(bsdkernel.InOut, readDriverData, len(call.Arg)) &&
		k.abi.Uint(call.Arg[bsdkernel.NameSize:], k.abi.PointerSize) == addresses
}

// question returns the record of a call that is not yet answered.
func question(call bsdkernel.Ioctl) Ioctl {
	return Ioctl{Request: call.Request, Arg: trimmed(call.Arg), Buffer: trimmed(call.Buffer), BufferSize: len(call.Buffer)}
}

func (i *Ioctl) sameQuestion(other Ioctl) bool {
	return i.Request == other.Request && i.BufferSize == other.BufferSize && bytes.Equal(i.Arg, other.Arg) && bytes.Equal(i.Buffer, other.Buffer)
}

func trimmed(b []byte) Bytes { return bytes.Clone(bytes.TrimRight(b, "\x00")) }
