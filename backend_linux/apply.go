//go:build linux

package linux

import (
	"context"
	"encoding/binary"
	"io/fs"
	"math"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

const (
	// The kernel goes on through a datagram after an error, so changes share one
	// only when the caller would go on too. The socket's buffer must hold an
	// error for each of them.
	changesPerDatagram = 64
	// maxChangeSize keeps the length of every attribute within its 16 bits.
	maxChangeSize = math.MaxUint16
)

func putFlags(mode core.PutMode) uint16 {
	switch mode {
	case core.Update:
		return unix.NLM_F_REPLACE
	case core.Replace:
		return unix.NLM_F_CREATE | unix.NLM_F_REPLACE
	case core.Append:
		return unix.NLM_F_CREATE | unix.NLM_F_APPEND
	case core.Prepend:
		return unix.NLM_F_CREATE
	}
	return unix.NLM_F_CREATE | unix.NLM_F_EXCL
}

// openNamespaces holds the namespaces that requests refer to, until they are sent.
type openNamespaces []*namespace

// open returns a descriptor for IFLA_NET_NS_FD.
func (o *openNamespaces) open(path string) (uint32, error) {
	ns, err := openNamespace(path)
	if err != nil {
		return 0, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	*o = append(*o, ns)
	return uint32(ns.fd), nil
}

func (o *openNamespaces) close() {
	for _, ns := range *o {
		_ = ns.close()
	}
	*o = nil
}

// applier makes one list of changes.
type applier struct {
	*conn
	backend  *Backend
	changes  []core.Change
	failed   []*core.ChangeError
	datagram []byte
	replies  *buffer
}

// Apply implements backend.Backend.
func (b *Backend) Apply(ctx context.Context, changes []core.Change, keepGoing bool) []*core.ChangeError {
	a := applier{backend: b, changes: changes, replies: takeBuffer()}
	defer buffers.Put(a.replies)
	var err error
	if a.conn, err = b.take(); err != nil {
		return backend.Refuse(changes, keepGoing, "", err)
	}
	defer b.release(a.conn)
	most := 1
	if keepGoing {
		most = changesPerDatagram
	}
	for next := 0; next < len(changes) && (keepGoing || a.failed == nil); {
		count, err := a.exchange(ctx, next, min(most, len(changes)-next))
		if err != nil {
			// Whether these were made is not known, and the rest are not tried.
			for end := next + count; next < end || keepGoing && next < len(changes); next++ {
				a.fail(next, err)
			}
			break
		}
		next += count
	}
	return a.failed
}

func (a *applier) fail(position int, err error) {
	a.failed = append(a.failed, &core.ChangeError{Position: position, Err: describe(a.changes[position].String(), "", err)})
}

// exchange sends some of the changes from first on, and returns how many it has
// dealt with. Its error is one that ends the whole list.
func (a *applier) exchange(ctx context.Context, first, most int) (int, error) {
	if err := ctx.Err(); err != nil {
		return 1, err
	}
	p := planner{backend: a.backend}
	defer p.namespaces.close()
	firstSeq, count, lastAt := a.seq+1, 0, 0
	for a.datagram = a.datagram[:0]; count < most && len(a.datagram) < maxChangeSize; count++ {
		planned, err := p.plan(a.changes[first+count])
		r := planned.request
		if err == nil && r == nil {
			if count > 0 {
				break
			}
			if planned.steps != nil {
				err = planned.steps(ctx)
			}
			if err == nil {
				return 1, nil
			}
		}
		if err == nil && len(r.body) > maxChangeSize {
			err = unix.EMSGSIZE
		}
		if err != nil && count > 0 {
			break // it starts the next exchange, so failures stay in order
		} else if err != nil {
			a.fail(first, err)
			return 1, nil
		}
		a.seq++
		lastAt, a.datagram = len(a.datagram), r.appendTo(a.datagram, a.seq)
	}
	// The kernel queues an error before the send returns, so silence is success
	// and only the last change of all is acknowledged.
	isLast := first+count == len(a.changes)
	if flags := a.datagram[lastAt+6:]; isLast {
		binary.NativeEndian.PutUint16(flags, binary.NativeEndian.Uint16(flags)|unix.NLM_F_ACK)
	}
	if err := a.sendAll(a.datagram); err != nil {
		return count, err
	}
	if !isLast {
		if a.pending = a.Readable(); !a.pending {
			return count, nil
		}
		if err := a.ping(); err != nil { // its answer ends the errors
			return count, err
		}
	}
	failedBefore := len(a.failed)
	err := a.readReplies(first, firstSeq)
	if err != nil {
		a.failed = a.failed[:failedBefore]
	}
	return count, err
}

func (a *applier) readReplies(first int, firstSeq uint32) error {
	for a.pending {
		// The changes are made, so their outcome is read even after a cancellation.
		datagram, err := a.next(context.Background(), a.replies[:])
		if err != nil {
			return err
		}
		m, _, err := wire.NativeOrder().Cut(datagram)
		if err != nil {
			return err
		}
		if m.Type != wire.TypeError || m.Seq-firstSeq > a.seq-firstSeq {
			return errOtherReply
		}
		if err := statusOf(m); err != nil {
			a.fail(first+int(m.Seq-firstSeq), err)
		}
		a.pending = m.Seq != a.seq
	}
	return nil
}
