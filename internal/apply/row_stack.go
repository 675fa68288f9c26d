package apply

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/row"
)

type stacks struct{ plain[core.Stack] }

func (stacks) Complete(_ *resolver, w *wish[core.Stack]) *fieldError {
	if w.row.Family != core.IPv4 && w.row.Family != core.IPv6 {
		return mistake("family", `want "ipv4" or "ipv6"`)
	}
	return nil
}

func (stacks) OwnerOf(*core.Stack, func(int) *core.Link) owner { return operator }
func (stacks) Slot(s *core.Stack) row.Key                      { return kind.Stacks.Key(s) }
func (stacks) Family(s *core.Stack) row.Key                    { return kind.Stacks.Key(s) }
func (stacks) Essence(s *core.Stack) core.Stack                { return *s }
func (stacks) Describe(s *core.Stack) string                   { return s.Family.String() + " forwarding" }

// Plan never removes a stack, which a host has for good.
func (stacks) AddOps(s *slot[core.Stack]) {
	for i := range s.pairs {
		if p := &s.pairs[i]; p.target != nil {
			o := s.put(stageStacks, s.stepOf(p), p, func(stack core.Stack) core.Change {
				return core.SetStack{Family: stack.Family, Forwarding: core.Some(stack.Forwarding)}
			})
			o.effect.drops = true // a router forgets the default routes that it was advertised
			s.add(o)
		}
	}
}
