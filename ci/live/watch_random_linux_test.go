package live

import (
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
)

// changeJudge holds Diff to what a change should do, and a watch to Diff.
type changeJudge struct {
	host    *host
	library *ifkit.Host
	before  *core.Snapshot

	// One watch polls, and the other has only what the kernel announces.
	polling, listening eventLog
}

type eventLog struct {
	mu     sync.Mutex
	events []core.Event
}

const everyChangeParts = core.WithDetails | core.WithBridgeVLANs

func newChangeJudge(t *testing.T, setup ...string) *changeJudge {
	h := newHost(t)
	watchPairs(t, h)
	h.sh(t, setup...)
	j := &changeJudge{host: h, library: watchOpen(t, ifkit.InNamespace(h.path()))}
	j.awaitCarriers(t)
	watchInBackground(t, j.library, core.WatchOptions{Objects: core.AllObjects, With: everyChangeParts, PollInterval: 20 * time.Millisecond}, j.polling.add)
	watchInBackground(t, j.library, core.WatchOptions{Objects: core.AllObjects, With: everyChangeParts, PollInterval: time.Hour}, j.listening.add)
	return j
}

func TestDiffAndWatchReportEachRandomChangeAndNothingElse(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("nexthop_compat_mode=", seed), func(t *testing.T) {
			t.Parallel()
			j := newChangeJudge(t, fmt.Sprintf("echo %d >/proc/sys/net/ipv4/nexthop_compat_mode", seed), everyChangeHost)
			random := rand.New(rand.NewPCG(seed, 0))
			changes := everyChange(random)
			// Each change comes twice: to be made, and to be undone.
			turns, made := slices.Concat(random.Perm(len(changes)), random.Perm(len(changes))), map[int]bool{}
			random.Shuffle(len(turns), func(a, b int) { turns[a], turns[b] = turns[b], turns[a] })
			for _, turn := range turns {
				c := changes[turn]
				if !made[turn] {
					j.judge(t, c.do, c.silent, c.want...)
				}
				if made[turn] || c.undoAtOnce {
					j.judge(t, c.undo, c.silent, reversed(c.want)...)
				}
				made[turn] = !c.undoAtOnce
			}
			j.judge(t, "sleep 0.2", false)
		})
	}
}

func TestDiffAndWatchReportBridgeVLANsInVM(t *testing.T) {
	t.Parallel()
	needLinkType(t, "vlan") // a kernel without it has no VLANs on bridges either
	j := newChangeJudge(t, strings.Replace(everyChangeHost, "type bridge", "type bridge vlan_filtering 1", 1))
	const details, plusEntries, minusEntries = "changed links [details]", "added forwarding_entries*", "removed forwarding_entries*"
	j.judge(t, "bridge vlan add vid 10-12 dev xp", false, details, plusEntries)
	j.judge(t, "bridge vlan add vid 11 dev xp untagged", false, details)
	j.judge(t, "bridge vlan add vid 20 dev xbr self", false, details, plusEntries)
	j.judge(t, "ip link set xbr type bridge vlan_default_pvid 5", false, details, details, plusEntries, minusEntries)
	j.judge(t, "ip link set xq master xbr", false, "changed links [details master master_index master_kind]", plusEntries)
	j.judge(t, "bridge vlan del vid 10-12 dev xp", false, details, minusEntries)
	j.judge(t, "ip link set xq nomaster", false, "changed links [details master master_index master_kind]", minusEntries)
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

func (l *eventLog) add(e core.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e.Type != core.EventPresent && e.Type != core.EventSynced && !isBackground(e) {
		l.events = append(l.events, e)
	}
}

// await empties the log once it has the net effect of the differences.
func (l *eventLog) await(t *testing.T, what string, differences []core.Event) {
	t.Helper()
	watchUntil(t, func() string {
		l.mu.Lock()
		defer l.mu.Unlock()
		if !maps.Equal(netEffect(l.events), netEffect(differences)) {
			return fmt.Sprintf("%s: got\n%swant\n%s", what, spellEvents(l.events), spellEvents(differences))
		}
		l.events = nil
		return ""
	})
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

func (j *changeJudge) judge(t *testing.T, command string, silent bool, want ...string) {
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
	j.polling.await(t, "a watch that polls, after "+command, differences)
	if !silent {
		j.listening.await(t, "a watch that does not poll, after "+command, differences)
	}
	j.before = after
}
