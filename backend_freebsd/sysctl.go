package freebsd

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/tuning"
)

const (
	// smallDump holds a small host's table. Up to this size the kernel takes no
	// global lock, and a table that does not fit is given up on at once.
	smallDump = 16 << 10
	// longestMessage is more than any message of a dump takes.
	longestMessage = 1 << 10
	// oneLinkDump holds a link with a few addresses, and has fewer pages to wire.
	oneLinkDump = 2 << 10
	// attempts bounds every loop that asks the kernel again.
	attempts = 8
)

// errStopped unwinds a listing whose consumer wants no more rows.
var errStopped = errors.New("the consumer stopped")

// uninterrupted repeats a call that a signal cut short.
func uninterrupted(call func() error) error {
	err := call()
	for try := 1; err == bsdkernel.EINTR && try < attempts; try++ {
		err = call()
	}
	return err
}

func (b *Backend) sysctl(mib []int32, into []byte) (n int, err error) {
	err = uninterrupted(func() error {
		n, err = b.kernel.Sysctl(mib, into)
		return err
	})
	return n, err
}

// sysctlNumber reads a variable of type int.
func (b *Backend) sysctlNumber(name string) (uint32, error) {
	var value [4]byte
	err := uninterrupted(func() error {
		n, err := b.kernel.SysctlByName(name, value[:])
		if err == nil && n != len(value) {
			return fmt.Errorf("%w: %d bytes for a number", wire.ErrMalformed, n)
		}
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("sysctl %s: %w", name, err)
	}
	return b.layout.Uint32(value[:]), nil
}

// isSince reports whether the kernel is known to be of that release or a later one.
func (b *Backend) isSince(release uint32) bool {
	running, _ := b.release() // what depends on it for its results reports the error
	return running >= release
}

func (b *Backend) ioctl(call bsdkernel.Ioctl) error {
	return uninterrupted(func() error { return b.kernel.Ioctl(call) })
}

// dump returns a whole table. Asking for its size walks the table once more, so
// it first tries a small buffer, and then one of bytesPerLink for each link.
func (b *Backend) dump(ctx context.Context, mib []int32, bytesPerLink int) ([]byte, error) {
	data, err := b.dumpInto(ctx, mib, smallDump)
	if err != bsdkernel.ENOMEM {
		return data, err
	}
	tuning.ExpectMuch()
	if bytesPerLink > 0 {
		// This is the highest index, or 0 if the kernel will not tell.
		links, _ := b.sysctlNumber("net.link.generic.system.ifcount")
		if guess := int(min(links, math.MaxUint16)) * bytesPerLink; guess > smallDump {
			data, err = b.dumpInto(ctx, mib, withSlack(guess, 0))
		}
	}
	if err == bsdkernel.ENOMEM {
		return b.dumpMeasured(ctx, mib)
	}
	return data, err
}

func (b *Backend) dumpMeasured(ctx context.Context, mib []int32) ([]byte, error) {
	for try := range attempts {
		size, err := b.sysctl(mib, nil)
		if err != nil || size == 0 {
			return nil, err
		}
		data, err := b.dumpInto(ctx, mib, withSlack(size, try))
		// A route dump comes back empty if the buffer cannot be wired.
		if err != bsdkernel.ENOMEM && (err != nil || len(data) > 0) {
			return data, err
		}
	}
	return nil, fmt.Errorf("the table outgrew its buffer %d times, or exceeds vm.max_user_wired: %w", attempts, bsdkernel.ENOMEM)
}

// withSlack starts small, as the kernel wires every page of the buffer.
func withSlack(size, try int) int {
	return int(min(int64(size)+int64(size)/64<<try+8*longestMessage, math.MaxInt32))
}

// dumpInto returns ENOMEM unless the reply leaves room for another message: the
// kernel cuts a route dump to the buffer without an error.
func (b *Backend) dumpInto(ctx context.Context, mib []int32, size int) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	buffer := make([]byte, size)
	n, err := b.sysctl(mib, buffer)
	if err != nil {
		return nil, err
	} else if n > size-longestMessage {
		return nil, bsdkernel.ENOMEM
	}
	return buffer[:n], nil
}

// eachMessage visits the messages of a dump until visit returns an error.
func (b *Backend) eachMessage(ctx context.Context, data []byte, visit func(wire.Message) error) error {
	const cancelEvery = 256
	for n := 1; len(data) > 0; n++ {
		message, rest, err := b.layout.Next(data)
		if err == nil && n%cancelEvery == 0 {
			err = ctx.Err()
		}
		if err == nil {
			err = visit(message)
		}
		if err != nil {
			return err
		}
		data = rest
	}
	return nil
}
