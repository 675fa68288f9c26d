//go:build linux

package linux

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/core"
)

// plan is how one change is made. The zero plan does nothing, and succeeds.
type plan struct {
	// request is the whole change, and may share a datagram with others.
	request *request
	// steps is for a change that needs several requests, or must read first. It
	// runs once every earlier change is made, and writes with Backend.send.
	steps func(context.Context) error
}

// single is the plan of one request.
func single(r *request, err error) (plan, error) { return plan{request: r}, err }

// planner turns changes into plans.
type planner struct {
	backend *Backend
	// namespaces stay open until the plans have been carried out.
	namespaces openNamespaces
}

// errOtherChange is how a part of the planner passes a change on to the next.
var errOtherChange = errors.New("not a change of this part")

func (p *planner) plan(change core.Change) (plan, error) {
	if planned, err := p.planLink(change); err != errOtherChange {
		return planned, err
	}
	if planned, err := p.planRouting(change); err != errOtherChange {
		return planned, err
	}
	switch c := change.(type) {
	case core.PutAddress:
		return single(putAddress(&c), nil)
	case core.DeleteAddress:
		return single(addressRequest(unix.RTM_DELADDR, 0, &c.Address, !c.AnyLength), nil)
	case core.PutNeighbor:
		return single(putNeighbor(&c), nil)
	case core.DeleteNeighbor:
		return single(deleteNeighbor(&c.Neighbor), nil)
	}
	return plan{}, fmt.Errorf("a change of type %T: %w", change, errors.ErrUnsupported)
}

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
