package native

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/paths"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/snapshot"
)

// place is an open network stack. It has a label only under --all-netns.
type place struct {
	*namespaces.Namespace
	app  *app
	host *ifkit.Host
}

func behaviorOf(host *ifkit.Host) *backend.Behavior { return backend.Of(host).Behavior() }

// finder returns a new way to ask the place where its packets go.
func (p place) finder() *paths.Finder { return &paths.Finder{Host: p.host, FIB: p.app.env.Table} }

// needed returns the parts if the host needs them to tell what others always
// do. There they cost requests for each link, and for each IPv6 address.
func (p place) needed(parts core.LinkParts) core.LinkParts {
	if behaviorOf(p.host).RelativesNeed == 0 {
		return 0
	}
	return parts
}

// readable returns the parts, or none for a recording that holds only the tables.
func (p place) readable(ctx context.Context, parts core.LinkParts) core.LinkParts {
	if p.app.ownKernel || p.needed(parts) == 0 {
		return parts
	}
	for _, err := range p.host.Links(ctx, core.LinkFilter{Index: 1, With: core.WithBriefDetails}) {
		if err != nil {
			return 0
		}
	}
	return parts
}

// visit is what was read from a place.
type visit[T any] struct {
	*namespaces.Namespace
	result T
}

// unreadError is the namespaces that could not be read, while others could.
type unreadError struct {
	failures []error
	total    int
}

func (e *unreadError) Error() string {
	return fmt.Sprintf("%d of %d namespaces are not shown; the first is %v", len(e.failures), e.total, e.failures[0])
}

// chosenNamespaces lists the places that the flags choose.
func (a *app) chosenNamespaces() ([]*namespaces.Namespace, error) {
	if err := a.enter(); err != nil {
		return nil, err
	}
	if a.allNetns {
		return namespaces.All()
	}
	return []*namespaces.Namespace{{Own: a.netns == "", Paths: []string{a.netnsPath}}}, nil
}

// at opens one of those for as long as use runs.
func (a *app) at(namespace *namespaces.Namespace, use func(place) error) error {
	open := a.host
	if a.allNetns {
		open = namespace.Open
	}
	host, err := open()
	if err != nil {
		return err
	}
	if a.allNetns {
		defer host.Close()
	}
	return use(place{namespace, a, host})
}

// visitPlaces reads each place that the flags choose, and passes on the results
// in order. Only a few are open at once, however many there are. A namespace
// that has gone meanwhile is left out. One that cannot be read fails the command
// with an *unreadError, but only after the rest are used.
func visitPlaces[T any](ctx context.Context, a *app, read func(context.Context, place) (T, error), use func([]visit[T]) error) error {
	all, err := a.chosenNamespaces()
	if err != nil {
		return err
	}
	const mostAtOnce = 8
	visits, failures := make([]visit[T], len(all)), make([]error, len(all))
	var readers errgroup.Group
	readers.SetLimit(min(2*runtime.GOMAXPROCS(0), mostAtOnce))
	for i, namespace := range all {
		readers.Go(func() error {
			visits[i].Namespace = namespace
			failures[i] = a.at(namespace, func(p place) (err error) {
				visits[i].result, err = read(ctx, p)
				return err
			})
			return nil
		})
	}
	_ = readers.Wait() // each has its own place in failures
	if !a.allNetns && failures[0] != nil {
		return failures[0]
	}

	var done []visit[T]
	unread := &unreadError{total: len(all)}
	for i, v := range visits {
		if failures[i] == nil {
			done = append(done, v)
		} else if !errors.Is(failures[i], namespaces.ErrGone) {
			unread.failures = append(unread.failures, fmt.Errorf("%q: %w", v.Netns, failures[i]))
		}
	}
	err = use(done)
	if a.unsteady.Swap(false) {
		a.env.Warnf("ifkit: the host kept changing, so a row may be missing or repeated; a snapshot is exact\n")
	}
	if len(unread.failures) > 0 {
		return unread
	}
	return err
}

// nameParents names the parents that are in other namespaces. Under --all-netns
// it needs every link of every place.
func nameParents[T any](ctx context.Context, a *app, visits []visit[T], linksOf func(T) []*core.Link) error {
	if !a.live() {
		return nil
	}
	if !a.allNetns {
		return a.at(visits[0].Namespace, func(p place) error { return namespaces.NameParents(ctx, p.host, linksOf(visits[0].result)) })
	}
	listed := make([]namespaces.Listed, len(visits))
	for i, v := range visits {
		listed[i] = namespaces.Listed{Namespace: v.Namespace, Links: linksOf(v.result)}
	}
	return namespaces.NameAllParents(ctx, listed)
}

// unlessHeld returns err, or else an error for a snapshot that was taken without
// the kind. It would pass for an empty table.
func (p place) unlessHeld(object core.Objects, err error) error {
	if stored, isStored := backend.Of(p.host).(snapshot.Backend); err == nil && isStored && !stored.Snapshot.Contents.Has(object) {
		return &core.Error{Op: "list " + object.String(), Reason: "the snapshot does not hold them", Err: errors.ErrUnsupported}
	}
	return err
}
