package listing

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/inplace"
	"github.com/ifkit/ifkit/internal/kind"
)

// Rules lists policy rules.
func Rules(ctx context.Context, b backend.Backend, filter core.RuleFilter) iter.Seq2[core.Rule, error] {
	return offered(ctx, b, kind.Rules, filter.Match, func(source backend.Rules) iter.Seq2[core.Rule, error] {
		return source.Rules(ctx, filter)
	})
}

// NextHopObjects lists next-hop objects.
func NextHopObjects(ctx context.Context, b backend.Backend, filter core.NextHopObjectFilter) iter.Seq2[core.NextHopObject, error] {
	return offered(ctx, b, kind.NextHopObjects, filter.Match, func(source backend.NextHopObjects) iter.Seq2[core.NextHopObject, error] {
		return source.NextHopObjects(ctx, filter)
	})
}

// ForwardingEntries lists forwarding entries.
func ForwardingEntries(ctx context.Context, b backend.Backend, filter core.ForwardingFilter) iter.Seq2[core.ForwardingEntry, error] {
	return offered(ctx, b, kind.ForwardingEntries, filter.Match, func(source backend.ForwardingEntries) iter.Seq2[core.ForwardingEntry, error] {
		return source.ForwardingEntries(ctx, filter)
	})
}

// Stacks lists what the host sets for each IP version.
func Stacks(ctx context.Context, b backend.Backend) iter.Seq2[core.Stack, error] {
	all := func(*core.Stack) bool { return true }
	return offered(ctx, b, kind.Stacks, all, func(source backend.Stacks) iter.Seq2[core.Stack, error] { return source.Stacks(ctx) })
}

// offered lists a kind that a backend offers by implementing Source.
func offered[Source any, T core.Row](ctx context.Context, b backend.Backend, k kind.Of[T], match func(*T) bool, list func(Source) iter.Seq2[T, error]) iter.Seq2[T, error] {
	source, ok := b.(Source)
	if !ok {
		return func(yield func(T, error) bool) {
			yield(*new(T), &core.Error{Op: "list " + k.Plural, Reason: "this system has none", Err: errors.ErrUnsupported})
		}
	}
	return refine(b, inplace.Of(list(source)), func(names *namer, row *T) (kept bool, err error) {
		if !match(row) {
			return false, nil
		}
		k.Links(row, func(index *int, name *string) { err = cmp.Or(err, names.name(ctx, *index, name)) })
		return true, err
	})
}
