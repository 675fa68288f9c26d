package freebsd

import (
	"context"
	"iter"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// singleLookups is small, as the kernel finds one interface by walking them all.
const singleLookups = 4

// NameSource implements backend.Backend.
func (b *Backend) NameSource() core.NameSource {
	return core.NameSource{All: b.allRefs, ByIndex: b.refByIndex, ByName: b.refByName, SingleLookups: singleLookups}
}

func (b *Backend) allRefs(ctx context.Context) iter.Seq2[core.LinkRef, error] {
	return func(yield func(core.LinkRef, error) bool) {
		var text blocks.Strings
		endWith(yield, "list links", b.eachInterface(ctx, interfaceQuery{family: bsdkernel.AFLink}, func(link *wire.Interface) error {
			if !yield(link.Ref(&text), nil) {
				return errStopped
			}
			return nil
		}, nil))
	}
}

// linkAt returns one link without its costly parts, or ENXIO.
func (b *Backend) linkAt(ctx context.Context, index int) (link core.Link, err error) {
	if index != 0 {
		err = b.eachInterface(ctx, interfaceQuery{index: index, family: bsdkernel.AFLink}, func(raw *wire.Interface) error {
			link = b.layout.Link(raw, new(blocks.Strings))
			return nil
		}, nil)
	}
	if err == nil && link.Index == 0 {
		err = bsdkernel.ENXIO
	}
	return link, err
}

func (b *Backend) refByIndex(ctx context.Context, index int) (core.LinkRef, error) {
	link, err := b.linkAt(ctx, index)
	return link.Ref(), err
}

func (b *Backend) refByName(ctx context.Context, name string) (core.LinkRef, error) {
	index, err := b.indexOf(name)
	if err != nil {
		return core.LinkRef{}, err
	}
	ref, err := b.refByIndex(ctx, index)
	if err == nil && ref.Name != name {
		return core.LinkRef{}, bsdkernel.ENXIO // it went, or was renamed, between the two requests
	}
	return ref, err
}
