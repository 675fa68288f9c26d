//go:build linux || freebsd

package live

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

const applyLAN = `{"links": [{"name": "lan", "kind": "bridge", "flags": ["up"]}], "addresses": [{"link": "lan", "prefix": "192.0.2.1/24"}]}`

// runningApply is an apply in the background, with pipes for a terminal.
type runningApply struct {
	cmd      *exec.Cmd
	wait     func() error
	keyboard io.WriteCloser
	screen   *os.File
	lines    *bufio.Scanner
}

func startApply(t *testing.T, h *host, args ...string) *runningApply {
	t.Helper()
	a := &runningApply{cmd: h.ifkitCommand(t.Context(), append([]string{"apply"}, args...)...)}
	screen, written, err := os.Pipe()
	if err == nil {
		a.keyboard, err = a.cmd.StdinPipe()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = screen.Close() })
	a.cmd.Stdout, a.cmd.Stderr, a.screen, a.lines = written, written, screen, bufio.NewScanner(screen)
	a.wait = h.start(t, a.cmd)
	_ = written.Close()
	return a
}

func (a *runningApply) await(t *testing.T, text string) *runningApply {
	t.Helper()
	var seen []string
	for a.lines.Scan() {
		if strings.Contains(a.lines.Text(), text) {
			return a
		}
		seen = append(seen, a.lines.Text())
	}
	t.Fatalf("got %q, want a line with %q", seen, text)
	return nil
}

func (a *runningApply) signal(t *testing.T, signal syscall.Signal) {
	t.Helper()
	if err := a.cmd.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
}

func (a *runningApply) hangUp(t *testing.T) {
	_, _ = a.keyboard.Close(), a.screen.Close()
	a.signal(t, syscall.SIGHUP)
}

func (a *runningApply) wantStatus(t *testing.T, want int) {
	t.Helper()
	if got, err := exitStatus(a.wait()); got != want || err != nil {
		t.Errorf("got status %d (%v), want %d", got, err, want)
	}
}

func wantLink(t *testing.T, h *host, name string, want bool) {
	t.Helper()
	if got := h.real(t, "ifconfig", name).status == 0; got != want {
		t.Errorf("link %s is there: got %v, want %v", name, got, want)
	}
}

const askedToConfirm = "To keep these changes"

func TestApplyConfirmRestoresAfterAHangUp(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.sh(t, quietHost)
	before := configuredState(t, h)
	a := startApply(t, h, "--confirm", "2s", publicFile(t, applyLAN)).await(t, askedToConfirm)
	a.hangUp(t)
	a.wantStatus(t, 1)
	if difference := stateDifference(configuredState(t, h), before); difference != "" {
		t.Errorf("the host is not as it was:\n%s", difference)
	}
	if r := h.ifkit(t, "apply", "--accept"); r.status != 1 || !strings.Contains(r.stderr, "not confirmed within 2s") {
		t.Errorf("a late confirmation: got %+v, want status 1 and the outcome", r)
	}
}

func TestApplyWaitsForItsConfirmation(t *testing.T) {
	for name, c := range map[string]struct {
		answer func(*testing.T, *host, *runningApply)
		status int
	}{
		"yes":       {func(_ *testing.T, _ *host, a *runningApply) { fmt.Fprint(a.keyboard, "what?\nYes\r\n") }, 0},
		"no":        {func(_ *testing.T, _ *host, a *runningApply) { fmt.Fprintln(a.keyboard, "no") }, 1},
		"terminate": {func(t *testing.T, _ *host, a *runningApply) { a.signal(t, syscall.SIGTERM) }, 2},
		"reconnect": {func(t *testing.T, h *host, a *runningApply) {
			a.hangUp(t)
			if r := h.ifkit(t, "apply", "--accept"); r != (result{}) {
				t.Errorf("--accept: got %+v, want silence", r)
			}
		}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t)
			h.stdin(`{"links": [{"name": "old", "kind": "bridge"}]}`).ifkit(t, "apply", "-")
			a := startApply(t, h, "--confirm", "10m", "--prune", publicFile(t, applyLAN), "old").await(t, askedToConfirm)
			wantLink(t, h, "lan", true)
			wantLink(t, h, "old", true) // its deletion cannot be undone, so it waits
			c.answer(t, h, a)
			a.wantStatus(t, c.status)
			wantLink(t, h, "lan", c.status == 0)
			wantLink(t, h, "old", c.status != 0)
		})
	}
}

func TestApplyConfirmRefusesWhatCannotWait(t *testing.T) {
	h := newHost(t)
	h.stdin(`{"links": [{"name": "lan", "kind": "veth", "parent": "far"}]}`).ifkit(t, "apply", "-")
	before := configuredState(t, h)
	r := h.stdin(applyLAN).ifkit(t, "apply", "--confirm", "10m", "--prune", "-", "far")
	if r.status != 2 || !strings.Contains(r.stderr, "--confirm could not undo") || !strings.Contains(r.stdout, "made anew; not reversible") {
		t.Errorf("got %+v, want the plan and a refusal", r)
	}
	if difference := stateDifference(configuredState(t, h), before); difference != "" {
		t.Errorf("the host has changed:\n%s", difference)
	}
}

// The second would find nothing to do if it read the host before the first is undone.
func TestApplyWaitsForAnother(t *testing.T) {
	h, file := newHost(t), publicFile(t, applyLAN)
	first := startApply(t, h, "--confirm", "10m", file).await(t, askedToConfirm)
	second := startApply(t, h, file).await(t, "waiting for another apply")
	fmt.Fprintln(first.keyboard, "no")
	first.wantStatus(t, 1)
	second.await(t, "192.0.2.1/24").wantStatus(t, 0)
	wantLink(t, h, "lan", true)
}

func TestApplyDryRunAndAFailedStep(t *testing.T) {
	h := newHost(t)
	var plan struct{ Steps []struct{ Type string } }
	r := h.asUser().stdin(applyLAN).ifkit(t, "apply", "--dry-run", "--json", "-")
	if err := json.Unmarshal([]byte(r.stdout), &plan); err != nil || len(plan.Steps) != 2 {
		t.Errorf("got %+v (%v), want two steps", r, err)
	}
	wantLink(t, h, "lan", false)

	astray := strings.TrimSuffix(applyLAN, "}") + `, "routes": [{"destination": "10.0.0.0/8", "gateway": "198.51.100.1"}]}`
	r = h.stdin(astray).ifkit(t, "apply", "-")
	if r.status != 2 || !strings.Contains(r.stderr, "cannot add route 10.0.0.0/8") || !strings.HasSuffix(r.stderr, "The host is as it was.\n") {
		t.Errorf("got %+v, want status 2 and the step", r)
	}
	wantLink(t, h, "lan", false)
}
