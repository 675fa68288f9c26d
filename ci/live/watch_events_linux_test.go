package live

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
)

func spellEvents(events []core.Event) (text string) {
	for _, e := range events {
		encoded, _ := json.Marshal(e)
		text += string(encoded) + "\n"
	}
	return text
}

// eventFacts is what the test needs of an event of any kind.
type eventFacts struct {
	fields []string
	// key says which row it is about, and old and now spell the rows without counters and timers.
	key, old, now string
}

func factsOf(e *core.Event) eventFacts {
	for _, facts := range []eventFacts{
		factsOfKind(kind.Links, e), factsOfKind(kind.Stacks, e), factsOfKind(kind.Addresses, e), factsOfKind(kind.Neighbors, e),
		factsOfKind(kind.NextHopObjects, e), factsOfKind(kind.Routes, e), factsOfKind(kind.Rules, e), factsOfKind(kind.ForwardingEntries, e),
	} {
		if facts.key != "" {
			return facts
		}
	}
	return eventFacts{key: e.Type.String()}
}

func factsOfKind[T core.Row](k kind.Of[T], e *core.Event) eventFacts {
	delta := k.Delta(e)
	if delta.Row() == nil {
		return eventFacts{}
	}
	spell := func(r *T) string {
		if r == nil {
			return ""
		}
		steady := *r
		if k.Align != nil {
			k.Align(&steady, new(*r))
		}
		switch r := any(&steady).(type) {
		case *core.Neighbor:
			r.Used.Value, r.Confirmed.Value, r.Updated.Value, r.References = 0, 0, 0, 0
		case *core.ForwardingEntry:
			r.Updated.Value = 0
		}
		encoded, _ := json.Marshal(steady)
		return string(encoded)
	}
	key := k.Key(delta.Row())
	if key.Text != "" {
		key.Addr = key.Other // an entry with a new remote is the same entry
	}
	return eventFacts{slices.Sorted(slices.Values(delta.Fields())), fmt.Sprint(k.Object(), key), spell(delta.Old), spell(delta.New)}
}

// netEffect counts the rows that the events bring and take away, and notes each key that
// they touch at all, so that a false event and its retraction do not cancel out.
func netEffect(events []core.Event) map[string]int {
	effect := map[string]int{}
	for _, e := range events {
		facts := factsOf(&e)
		effect[facts.key] = 1
		effect[facts.old]--
		effect[facts.now]++
	}
	maps.DeleteFunc(effect, func(row string, count int) bool { return row == "" || count == 0 })
	return effect
}

func summarizeEvents(events []core.Event) (lines []string) {
	for _, e := range events {
		line := fmt.Sprint(e.Type, " ", e.Object())
		if e.Type == core.EventChanged {
			line += fmt.Sprint(" ", factsOf(&e).fields)
		}
		lines = append(lines, line)
	}
	return lines
}

func matchesSummary(got, want []string) bool {
	got = slices.Clone(got)
	for _, line := range want {
		line, repeats := strings.CutSuffix(line, "*")
		at := slices.Index(got, line)
		switch {
		case at < 0:
			return false
		case repeats:
			got = slices.DeleteFunc(got, func(other string) bool { return other == line })
		default:
			got = slices.Delete(got, at, at+1)
		}
	}
	return len(got) == 0
}
