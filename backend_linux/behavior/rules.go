package behavior

import (
	"encoding/binary"
	"reflect"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

type rules = backend.Table[core.Rule]

// sameRule allows for the flags, which are all that the kernel ever edits in a rule.
func sameRule(a, b *core.Rule) bool {
	if a.Source != b.Source || a.Destination != b.Destination || a.Table != b.Table || a.Mark != b.Mark {
		return false
	}
	other := *b
	other.Flags = a.Flags
	return reflect.DeepEqual(a, &other)
}

// conditionsTag spreads the thousands of rules that a container host has at one priority.
func conditionsTag(r *core.Rule) backend.Tag {
	source, destination := r.Source.Addr().As16(), r.Destination.Addr().As16()
	conditions := binary.BigEndian.AppendUint64(append(source[:], destination[:]...), uint64(r.Table)<<32|uint64(r.Mark.Value))
	return hasConditions.hashed(append(append(conditions, r.InLink...), r.OutLink...))
}

func ruleTags(r *core.Rule, visit func(backend.Tag)) {
	visit(conditionsTag(r))
	for _, name := range [...]string{r.InLink, r.OutLink} {
		if name != "" {
			visit(namesLink.hashed([]byte(name)))
		}
	}
	if r.Action == core.RuleActionGoto {
		visit(goesToPriority.tag(r.Goto))
	}
}

// applyRule allows for equal rules, of which Linux keeps any number. A notice about a rule
// that a dump has may be about that one or about its twin, and only another reading tells.
func applyRule(t rules, n *backend.Notice, r *core.Rule) {
	id := t.Find(r)
	ambiguous := id != backend.NoRow && t.IsDump()
	if ambiguous {
		t.Reread(backend.EveryLink, backend.Unreliable)
	}
	if n.Action == backend.Delete {
		t.Remove(id)
	} else if !ambiguous {
		t.Add(r)
	}
	if t.HasTagged(goesToPriority.tag(r.Priority.Value)) {
		t.Reread(backend.EveryLink, backend.Outdated) // for core.RuleFlagsUnresolved
	}
}

// rulesAfterLink is for the flags that say whether a rule's link exists.
func rulesAfterLink(t rules, old, now *core.Link) {
	if old != nil && now != nil && old.Name == now.Name {
		return
	}
	for _, link := range [...]*core.Link{old, now} {
		if link != nil && t.HasTagged(namesLink.hashed([]byte(link.Name))) {
			t.Reread(backend.EveryLink, backend.Outdated)
		}
	}
}
