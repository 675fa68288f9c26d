package live

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
)

// changeJudge holds Diff to what a change should do, and a watch to Diff.
type changeJudge struct {
	host    *host
	library *ifkit.Host
	before  *core.Snapshot

	mu    sync.Mutex
	heard []core.Event
}

const everyChangeParts = core.WithDetails | core.WithBridgeVLANs

func TestDiffAndWatchReportEachRandomChangeAndNothingElse(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("nexthop_compat_mode=", seed), func(t *testing.T) {
			t.Parallel()
			h := newHost(t)
			watchPairs(t, h)
			h.sh(t, fmt.Sprintf("echo %d >/proc/sys/net/ipv4/nexthop_compat_mode", seed), everyChangeHost)
			j := &changeJudge{host: h, library: watchOpen(t, ifkit.InNamespace(h.path()))}
			j.awaitCarriers(t)
			// Only the neighbours are polled, so the rest must follow from what is announced.
			watchInBackground(t, j.library, core.WatchOptions{Objects: core.AllObjects &^ core.NeighborObjects, With: everyChangeParts, PollInterval: time.Hour}, j.hear)
			watchInBackground(t, j.library, core.WatchOptions{Objects: core.NeighborObjects, PollInterval: 20 * time.Millisecond}, j.hear)

			random := rand.New(rand.NewPCG(seed, 0))
			changes := everyChange(random)
			// Each change comes twice: to be made, and to be undone.
			turns, made := slices.Concat(random.Perm(len(changes)), random.Perm(len(changes))), map[int]bool{}
			random.Shuffle(len(turns), func(a, b int) { turns[a], turns[b] = turns[b], turns[a] })
			for _, turn := range turns {
				c := changes[turn]
				if !made[turn] {
					j.judge(t, c.do, c.want)
				}
				if made[turn] || c.undoAtOnce {
					j.judge(t, c.undo, reversed(c.want))
				}
				made[turn] = !c.undoAtOnce
			}
			j.judge(t, "sleep 0.2", nil)
		})
	}
}

func reversed(differences []string) (back []string) {
	for _, difference := range differences {
		back = append(back, strings.NewReplacer("added", "removed", "removed", "added").Replace(difference))
	}
	return back
}

// isBackground is true of the entries that the kernel makes for its own multicasts.
func isBackground(e core.Event) bool {
	n := e.Neighbor.Row()
	return n != nil && n.Addr.IsMulticast()
}

func (j *changeJudge) hear(e core.Event) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if e.Type != core.EventPresent && e.Type != core.EventSynced && !isBackground(e) {
		j.heard = append(j.heard, e)
	}
}

func (j *changeJudge) snapshot(t *testing.T) *core.Snapshot {
	s, err := j.library.Snapshot(t.Context(), core.SnapshotOptions{Objects: core.AllObjects, With: everyChangeParts})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// watchUntil repeats check until that has no complaint, as the kernel follows a carrier in its own time.
func watchUntil(t *testing.T, check func() (complaint string)) {
	t.Helper()
	deadline := time.Now().Add(20 * time.Second)
	for pause := time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		complaint := check()
		if complaint == "" {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(complaint)
		}
		time.Sleep(pause)
	}
}

func (j *changeJudge) awaitCarriers(t *testing.T) {
	watchUntil(t, func() string {
		j.before = j.snapshot(t)
		for _, l := range j.before.Links {
			if l.Flags&core.LinkRunning == 0 && l.Flags&core.LinkUp != 0 {
				return l.Name + " is not running"
			}
		}
		// The last thing that IPv6 does for a link is the local route of its address.
		if got := j.host.sh(t, "ip -6 route show table local type local | grep -c ^local.fd || true"); got != "2\n" {
			return "got " + got + " local routes, want 2"
		}
		return ""
	})
}

func (j *changeJudge) judge(t *testing.T, command string, want []string) {
	t.Helper()
	j.host.sh(t, command)
	var after *core.Snapshot
	var differences []core.Event
	watchUntil(t, func() string {
		after = j.snapshot(t)
		differences = slices.DeleteFunc(core.Diff(j.before, after), isBackground)
		if got := summarizeEvents(differences); !matchesSummary(got, want) {
			return fmt.Sprintf("after %q, Diff: got %q, want %q\n%s", command, got, want, spellEvents(differences))
		}
		return ""
	})
	watchUntil(t, func() string {
		j.mu.Lock()
		defer j.mu.Unlock()
		if !maps.Equal(netEffect(j.heard), netEffect(differences)) {
			return fmt.Sprintf("after %q, Watch: got\n%swant\n%s", command, spellEvents(j.heard), spellEvents(differences))
		}
		j.heard = nil
		return ""
	})
	j.before = after
}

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
