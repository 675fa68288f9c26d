package apply

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/row"
)

type stacks struct{ plain[core.Stack] }

func (stacks) complete(_ *resolver, w *wish[core.Stack]) *fieldError {
	if w.row.Family != core.IPv4 && w.row.Family != core.IPv6 {
		return mistake("family", `want "ipv4" or "ipv6"`)
	}
	return nil
}

func (stacks) ownerOf(*core.Stack, func(int) *core.Link) owner { return operator }
func (stacks) slot(s *core.Stack) row.Key                      { return kind.Stacks.Key(s) }
func (stacks) family(s *core.Stack) row.Key                    { return kind.Stacks.Key(s) }
func (stacks) essence(s *core.Stack) core.Stack                { return *s }
func (stacks) describe(s *core.Stack) string                   { return s.Family.String() + " forwarding" }

// plan never removes a stack, which a host has for good.
func (stacks) plan(s *slot[core.Stack]) {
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
