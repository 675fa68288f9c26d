package apply

import (
	"cmp"
	"fmt"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/row"
)

func (t *table[T]) resolve(r *resolver) error {
	object := t.kind.Object()
	if r.file.has&object == 0 {
		return nil
	}
	rows := *t.kind.Rows(r.file.rows)
	if len(rows) > 0 && !r.before.Contents.Has(object) {
		return r.file.errorf("%s: this host has none", t.kind.Plural)
	}
	var skipped [learned + 1]int
	// Most slots have one row, so a row's text is needed only for the others.
	firstIn, seen := map[row.Key]int{}, map[string]bool{}
	if !r.file.whole {
		firstIn, t.wishes = make(map[row.Key]int, len(rows)), make([]wish[T], 0, len(rows))
	}
	for i := range rows {
		w := wish[T]{row: rows[i], given: r.file.source(t.kind, i).given}
		if r.file.whole {
			w.owner = t.OwnerOf(&w.row, func(index int) *core.Link { return r.filed[index] })
			if r.isNarrowed() && !t.isOnAny(&w.row, r.matchesFiled) {
				continue
			}
			if w.owner >= kernel || w.owner == daemon && !r.managed {
				skipped[w.owner]++
				continue
			}
		}
		if err := t.resolveRow(r, &w); err != nil {
			return r.file.blame(t.kind, i, err)
		}
		if !r.file.whole {
			w.owner = t.OwnerOf(&w.row, func(int) *core.Link { return nil })
			if w.owner >= kernel {
				skipped[w.owner]++
				continue
			}
			if t.repeats(&w.row, firstIn, seen) {
				return r.file.blame(t.kind, i, &fieldError{err: fmt.Errorf("%s is in the file twice", t.Describe(&w.row))})
			}
		}
		t.eachLink(&w.row, func(id int) { r.named[id] = true })
		t.wishes = append(t.wishes, w)
	}
	if count := skipped[daemon]; count > 0 {
		r.warn("%s: %d that a daemon keeps or that expire are left out", t.kind.Plural, count)
	}
	if count := skipped[kernel] + skipped[advertised] + skipped[learned]; count > 0 && !r.file.whole {
		r.warn("%s: %d that the kernel makes or learns by itself are left out", t.kind.Plural, count)
	}
	t.removable = func(have *T, whose owner) bool {
		if whose > daemon || whose == daemon && !r.managed {
			return false
		}
		if r.prunesAll() || object == core.RuleObjects && r.options.PruneRules && !r.isNarrowed() {
			return true
		}
		return t.isOnAny(have, r.prunesOn) && !t.isOnAny(have, func(id int) bool { return !r.prunesOn(id) })
	}
	return nil
}

func (r *resolver) matchesFiled(index int) bool {
	return r.filed[index] != nil && r.matched[r.ids.of(r.filed[index].Name)]
}

// repeats reports whether a row is, or contradicts, one of the wishes so far.
func (t *table[T]) repeats(r *T, firstIn map[row.Key]int, seen map[string]bool) bool {
	key := t.Slot(r)
	position, isShared := firstIn[key]
	if !isShared {
		firstIn[key] = len(t.wishes)
		return false
	}
	first := &t.wishes[position].row
	seen[fmt.Sprint(t.Essence(first))] = true
	text := fmt.Sprint(t.Essence(r))
	isRepeated := seen[text] || t.Succeeds(r, first, true)
	seen[text] = true
	return isRepeated
}

func (t *table[T]) resolveRow(r *resolver, w *wish[T]) (failure *fieldError) {
	t.kind.Renumber(&w.row, func(index int) int { return index }) // so that it shares no list with the file
	t.Links(&w.row, func(field string, index *int, name *string) {
		if *index == 0 && *name == "" || failure != nil {
			return
		}
		id, err := r.linkID(*index, *name)
		if err != nil {
			failure = mistake(field, "%w", err)
		}
		*index, *name = id, r.ids.names[id]
	})
	if failure != nil {
		return failure
	}
	if r.file.whole {
		failure = findLaterWord(&w.row)
	}
	return cmp.Or(failure, t.Complete(r, w))
}

// findLaterWord refuses a word of a later release, which stands for no value that a kernel knows.
func findLaterWord[T core.Row](r *T) *fieldError {
	switch r := any(r).(type) {
	case *core.Address:
		return cmp.Or(laterWord("scope", r.Scope), laterWord("origin", r.Origin))
	case *core.Route:
		return cmp.Or(laterWord("type", r.Type), laterWord("scope", r.Scope), laterWord("protocol", r.Protocol), laterWord("preference", r.Preference.Value))
	case *core.Rule:
		return cmp.Or(laterWord("action", r.Action), laterWord("protocol", r.Protocol))
	case *core.NextHopObject:
		return laterWord("protocol", r.Protocol)
	case *core.Neighbor:
		return cmp.Or(laterWord("state", r.State), laterWord("protocol", r.Protocol))
	case *core.ForwardingEntry:
		return laterWord("state", r.State)
	}
	return nil
}

func laterWord[T ~uint8](field string, value T) *fieldError {
	if word, isLater := row.LentWord[T](uint64(value)); isLater {
		return mistake(field, "%q needs a newer ifkit", word)
	}
	return nil
}
