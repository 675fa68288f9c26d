// Package wording words the events of a watch, a diff or a plan for people.
package wording

import (
	"cmp"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/modeljson"
)

// Describer words events. It is not safe for concurrent use.
type Describer struct {
	// MainTable goes without saying.
	MainTable uint32
	// LinkName, if set, names the links that settings refer to by index. It
	// returns "" for one that it does not know.
	LinkName func(index int) string

	kinds []Kind
}

// Kind is the words for one kind of row.
type Kind struct {
	Object core.Objects
	// Word starts the line of an event.
	Word string
	// Spellings is what an operator may type for the kind, the usual one first.
	Spellings []string

	describe func(*Describer, *core.Event) string
}

// Kinds returns the words for every kind of row, in the order of the help.
func Kinds() []Kind {
	return []Kind{
		phrases[core.Link]{row: linkPhrases, prepare: (*Describer).prepareLinks}.kind("link", "links"),
		phrases[core.Address]{row: addressPhrases}.kind("address", "addrs", "addr", "addresses"),
		phrases[core.Neighbor]{row: neighborPhrases}.kind("neighbor", "neighbors", "neighbours", "neighbour", "neigh"),
		phrases[core.Route]{row: routePhrases, prepare: (*Describer).prepareRoutes}.kind("route", "routes"),
		phrases[core.Rule]{row: rulePhrases}.kind("rule", "rules"),
		phrases[core.NextHopObject]{row: nextHopPhrases}.kind("nexthop", "nexthops"),
		phrases[core.ForwardingEntry]{row: forwardingPhrases}.kind("fdb", "fdb", "forwarding_entries"),
		phrases[core.Stack]{row: stackPhrases}.kind("stack", "stacks"),
	}
}

// Names lists the usual spelling of each of the kinds.
func Names(objects core.Objects) []string {
	var names []string
	for _, k := range Kinds() {
		if objects&k.Object != 0 {
			names = append(names, k.Spellings[0])
		}
	}
	return names
}

// Describe returns the kind of row, what it is known by, and then the row's
// main facts or what changed in it. The text holds names as raw bytes.
func (d *Describer) Describe(e *core.Event) (word, text string) {
	if d.kinds == nil {
		d.kinds = Kinds()
	}
	object := e.Object()
	for _, k := range d.kinds {
		if k.Object == object {
			return k.Word, k.describe(d, e)
		}
	}
	return "", ""
}

// phrases is how rows of type T are worded.
type phrases[T core.Row] struct {
	// row returns what a row is known by, and its main facts.
	row func(*Describer, *T) (name, facts string)
	// prepare, if set, edits copies of a changed row so that they read better.
	prepare func(d *Describer, old, now *T)
}

func (p phrases[T]) kind(word string, spellings ...string) Kind {
	k := kind.For[T]()
	var encoder *modeljson.Encoder[T]
	changed := func(d *Describer, delta core.Delta[T]) string {
		fields := delta.Fields()
		if len(fields) == 0 {
			return ""
		}
		// Aligning takes out what is no difference, such as counters and timers.
		old, now := *delta.Old, *delta.New
		if k.Align != nil {
			k.Align(&old, &now)
		}
		if p.prepare != nil {
			p.prepare(d, &old, &now)
		}
		if encoder == nil {
			encoder = new(modeljson.NewEncoder[T]())
		}
		return describeFields(fields, encoder.Append(nil, &old), encoder.Append(nil, &now))
	}
	return Kind{k.Object(), word, append(spellings, word), func(d *Describer, e *core.Event) string {
		delta := k.Delta(e)
		name, facts := p.row(d, delta.Row())
		if detail := cmp.Or(changed(d, delta), facts); detail != "" {
			return name + ": " + detail
		}
		return name
	}}
}

// join puts a space between the words that are not empty.
func join(words ...string) string {
	var b strings.Builder
	for _, word := range words {
		if word != "" && b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(word)
	}
	return b.String()
}
