package ifkit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/guard"
	"github.com/ifkit/ifkit/internal/row"
)

// Apply makes the changes in order and stops at the first that fails, which it
// returns as a [*core.ChangeError]. The earlier ones stay made. If any change
// is not valid, none is made, and the error matches fs.ErrInvalid.
func (h *Host) Apply(ctx context.Context, changes ...core.Change) error {
	if failed := h.apply(ctx, changes, false); len(failed) > 0 {
		return failed[0]
	}
	return nil
}

// ApplyAll is Apply that goes on after a change that the kernel refuses, and
// returns every failure in order. It is the faster of the two, as changes can
// then share a system call. If any change is not valid, none is made, and it
// returns those that are not.
func (h *Host) ApplyAll(ctx context.Context, changes ...core.Change) []*core.ChangeError {
	return h.apply(ctx, changes, true)
}

// CreateLink makes a link, and returns it with its new index. The link needs a
// Name, and must stay in the host's namespace.
func (h *Host) CreateLink(ctx context.Context, link core.AddLink) (core.Link, error) {
	if link.Name == "" || link.Namespace != "" || link.NamespacePID != 0 {
		return core.Link{}, &core.Error{Op: link.String(), Reason: "only a link with a name, in this namespace, can be found again", Err: fs.ErrInvalid}
	}
	if err := h.Apply(ctx, link); err != nil {
		return core.Link{}, err
	}
	return h.LinkByName(ctx, link.Name, 0)
}

func (h *Host) apply(ctx context.Context, changes []core.Change, keepGoing bool) []*core.ChangeError {
	var invalid []*core.ChangeError
	ready, copied := changes, false
	for position, change := range changes {
		plain, replaced, err := h.prepare(change)
		if err != nil {
			invalid = append(invalid, &core.ChangeError{Position: position, Err: err})
		}
		if replaced && !copied {
			ready, copied = slices.Clone(changes), true
		}
		if replaced {
			ready[position] = plain
		}
	}
	switch {
	case len(invalid) > 0 || len(changes) == 0:
		return invalid
	case h.verbatim:
		return h.source().Apply(ctx, ready, keepGoing)
	}
	return guard.Apply(ctx, h.source(), ready, keepGoing)
}

// prepare returns a valid change as one of core's values, with its scope inferred.
func (h *Host) prepare(change core.Change) (plain core.Change, replaced bool, err error) {
	value := reflect.ValueOf(change)
	if value.Kind() == reflect.Pointer { // which has the methods of a change too
		value, replaced = value.Elem(), true
	}
	if !value.IsValid() {
		return nil, false, &core.Error{Op: "apply a nil change", Err: fs.ErrInvalid}
	}
	if value.Type().PkgPath() != reflect.TypeFor[core.AddLink]().PkgPath() {
		return nil, false, &core.Error{Op: fmt.Sprintf("apply a %T", change), Reason: "only package core's types are changes", Err: invalidChange{errors.ErrUnsupported}}
	}
	if replaced {
		change, _ = reflect.TypeAssert[core.Change](value)
	}
	err = change.Validate()
	if err != nil && (!h.verbatim || !errors.Is(err, row.ErrUnintended)) {
		return nil, false, &core.Error{Op: change.String(), Err: invalidChange{err}}
	}
	if inferred := withInferredScope(change); inferred != nil {
		return inferred, true, nil
	}
	return change, replaced, nil
}

// invalidChange matches fs.ErrInvalid, and whatever its cause does.
type invalidChange struct{ error }

func (e invalidChange) Unwrap() error      { return e.error }
func (invalidChange) Is(target error) bool { return target == fs.ErrInvalid }

// withInferredScope returns nil for a change that keeps its scope.
func withInferredScope(change core.Change) core.Change {
	switch c := change.(type) {
	case core.PutAddress:
		if addr := c.Address.Prefix.Addr(); c.InferScope && c.Address.Scope == core.ScopeGlobal && addr.Is4() && addr.IsLoopback() {
			c.Address.Scope = core.ScopeHost
			return c
		}
	case core.PutRoute:
		if c.InferScope && c.Route.Scope == core.ScopeGlobal && c.Route.Destination.Addr().Is4() {
			c.Route.Scope = scopeOfRoute(&c.Route)
			return c
		}
	}
	return nil
}

func scopeOfRoute(r *core.Route) core.Scope {
	switch r.Type {
	case core.RouteLocal:
		return core.ScopeHost
	case core.RouteBroadcast, core.RouteMulticast, core.RouteAnycast:
		return core.ScopeLink
	case 0, core.RouteUnicast:
		if !r.Gateway.IsValid() && len(r.Multipath) == 0 && r.ID == 0 {
			return core.ScopeLink
		}
	}
	return core.ScopeGlobal
}
