package freebsd

import (
	"context"
	"errors"
	"fmt"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

const (
	// smallDump holds a small host's table. Up to this size the kernel takes no
	// global lock, and a table that does not fit is given up on at once.
	smallDump = 16 << 10
	// longestMessage is more than any message of a dump takes.
	longestMessage = 1 << 10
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

func (b *Backend) ioctl(call bsdkernel.Ioctl) error {
	return uninterrupted(func() error { return b.kernel.Ioctl(call) })
}

// dump returns a whole table. It first tries a buffer of the guessed size,
// unless that is 0, since asking for the size walks the table once more.
//
// The kernel cuts a route dump to the buffer without an error, so only a reply
// that leaves room for another message is known to be whole.
func (b *Backend) dump(ctx context.Context, mib []int32, guess int) ([]byte, error) {
	for try := range attempts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		size, measured := guess, 0
		if try > 0 || guess == 0 {
			var err error
			if measured, err = b.sysctl(mib, nil); err != nil || measured == 0 {
				return nil, err
			}
			// The kernel wires every page of the buffer, so slack starts small.
			size = measured + measured/64<<try + 8*longestMessage
		}
		buffer := make([]byte, size)
		n, err := b.sysctl(mib, buffer)
		switch {
		case err == bsdkernel.ENOMEM, err == nil && n > size-longestMessage:
		case err != nil:
			return nil, err
		case n == 0 && measured > 0: // how a route dump ends when the buffer cannot be wired
		default:
			return buffer[:n], nil
		}
	}
	return nil, fmt.Errorf("the table outgrew its buffer %d times, or exceeds vm.max_user_wired: %w", attempts, bsdkernel.ENOMEM)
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
