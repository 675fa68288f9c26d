//go:build linux || freebsd

package live

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/apply"
	"github.com/ifkit/ifkit/internal/backend"
)

var errInjected = errors.New("an injected failure")

// faultyHost fails one write, and counts them all.
type faultyHost struct {
	*ifkit.Host
	writes, failAt int
}

func (h *faultyHost) ApplyAll(ctx context.Context, changes ...core.Change) []*core.ChangeError {
	at := h.failAt - h.writes
	h.writes += len(changes)
	if at < 0 || at >= len(changes) {
		return h.Host.ApplyAll(ctx, changes...)
	}
	failed := append(h.Host.ApplyAll(ctx, changes[:at]...), &core.ChangeError{Position: at, Err: errInjected})
	for _, failure := range h.Host.ApplyAll(ctx, changes[at+1:]...) {
		failure.Position += at + 1
		failed = append(failed, failure)
	}
	return failed
}

// dice makes the choices of a random host.
type dice struct {
	*rand.Rand
	lines []string
}

func (d *dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

// maybe adds a command in that percentage of hosts.
func (d *dice) maybe(percent int, format string, args ...any) {
	if d.IntN(100) < percent {
		d.lines = append(d.lines, fmt.Sprintf(format, args...))
	}
}

func stateDifference(got, want string) string {
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	var text strings.Builder
	for _, line := range gotLines {
		if !slices.Contains(wantLines, line) {
			fmt.Fprintln(&text, "got  "+line)
		}
	}
	for _, line := range wantLines {
		if !slices.Contains(gotLines, line) {
			fmt.Fprintln(&text, "want "+line)
		}
	}
	if text.Len() == 0 && got != want {
		return "the order differs: got\n" + got + "\nwant\n" + want
	}
	return text.String()
}

// applyTwoHosts builds the random hosts A and B with the system's tools, and
// makes B into A. Before that it fails every so many of the writes in turn.
func applyTwoHosts(t *testing.T, seeds []uint64, failEvery int, build func(testing.TB, *host, *dice)) {
	const snapshotVariable, stateVariable = "IFKIT_LIVE_SNAPSHOT", "IFKIT_LIVE_STATE"
	for _, seed := range seeds {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			b := newHost(t)
			if !b.alreadySetUp() {
				a := scratchHost(t)
				build(t, a, &dice{Rand: rand.New(rand.NewPCG(seed, 'A'))})
				build(t, b, &dice{Rand: rand.New(rand.NewPCG(seed, 'B'))})
				b = b.env(snapshotVariable+"="+publicFile(t, a.ifkit(t, "snapshot").stdout), stateVariable+"="+publicFile(t, configuredState(t, a)))
			}
			b.inside(t, func() {
				want, err := os.ReadFile(os.Getenv(stateVariable))
				if err != nil {
					t.Fatal(err)
				}
				applyWithFailures(t, b, os.Getenv(snapshotVariable), failEvery)
				if r := b.ifkit(t, "apply", "--prune", os.Getenv(snapshotVariable)); r.status != 0 || r.stderr != "" {
					t.Fatalf("got status %d, want 0 and no warning:\n%s%s", r.status, r.stdout, r.stderr)
				}
				if difference := stateDifference(configuredState(t, b), string(want)); difference != "" {
					t.Errorf("B is not A:\n%s", difference)
				}
				again, host := applyPlan(t, os.Getenv(snapshotVariable), -1)
				if err := errors.Join(again.Start(t.Context()), again.Finish(t.Context())); err != nil || host.writes != 0 {
					t.Errorf("a second apply: got %d writes and %v, want none: %v", host.writes, err, again.Steps)
				}
			})
		})
	}
}

func applyPlan(t *testing.T, path string, failAt int) (*apply.Plan, *faultyHost) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	file, err := apply.Read(path, strings.NewReader(string(text)))
	if err != nil {
		t.Fatal(err)
	}
	host := &faultyHost{Host: contractHost(t), failAt: failAt}
	plan, err := apply.Make(t.Context(), host, backend.Of(host.Host).Behavior(), file, apply.Options{Prune: true})
	if err != nil {
		t.Fatal(err)
	}
	return plan, host
}

// applyWithFailures ends with a plan that succeeds and is undone.
func applyWithFailures(t *testing.T, h *host, path string, failEvery int) {
	before := configuredState(t, h)
	for failAt, succeeded := 0, false; !succeeded; failAt += failEvery {
		plan, host := applyPlan(t, path, failAt)
		err := plan.Start(t.Context())
		if err == nil {
			err = plan.Finish(t.Context())
		}
		succeeded, host.failAt = host.writes <= failAt, -1
		if succeeded && err != nil || !succeeded && !errors.Is(err, errInjected) && len(plan.Warnings) == 0 {
			t.Fatalf("write %d of %d fails: got %v", failAt, host.writes, err)
		}
		writes := host.writes
		for _, left := range plan.Undo(t.Context()) {
			if !strings.Contains(left, "was deleted") {
				t.Errorf("after %v: got %q, want all but deletions undone", err, left)
			}
		}
		if difference := stateDifference(configuredState(t, h), before); difference != "" || t.Failed() {
			t.Fatalf("B is not as it was after write %d, %v:\n%s", failAt, err, difference)
		}
		host.Close()
		if succeeded {
			t.Logf("%d steps, %d writes, %d failures injected", len(plan.Steps), writes, failAt/failEvery)
		}
	}
}
