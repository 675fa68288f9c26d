package core

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"strconv"
	"sync"

	"github.com/ifkit/ifkit/internal/blocks"
)

// LinkRef is what [Names] keeps of a link: the part that rows about other
// things show.
type LinkRef struct {
	Index int
	Name  string
	Kind  string // empty when the kernel sent names only
	Type  LinkType
	Up    bool
}

// NameSource is how [Names] asks a kernel. Any function may be nil. ByIndex and
// ByName report a link that does not exist with fs.ErrNotExist.
//
// It is exported for ifkit's own packages. Use Host.NewNames.
type NameSource struct {
	All     func(ctx context.Context) iter.Seq2[LinkRef, error]
	ByIndex func(ctx context.Context, index int) (LinkRef, error)
	ByName  func(ctx context.Context, name string) (LinkRef, error)
	// SingleLookups is how many misses are cheaper one by one than with All.
	SingleLookups int
}

// Names maps link indexes to names and back in constant time. It fetches what
// it lacks, a few links one by one and many with one dump, and remembers that a
// link does not exist. It never notices a change by itself: keep one for one
// task, or keep it current with PutLink and Delete.
//
// It is safe for concurrent use. The zero value holds only what it is given.
type Names struct {
	source NameSource

	mu      sync.Mutex
	byIndex blocks.Index[LinkRef]
	// byName is built on first use, as most listings never need it.
	byName map[string]int
	// altNames has the alternative names that are known, by index.
	altNames map[int][]string
	missing  map[linkKey]error
	lookups  int
	filled   bool
}

// linkKey is an index or a name.
type linkKey struct {
	index int
	name  string
}

// NewNames returns an empty cache that fills itself from source.
func NewNames(source NameSource) *Names { return &Names{source: source} }

// ByIndex returns the link with the index, or an error that matches
// fs.ErrNotExist. It allocates nothing when the answer is cached.
func (n *Names) ByIndex(ctx context.Context, index int) (LinkRef, error) {
	return n.lookup(ctx, linkKey{index: index})
}

// ByName is ByIndex for a name. It finds an alternative name too.
func (n *Names) ByName(ctx context.Context, name string) (LinkRef, error) {
	return n.lookup(ctx, linkKey{name: name})
}

// Cached returns the link with the index if no request is needed for that.
func (n *Names) Cached(index int) (LinkRef, bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.at(index)
}

// Put records a new or changed link.
func (n *Names) Put(ref LinkRef) {
	n.mu.Lock()
	n.put(&ref)
	n.mu.Unlock()
}

// PutLink is Put that records the link's alternative names too, in place of
// those that it had.
func (n *Names) PutLink(l *Link) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.forgetAltNames(l.Index)
	n.put(new(l.Ref()))
	for _, name := range l.AltNames {
		n.putAltName(l.Index, name)
	}
}

// Delete forgets a link.
func (n *Names) Delete(index int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.forgetAltNames(index)
	if old := n.byIndex.Get(index); old != nil {
		n.forgetName(index, old.Name)
		n.byIndex.Delete(index)
	}
}

func (n *Names) put(ref *LinkRef) {
	stored := n.byIndex.Put(ref.Index)
	if n.byName != nil {
		n.forgetName(ref.Index, stored.Name)
		n.byName[ref.Name] = ref.Index
	}
	if len(n.missing) > 0 {
		delete(n.missing, linkKey{index: ref.Index})
		delete(n.missing, linkKey{name: ref.Name})
	}
	*stored = *ref
}

func (n *Names) putAltName(index int, name string) {
	if n.altNames == nil {
		n.altNames = map[int][]string{}
	}
	n.altNames[index] = append(n.altNames[index], name)
	n.indexNames()
	n.byName[name] = index
	delete(n.missing, linkKey{name: name})
}

func (n *Names) forgetAltNames(index int) {
	for _, name := range n.altNames[index] {
		n.forgetName(index, name)
	}
	delete(n.altNames, index)
}

// forgetName leaves a name alone once another link has taken it.
func (n *Names) forgetName(index int, name string) {
	if n.byName[name] == index {
		delete(n.byName, name)
	}
}

func (n *Names) indexNames() {
	if n.byName == nil {
		n.byName = make(map[string]int, n.byIndex.Len())
		for ref := range n.byIndex.Values() {
			n.byName[ref.Name] = ref.Index
		}
	}
}

func (n *Names) at(index int) (LinkRef, bool) {
	if ref := n.byIndex.Get(index); ref != nil {
		return *ref, true
	}
	return LinkRef{}, false
}

func (n *Names) cached(key linkKey) (LinkRef, bool) {
	if key.name == "" {
		return n.at(key.index)
	}
	n.indexNames()
	return n.at(n.byName[key.name])
}

func (n *Names) lookup(ctx context.Context, key linkKey) (LinkRef, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if ref, ok := n.cached(key); ok {
		return ref, nil
	}
	if err := n.missing[key]; err != nil {
		return LinkRef{}, err
	}
	ref, err := n.fetch(ctx, key)
	if errors.Is(err, fs.ErrNotExist) {
		err = key.notFound(err)
		// With no source a miss is free, and a watch must not collect them.
		if n.lookups > 0 {
			if n.missing == nil {
				n.missing = map[linkKey]error{}
			}
			n.missing[key] = err
		}
	}
	return ref, err
}

func (n *Names) fetch(ctx context.Context, key linkKey) (LinkRef, error) {
	single := key.index > 0 && n.source.ByIndex != nil || key.name != "" && n.source.ByName != nil
	if !single && (n.source.All == nil || key == linkKey{}) {
		return LinkRef{}, fs.ErrNotExist
	}
	n.lookups++
	if n.source.All != nil && !n.filled && (!single || n.lookups > n.source.SingleLookups) {
		if err := n.fill(ctx); err != nil {
			return LinkRef{}, err
		}
		if ref, ok := n.cached(key); ok {
			return ref, nil
		}
	}
	if !single {
		return LinkRef{}, fs.ErrNotExist
	}
	// The link may be newer than the dump, or an interrupted dump skipped it.
	var ref LinkRef
	var err error
	if key.name != "" {
		ref, err = n.source.ByName(ctx, key.name)
	} else {
		ref, err = n.source.ByIndex(ctx, key.index)
	}
	if err != nil {
		return LinkRef{}, err
	}
	n.put(&ref)
	if key.name != "" && key.name != ref.Name {
		n.putAltName(ref.Index, key.name)
	}
	return ref, nil
}

func (n *Names) fill(ctx context.Context) error {
	for ref, err := range n.source.All(ctx) {
		if errors.Is(err, ErrInterrupted) {
			break
		}
		if err != nil {
			return err
		}
		n.put(&ref)
	}
	n.filled = true
	return nil
}

func (k linkKey) notFound(cause error) error {
	if _, described := errors.AsType[*Error](cause); described {
		return cause
	}
	if k.name != "" {
		return &Error{Op: "find link", Object: strconv.Quote(k.name), Err: cause}
	}
	return &Error{Op: "find link", Object: strconv.Itoa(k.index), Err: cause}
}
