//go:build linux || freebsd

package live

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/ci/internal/lab"
	"github.com/ifkit/ifkit/cmd/multicall"
)

const (
	// binVariable tells a re-executed suite that it is isolated, and where binDir is.
	binVariable = "IFKIT_LIVE_BIN"
	// insideVariable names the one test that a process runs inside a host.
	insideVariable = "IFKIT_LIVE_INSIDE"
	suiteName      = "live.test"
)

var (
	productNames = []string{"ifkit", "ip", "arp", "ndp", "ifconfig", "netstat", "route"}
	// binDir holds this program under each of productNames, for every user.
	binDir = os.Getenv(binVariable)
	// noLab is why no host can be made, if so.
	noLab error
)

func TestMain(m *testing.M) {
	if slices.Contains(productNames, filepath.Base(os.Args[0])) {
		if err := mountIP(); err != nil {
			fmt.Fprintln(os.Stderr, "live:", err)
			os.Exit(1)
		}
		multicall.Main()
	}
	if binDir != "" {
		os.Exit(m.Run())
	}
	status, err := runIsolated(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "live:", err)
		status = 1
	}
	os.Exit(status)
}

// runIsolated runs the suite again inside a lab, so that even a test that
// forgets to make a host cannot touch this machine's network.
func runIsolated(m *testing.M) (status int, err error) {
	outer, err := lab.New()
	if err != nil {
		noLab = err
		return m.Run(), nil
	}
	defer func() { _ = outer.Close() }()
	binDir, err = os.MkdirTemp("", "ifkit-live")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(binDir) }()
	if err := errors.Join(install(), os.Setenv(binVariable, binDir), os.Setenv("IFKIT_NO_HANDOVER", "1")); err != nil {
		return 0, err
	}
	cmd := exec.Command(filepath.Join(binDir, suiteName), os.Args[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return exitStatus(outer.Run(cmd))
}

// install fills binDir: an ordinary user cannot reach where `go test` builds.
func install() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	suite := filepath.Join(binDir, suiteName)
	if os.Link(self, suite) != nil {
		program, err := os.ReadFile(self)
		if err != nil {
			return err
		}
		if err := os.WriteFile(suite, program, 0o755); err != nil {
			return err
		}
	}
	for _, name := range productNames {
		if err := os.Symlink(suiteName, filepath.Join(binDir, name)); err != nil {
			return err
		}
	}
	return errors.Join(os.Chmod(binDir, 0o755), os.Chmod(suite, 0o755))
}

// exitStatus turns the error of a command that ran to its end into its status.
func exitStatus(err error) (int, error) {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exit.ExitCode(), nil
	}
	return 0, err
}

// cannotRun skips the test, except where everything it needs must be present.
func cannotRun(t testing.TB, format string, args ...any) {
	t.Helper()
	if runtime.GOOS == "linux" && os.Getenv("CI") == "true" {
		t.Fatalf("cannot run in CI: "+format, args...)
	}
	t.Skipf(format, args...)
}

// inside runs this test again in a process that lives wholly in h, as h's
// user, and calls body there. In that process newHost returns the same host
// and its set-up methods do nothing until body starts. So a test has one host
// and one inside, and whatever else it does before inside happens twice.
func (h *host) inside(t *testing.T, body func()) {
	t.Helper()
	if h.lab == nil {
		insideBody.Store(true)
		body()
		return
	}
	var pattern []string
	for part := range strings.SplitSeq(t.Name(), "/") {
		pattern = append(pattern, "^"+regexp.QuoteMeta(part)+"$")
	}
	args := []string{suiteName, "-test.v", "-test.run=" + strings.Join(pattern, "/"), fmt.Sprint("-test.short=", testing.Short())}
	again := h.env(os.Environ()...).env(insideVariable + "=" + t.Name())
	r := again.execute(t, again.command(t.Context(), filepath.Join(binDir, suiteName), args))
	switch report := r.stdout + r.stderr; {
	case r.status == 0 && strings.Contains(report, "--- SKIP: "+t.Name()+" "):
		t.Skip(report)
	case r.status != 0 || !strings.Contains(report, "--- PASS: "+t.Name()+" "):
		t.Errorf("inside the host:\n%s", report)
	default:
		t.Log(report)
	}
}

// chosenSeeds returns the seeds to try. IFKIT_LIVE_SEEDS=FIRST-LAST chooses others.
func chosenSeeds(t *testing.T, usual ...uint64) (seeds []uint64) {
	var first, last uint64
	chosen := os.Getenv("IFKIT_LIVE_SEEDS")
	if chosen == "" {
		return usual
	}
	if _, err := fmt.Sscanf(chosen, "%d-%d", &first, &last); err != nil {
		t.Fatalf("IFKIT_LIVE_SEEDS: %v", err)
	}
	for seed := first; seed <= last; seed++ {
		seeds = append(seeds, seed)
	}
	return seeds
}
