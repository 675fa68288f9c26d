//go:build linux || freebsd

// Package lab builds throw-away hosts for tests and benchmarks: network
// namespaces on Linux and VNET jails on FreeBSD. Only this process holds a
// lab, so the kernel removes it however the process ends.
package lab

import (
	"fmt"
	"io"
	"maps"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A Shape names what a lab holds. Shapes lists those of this system.
type Shape string

// MaxInterfaces bounds a lab outside a throw-away VM: removing a larger one
// stalls the whole machine's networking for minutes.
const MaxInterfaces = 25000

// A plan builds one shape.
type plan struct {
	about string
	// limit is the largest size that the shape's numbering allows.
	limit int
	// perInterface says that the size counts interfaces.
	perInterface bool
	// add makes the items numbered from up to, but not including, to.
	add func(from, to int) error
}

// A Lab is one isolated host. It starts with only a loopback interface, up.
type Lab struct {
	// Progress, if set, gets a line every few seconds while the lab grows.
	Progress io.Writer
	// Deadline, if set, makes Grow give up with os.ErrDeadlineExceeded.
	Deadline time.Time

	isolation
	shape Shape
	size  int
}

// New makes an empty lab. It needs root.
func New() (*Lab, error) {
	l := new(Lab)
	if err := l.open(); err != nil {
		return nil, fmt.Errorf("make a lab: %w", err)
	}
	return l, nil
}

// ThrowawayVM reports whether this machine was declared disposable.
func ThrowawayVM() bool { return os.Getenv("IFKIT_THROWAWAY_VM") == "1" }

// Shapes describes this system's shapes, one a line.
func Shapes() string {
	var b strings.Builder
	for _, shape := range slices.Sorted(maps.Keys(plans)) {
		fmt.Fprintf(&b, "  %-11s %s\n", shape, plans[shape].about)
	}
	return b.String()
}

// Check reports why a lab of this shape and size would be refused.
func Check(shape Shape, size int) error {
	p, ok := plans[shape]
	switch {
	case !ok:
		return fmt.Errorf("unknown shape %q", shape)
	case size < 1 || size > p.limit:
		return fmt.Errorf("shape %s takes a size from 1 to %d, not %d", shape, p.limit, size)
	case p.perInterface && size > MaxInterfaces && !ThrowawayVM():
		return fmt.Errorf("%d interfaces would stall this machine: above %d, use a VM and set IFKIT_THROWAWAY_VM=1 in it", size, MaxInterfaces)
	}
	return nil
}

// Grow adds what the lab lacks to be of the given shape and size.
func (l *Lab) Grow(shape Shape, size int) error {
	if err := Check(shape, size); err != nil {
		return err
	}
	if l.size > size || l.size > 0 && l.shape != shape {
		return fmt.Errorf("a lab of %s %d cannot grow to %s %d", l.shape, l.size, shape, size)
	}
	l.shape = shape
	step := 500
	if !plans[shape].perInterface {
		step = max(step, size/100)
	}
	start := time.Now()
	for reported := start; l.size < size; {
		if !l.Deadline.IsZero() && time.Now().After(l.Deadline) {
			return fmt.Errorf("grew %s to %d of %d: %w", shape, l.size, size, os.ErrDeadlineExceeded)
		}
		next := min(l.size+step, size)
		if err := l.add(shape, l.size, next); err != nil {
			return fmt.Errorf("grow %s from %d to %d: %w", shape, l.size, next, err)
		}
		l.size = next
		if l.Progress != nil && (time.Since(reported) > 5*time.Second || l.size == size && reported.After(start)) {
			reported = time.Now()
			fmt.Fprintf(l.Progress, "lab: %s %d of %d after %.0f s\n", shape, l.size, size, time.Since(start).Seconds())
		}
	}
	return nil
}

// Run runs cmd inside the lab and waits for it.
func (l *Lab) Run(cmd *exec.Cmd) error { return l.Supervise(cmd, cmd.Run) }

// subnet4 returns host number host, 1 or 2, in the /30 of item i.
func subnet4(i, host int) netip.Prefix {
	return netip.PrefixFrom(offset4(10, i*4+host), 30)
}

// subnet6 returns the first host in the /64 of item i.
func subnet6(i int) netip.Prefix {
	return netip.PrefixFrom(netip.AddrFrom16([16]byte{0x20, 0x01, 0x0d, 0xb8, 0, byte(i >> 16), byte(i >> 8), byte(i), 15: 1}), 64)
}

// offset4 returns the nth address of the given /8.
func offset4(network byte, n int) netip.Addr {
	return netip.AddrFrom4([4]byte{network, byte(n >> 16), byte(n >> 8), byte(n)})
}

// families says which addresses a shape puts on each interface.
type families struct{ v4, v6 bool }

var (
	only4 = families{v4: true}
	only6 = families{v6: true}
	dual  = families{v4: true, v6: true}
)
