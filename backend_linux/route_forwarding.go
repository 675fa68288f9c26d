//go:build linux

package linux

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

var (
	_ backend.ForwardingEntries = (*Backend)(nil)
	_ backend.Stacks            = (*Backend)(nil)
)

// ForwardingEntries implements backend.ForwardingEntries.
func (b *Backend) ForwardingEntries(ctx context.Context, filter core.ForwardingFilter) iter.Seq2[core.ForwardingEntry, error] {
	r := &request{kind: unix.RTM_GETNEIGH, flags: unix.NLM_F_DUMP}
	wire.AddForwardingFilter(&r.body, &filter)
	return list(ctx, b, "list forwarding entries", r, (*wire.Decoder).ForwardingEntry)
}

// planForwardingEntry looks at the link first. The kernel would pass over a
// wrong Master, and put the address among an ordinary link's filters.
func (p *planner) planForwardingEntry(kind, flags uint16, e *core.ForwardingEntry) (plan, error) {
	r := &request{kind: kind, flags: flags}
	if err := wire.AddForwardingEntry(&r.body, e); err != nil {
		return plan{}, err
	}
	return plan{steps: func(ctx context.Context) error {
		for link, err := range p.backend.Links(ctx, core.LinkFilter{Index: e.LinkIndex}) {
			switch {
			case err != nil:
				return err
			case e.Master == 0 && link.Kind != "vxlan":
				return fmt.Errorf("%w: %q is no VXLAN link, and the entry has no Master", fs.ErrInvalid, link.Name)
			case e.Master != 0 && e.Master != link.Master && (e.Master != link.Index || link.Kind != "bridge"):
				return fmt.Errorf("%w: link %d is not the bridge of %q", fs.ErrInvalid, e.Master, link.Name)
			}
		}
		return p.backend.send(ctx, r)
	}}, nil
}

// Stacks implements backend.Stacks.
func (b *Backend) Stacks(ctx context.Context) iter.Seq2[core.Stack, error] {
	return func(yield func(core.Stack, error) bool) {
		for _, family := range [...]core.Family{core.IPv4, core.IPv6} {
			r := &request{kind: unix.RTM_GETNETCONF}
			wire.AddStackQuery(&r.body, family)
			stack, err := get(ctx, b, r, wire.Decoder{}, (*wire.Decoder).Stack)
			if family == core.IPv6 && errors.Is(err, unix.EOPNOTSUPP) {
				return // the host has no IPv6
			}
			if !yield(stack, describe("list stacks", "", err)) || err != nil {
				return
			}
		}
	}
}

// setStack writes a sysctl, as rtnetlink can only read the switch.
func (b *Backend) setStack(c core.SetStack) error {
	if !c.Forwarding.Valid {
		return nil
	}
	if b.multicast == nil { // there is no real kernel behind the sockets, and /proc is not theirs
		return errors.ErrUnsupported
	}
	path, value := "/proc/sys/net/"+c.Family.String()+"/conf/all/forwarding", "0"
	if c.Forwarding.Value {
		value = "1"
	}
	// The file belongs to the namespace of the thread that opens it.
	fd, err := b.within(func() (int, error) { return unix.Open(path, unix.O_WRONLY|unix.O_CLOEXEC, 0) })
	if err != nil {
		return &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer func() { _ = unix.Close(fd) }()
	for {
		_, err := unix.Write(fd, []byte(value))
		if err == nil {
			return nil
		}
		if !errors.Is(err, unix.EINTR) {
			return &fs.PathError{Op: "write", Path: path, Err: err}
		}
	}
}
