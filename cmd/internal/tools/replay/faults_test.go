package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/testkit/bsdreplay"
)

// fault spoils one call. It refuses the call, or rewrites the messages that the
// call returns, or has a routing socket hear something first.
type fault struct {
	name    string
	errno   bsdkernel.Errno
	rewrite func(reply []byte) []byte
	before  func(reply []byte) []byte
	// harmless says that the command must still give the right answer.
	harmless bool
}

func faults() []fault {
	patched := func(at int, value byte) func([]byte) []byte {
		return func(reply []byte) []byte {
			reply = slices.Clone(reply)
			reply[at] = value
			return reply
		}
	}
	unknown := []byte{8, 0, 5, 0x7f, 1, 2, 3, 4}
	return []fault{
		{name: "EINTR", errno: bsdkernel.EINTR, harmless: true},
		{name: "ENOBUFS", errno: bsdkernel.ENOBUFS},
		{name: "ENOMEM", errno: bsdkernel.ENOMEM},
		{name: "EPERM", errno: bsdkernel.EPERM},
		{name: "short by a byte", rewrite: func(reply []byte) []byte { return reply[:len(reply)-1] }},
		{name: "three bytes", rewrite: func(reply []byte) []byte { return reply[:3] }},
		{name: "another version", rewrite: patched(2, 6)},
		{name: "oversized address", rewrite: func(reply []byte) []byte {
			at := map[byte]int{4: 152, 14: 168}[reply[3]]
			return patched(at, 0xff)(reply)
		}},
		{name: "unknown type in a dump", harmless: true, rewrite: func(reply []byte) []byte { return slices.Concat(reply, unknown) }},
		{name: "unknown type on the socket", harmless: true, before: func([]byte) []byte { return unknown }},
		{name: "another process's reply", harmless: true, before: func(reply []byte) []byte { return patched(24, 3)(patched(16, reply[16]+1)(reply)) }},
		{name: "an earlier reply", harmless: true, before: func(reply []byte) []byte { return patched(24, 3)(patched(20, reply[20]-1)(reply)) }},
	}
}

// faultyKernel has its fault at the call with that number.
type faultyKernel struct {
	bsdkernel.Kernel
	fault    fault
	position int

	mu    sync.Mutex
	calls int
}

func (k *faultyKernel) next() fault {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.calls++
	if k.calls == k.position {
		return k.fault
	}
	return fault{}
}

func (k *faultyKernel) Sysctl(mib []int32, into []byte) (int, error) {
	f := k.next()
	if f.errno != 0 {
		return 0, f.errno
	}
	n, err := k.Kernel.Sysctl(mib, into)
	if isDump := mib[1] == 17; isDump && f.rewrite != nil && into != nil && n > 0 {
		n = copy(into, f.rewrite(into[:n]))
	}
	return n, err
}

func (k *faultyKernel) SysctlByName(name string, into []byte) (int, error) {
	if f := k.next(); f.errno != 0 {
		return 0, f.errno
	}
	return k.Kernel.SysctlByName(name, into)
}

func (k *faultyKernel) Ioctl(call bsdkernel.Ioctl) error {
	if f := k.next(); f.errno != 0 {
		return f.errno
	}
	return k.Kernel.Ioctl(call)
}

func (k *faultyKernel) OpenRouteSocket(options bsdkernel.RouteSocketOptions) (bsdkernel.RouteSocket, error) {
	if f := k.next(); f.errno != 0 {
		return nil, f.errno
	}
	socket, err := k.Kernel.OpenRouteSocket(options)
	return &faultySocket{RouteSocket: socket, kernel: k}, err
}

type faultySocket struct {
	bsdkernel.RouteSocket
	kernel *faultyKernel
	held   []byte
}

func (s *faultySocket) Write(message []byte) error {
	if f := s.kernel.next(); f.errno != 0 {
		return f.errno
	}
	return s.RouteSocket.Write(message)
}

func (s *faultySocket) Read(ctx context.Context, into []byte) (int, error) {
	if held := s.held; held != nil {
		s.held = nil
		return copy(into, held), nil
	}
	f := s.kernel.next()
	if f.errno != 0 {
		return 0, f.errno
	}
	n, err := s.RouteSocket.Read(ctx, into)
	switch {
	case err != nil:
	case f.rewrite != nil:
		n = copy(into, f.rewrite(into[:n]))
	case f.before != nil:
		s.held = slices.Clone(into[:n])
		n = copy(into, f.before(s.held))
	}
	return n, err
}

func TestAFaultAtEveryPosition(t *testing.T) {
	recording := load(t, "mixed")
	for _, line := range []string{
		"arp -an", "arp --libxo json -an", "arp -n -i tap0 -a", "arp -n 198.51.100.10", "ndp -an", "netstat -rn", "ifconfig -l",
		"route -n get 10.20.1.1", "ip address", "ip route", "arp -S 10.1.44.3 02:00:00:00:00:05 temp", "arp -d 10.1.44.3",
		"arp -n -d -a", "ndp -s fe80::61%tap0 02:00:00:00:06:61",
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			command := recording.Find(strings.Fields(line))
			clean := &faultyKernel{Kernel: recording.Kernel(command)}
			want := runOn(clean, command.Argv...)
			if want.Status != 0 || clean.calls == 0 {
				t.Fatalf("without a fault, after %d calls: %+v", clean.calls, want)
			}
			for _, f := range faults() {
				for position := 1; position <= clean.calls; position++ {
					if problem := tryFault(recording.Kernel(command), command.Argv, f, position, want); problem != "" {
						t.Errorf("%s at call %d: %s", f.name, position, problem)
					}
				}
			}
		})
	}
}

func tryFault(kernel *bsdreplay.Kernel, argv []string, f fault, position int, want outcome) (problem string) {
	got := runOn(&faultyKernel{Kernel: kernel, fault: f, position: position}, argv...)
	switch {
	case got == want && kernel.UnmadeWrites() == 0:
	case f.harmless:
		return fmt.Sprintf("it should do no harm, but gave %+v", got)
	case got.Stderr == "":
		return fmt.Sprintf("a wrong answer without a word: %+v", got)
	case got.Status == 0 && (argv[1] != "-S" || kernel.UnmadeWrites() > 1): // -S need not manage to delete
		return fmt.Sprintf("a wrong answer with status 0: %+v", got)
	}
	return ""
}
