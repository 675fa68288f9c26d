//go:build linux

package linux

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/hint"
	"github.com/ifkit/ifkit/internal/netlink"
)

const (
	// maxChangeSize keeps the length of every attribute within its 16 bits.
	maxChangeSize = netlink.MaxBody
	// defaultRoom is net.core.rmem_default as Linux sets it.
	defaultRoom = 212992
)

// replyCost bounds what a reply takes of the socket's room: the kernel counts
// its bookkeeping, rounds up, and before Linux 4.3 echoes the request.
func replyCost(r *request) int { return 1536 + 2*len(r.body) }

// applier makes one list of changes.
//
// The kernel queues a refusal before the send returns, so silence is success.
// It goes on through a datagram after a refusal, so changes share one only when
// the caller would go on too, and only as many as the socket has room to refuse.
type applier struct {
	*conn
	planner
	changes []core.Change
	failed  []*core.ChangeError
	warn    func(position int, text string)
	// room is for the replies to one datagram; 0 sends each change by itself.
	room    int
	replies []byte

	// The datagram holds the changes from first on, one for each of kinds.
	datagram []byte
	first    int
	kinds    []uint16
	cost     int
	// awaited is set if its last change asks to be acknowledged.
	awaited bool
}

// Apply implements backend.Backend.
func (b *Backend) Apply(ctx context.Context, changes []core.Change, keepGoing bool) []*core.ChangeError {
	c, err := b.take()
	if err != nil {
		return backend.Refuse(changes, keepGoing, "", err)
	}
	defer b.release(c)
	buf := usualBuffers.take()
	defer usualBuffers.Put(buf)
	a := applier{conn: c, planner: planner{backend: b}, changes: changes, warn: hint.Warnings(ctx), replies: *buf}
	defer a.namespaces.close()
	if keepGoing && len(changes) > 1 {
		a.room = defaultRoom
		if sized, ok := c.Socket.(sizedSocket); ok {
			a.room = min(sized.Room(), defaultRoom)
		}
	}
	for position := 0; position < len(changes) && err == nil && (keepGoing || a.failed == nil); position++ {
		err = a.add(ctx, position)
	}
	// Whether those in the datagram were made is not known, and the rest are not tried.
	for position := a.first; err != nil && position < len(changes) && (keepGoing || a.failed == nil); position++ {
		a.fail(position, err)
	}
	return a.failed
}

func (a *applier) fail(position int, err error) {
	a.failed = append(a.failed, &core.ChangeError{Position: position, Err: describe(a.changes[position].String(), "", err)})
}

// add makes a change, or leaves it in the datagram. Its error, like flush's, is
// one that ends the whole list.
func (a *applier) add(ctx context.Context, position int) error {
	planned, failure := a.plan(a.changes[position])
	r := planned.request
	if failure == nil && r != nil && len(r.body) > maxChangeSize {
		failure = unix.EMSGSIZE
	}
	queued := failure == nil && r != nil
	if !queued || a.cost+replyCost(r) > a.room {
		if err := a.flush(ctx); err != nil {
			return err
		}
	}
	if !queued {
		return a.settle(ctx, position, planned, failure)
	}
	isLast := position == len(a.changes)-1
	a.queue(r, isLast || a.warn != nil && (len(a.changes) <= fewChanges || !comesInBulk(r.kind)))
	// A namespace stays open only as long as its request needs.
	if !isLast && a.room > 0 && len(a.namespaces) == 0 {
		return nil
	}
	defer a.namespaces.close()
	return a.flush(ctx)
}

// The kernel attaches a warning only to an acknowledgement, which doubles the
// cost of a route or a neighbour. Only a switch's driver warns of those, so a
// long list of them goes without.
const fewChanges = 1000

func comesInBulk(kind uint16) bool {
	return kind == unix.RTM_NEWROUTE || kind == unix.RTM_DELROUTE || kind == unix.RTM_NEWNEIGH || kind == unix.RTM_DELNEIGH
}

// settle deals with a change that is not a single request.
func (a *applier) settle(ctx context.Context, position int, planned plan, failure error) error {
	defer a.namespaces.close()
	if err := ctx.Err(); err != nil {
		return err
	}
	if failure == nil && planned.steps != nil {
		if a.warn != nil {
			ctx = hint.WithWarnings(ctx, func(_ int, text string) { a.warn(position, text) })
		}
		failure = planned.steps(ctx)
	}
	if failure != nil {
		a.fail(position, failure)
	}
	a.first++
	return nil
}

func (a *applier) queue(r *request, acknowledged bool) {
	a.seq++
	start := len(a.datagram)
	a.datagram = r.appendTo(a.datagram, a.seq)
	if acknowledged {
		binary.NativeEndian.PutUint16(a.datagram[start+6:], r.flags|unix.NLM_F_REQUEST|unix.NLM_F_ACK)
	}
	a.kinds, a.cost, a.awaited = append(a.kinds, r.kind), a.cost+replyCost(r), acknowledged
}

// flush sends the datagram, and notes what became of its changes.
func (a *applier) flush(ctx context.Context) error {
	if len(a.kinds) == 0 {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := a.sendAll(a.datagram); err != nil {
		return err
	}
	for a.awaited || len(a.kinds) > 0 && a.Readable() {
		if err := a.readReply(); err != nil {
			return err
		}
	}
	a.first += len(a.kinds)
	a.datagram, a.kinds, a.cost, a.pending = a.datagram[:0], a.kinds[:0], 0, false
	return nil
}

// readReply takes the changes up to the one that is answered out of kinds.
func (a *applier) readReply() error {
	datagram, err := a.receive(a.replies)
	if err == unix.EAGAIN && !a.awaited {
		return nil
	}
	if err == unix.EAGAIN {
		// The changes are made, so their outcome is awaited even after a cancellation.
		datagram, err = a.next(context.Background(), a.replies)
	}
	if errors.Is(err, unix.ENOBUFS) {
		return fmt.Errorf("the kernel's answer was lost, so the change may have been made: %w", err)
	}
	if err != nil {
		return err
	}
	m, _, err := netlink.NativeOrder().Cut(datagram)
	if err != nil {
		return err
	}
	later := a.seq - m.Seq
	if m.Type != netlink.TypeError || later >= uint32(len(a.kinds)) {
		return otherReply()
	}
	earlier := len(a.kinds) - 1 - int(later)
	position := a.first + earlier
	warning, err := verdictOf(m, a.kinds[earlier])
	if err != nil {
		a.fail(position, err)
	} else if warning != "" && a.warn != nil {
		a.warn(position, warning)
	}
	a.first, a.kinds, a.awaited = position+1, a.kinds[earlier+1:], a.awaited && later > 0
	return nil
}

// send makes one write of a plan's steps, and returns the kernel's verdict.
func (b *Backend) send(ctx context.Context, r *request) error {
	if len(r.body) > maxChangeSize {
		return unix.EMSGSIZE
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	c, err := b.take()
	if err != nil {
		return err
	}
	defer b.release(c)
	buf := usualBuffers.take()
	defer usualBuffers.Put(buf)
	m, err := c.exchange(context.WithoutCancel(ctx), &request{r.kind, r.flags | unix.NLM_F_ACK, r.body}, *buf)
	if err != nil {
		return err
	}
	if m.Type != netlink.TypeError {
		return otherReply()
	}
	warning, err := verdictOf(m, r.kind)
	if warn := hint.Warnings(ctx); warning != "" && warn != nil {
		warn(0, warning)
	}
	return err
}
