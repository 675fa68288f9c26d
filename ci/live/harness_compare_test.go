//go:build linux || freebsd

package live

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
)

// attempts bounds how often a comparison starts again because the host moved.
const attempts = 8

// same checks that ifkit's stdout and status are the real tool's, and returns
// the real tool's result.
func (h *host) same(t testing.TB, argv ...string) result {
	t.Helper()
	return h.sameAfter(t, withoutStderr, argv...)
}

// sameWithStderr is same, and compares stderr too.
func (h *host) sameWithStderr(t testing.TB, argv ...string) result {
	t.Helper()
	return h.sameAfter(t, func(r result) result { return r }, argv...)
}

func withoutStderr(r result) result {
	r.stderr = ""
	return r
}

// sameAfter compares what normalize keeps of each result. Timers and counters
// tick, so it tries again, but only if the real tool's own answer changed.
func (h *host) sameAfter(t testing.TB, normalize func(result) result, argv ...string) result {
	t.Helper()
	for attempt := 1; ; attempt++ {
		before := h.real(t, argv...)
		ours := h.ifkit(t, argv...)
		want, got := normalize(before), normalize(ours)
		if got == want {
			return before
		}
		after := h.real(t, argv...)
		if isBetween(want, got, normalize(after)) {
			return after
		}
		if want == normalize(after) || attempt == attempts {
			t.Errorf("%q, attempt %d:\n%sifkit's stderr: %q", argv, attempt, difference(want, got), ours.stderr)
			return before
		}
	}
}

var numbers = regexp.MustCompile(`[0-9]+`)

// isBetween reports whether got is after, or differs only in numbers that are
// on their way from before to after, as timers that tick out of step are.
func isBetween(before, got, after result) bool {
	shape := func(r result) result {
		r.stdout = numbers.ReplaceAllString(r.stdout, "0")
		return r
	}
	if got == after || shape(got) != shape(before) || shape(got) != shape(after) {
		return got == after
	}
	from, to := numbers.FindAllString(before.stdout, -1), numbers.FindAllString(after.stdout, -1)
	compare := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
	for i, number := range numbers.FindAllString(got.stdout, -1) {
		if compare(from[i], number)*compare(number, to[i]) < 0 {
			return false
		}
	}
	return true
}

// difference describes where ifkit's result first departs from the real one.
func difference(want, got result) string {
	var b strings.Builder
	if want.status != got.status {
		fmt.Fprintf(&b, "status: real %d, ifkit %d\n", want.status, got.status)
	}
	describe := func(stream, want, got string) {
		if want == got {
			return
		}
		wantLines, gotLines := strings.SplitAfter(want, "\n"), strings.SplitAfter(got, "\n")
		n := 0
		for wantLines[n] == gotLines[n] {
			n++
		}
		fmt.Fprintf(&b, "%s differs at line %d (real has %d, ifkit %d)\n", stream, n+1, len(wantLines)-1, len(gotLines)-1)
		for _, line := range wantLines[max(0, n-2):n] {
			fmt.Fprintf(&b, "   both: %q\n", line)
		}
		column := 0
		for column < min(len(wantLines[n]), len(gotLines[n])) && wantLines[n][column] == gotLines[n][column] {
			column++
		}
		from := max(0, column-200) // JSON comes as one long line.
		fmt.Fprintf(&b, "   real: %.400q\n  ifkit: %.400q\n", wantLines[n][from:], gotLines[n][from:])
	}
	describe("stdout", want.stdout, got.stdout)
	describe("stderr", want.stderr, got.stderr)
	return b.String()
}

// twins are two hosts set up alike, for writes: the real tool changes one and
// ifkit the other. Give links fixed hardware addresses, or their states differ.
type twins struct {
	theirs, ours *host
	// state is a shell script whose output must be equal on both.
	state string
}

func newTwins(t testing.TB, setup ...string) twins {
	t.Helper()
	w := twins{newHost(t), newHost(t), defaultState}
	w.sh(t, quietHost)
	w.sh(t, setup...)
	return w
}

func (w twins) sh(t testing.TB, lines ...string) {
	t.Helper()
	w.theirs.sh(t, lines...)
	w.ours.sh(t, lines...)
}

func (w twins) asUser() twins { return twins{w.theirs.asUser(), w.ours.asUser(), w.state} }

func (w twins) stdin(text string) twins {
	return twins{w.theirs.stdin(text), w.ours.stdin(text), w.state}
}

// same runs a write on both hosts, and compares stdout, stderr, status and the
// states that result. It returns the real tool's result.
func (w twins) same(t testing.TB, argv ...string) result {
	t.Helper()
	want, got := w.theirs.real(t, argv...), w.ours.ifkit(t, argv...)
	if got != want {
		t.Errorf("%q:\n%s", argv, difference(want, got))
	}
	w.agree(t, fmt.Sprintf("%q", argv))
	return want
}

// agree checks that the states are equal after what was done.
func (w twins) agree(t testing.TB, done string) bool {
	t.Helper()
	theirs, ours := host{lab: w.theirs.lab}, host{lab: w.ours.lab} // As root, with no input.
	// The kernel reports a change of carrier up to a second late.
	for deadline := time.Now().Add(3 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		late := time.Now().After(deadline)
		wantState, gotState := result{stdout: theirs.sh(t, w.state)}, result{stdout: ours.sh(t, w.state)}
		if gotState == wantState {
			return true
		}
		if late {
			t.Errorf("state after %s:\n%s", done, difference(wantState, gotState))
			return false
		}
	}
}
