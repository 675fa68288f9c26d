//go:build linux || freebsd

package live

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

const (
	systemPath = "/sbin:/usr/sbin:/bin:/usr/bin:/usr/local/sbin:/usr/local/bin"
	nobody     = 65534
)

// A host is a namespace or jail, and a way to run commands in it. asUser,
// stdin, env and viaLink return the same host with that way changed.
type host struct {
	lab         *lab.Lab // nil in a process that is inside the host
	user        *syscall.Credential
	input       string
	environment []string
	linked      bool
	// ip, if set, is the program that stands in the place of the system's ip.
	ip string
}

// A result is all that a command gave.
type result struct {
	stdout, stderr string
	status         int
}

// insideBody is set once a process inside a host has reached the body of inside.
var insideBody atomic.Bool

// keptLabs holds FreeBSD's jails until they end with the suite's own. That kernel
// tears a jail down in the background, for minutes if it has many links, and no
// test could destroy a link meanwhile.
var keptLabs sync.Map

// newHost makes a host with only its loopback interface, until the test ends.
func newHost(t testing.TB) *host {
	t.Helper()
	if os.Getenv(insideVariable) != "" && !insideBody.Load() {
		return new(host)
	}
	return scratchHost(t)
}

// scratchHost is newHost, but never the host that this process is inside.
func scratchHost(t testing.TB) *host {
	t.Helper()
	if noLab != nil {
		cannotRun(t, "%v", noLab)
	}
	l, err := lab.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if runtime.GOOS == "freebsd" {
			keptLabs.Store(l, nil)
		} else if err := l.Close(); err != nil {
			t.Error(err)
		}
	})
	return &host{lab: l}
}

// alreadySetUp reports whether the parent process has done this step.
func (h *host) alreadySetUp() bool { return h.lab == nil && !insideBody.Load() }

func (h host) asUser() *host {
	h.user = &syscall.Credential{Uid: nobody, Gid: nobody}
	return &h
}

func (h host) stdin(text string) *host {
	h.input = text
	return &h
}

func (h host) env(settings ...string) *host {
	h.environment = slices.Concat(h.environment, settings)
	return &h
}

// viaLink makes ifkit start under the tool's name, not as `ifkit TOOL`.
func (h host) viaLink() *host {
	h.linked = true
	return &h
}

// handingOver lets a link turn to the system's tool, which the suite otherwise forbids.
func (h *host) handingOver() *host { return h.viaLink().env("IFKIT_NO_HANDOVER=") }

// grow fills the host with one of the lab's shapes.
func (h *host) grow(t testing.TB, shape lab.Shape, size int) {
	t.Helper()
	if h.alreadySetUp() {
		return
	}
	if h.lab == nil {
		t.Fatal("grow the host before inside")
	}
	if err := h.lab.Grow(shape, size); err != nil {
		t.Fatal(err)
	}
}

// sh runs shell lines with the system's tools, and ends the test if one fails.
func (h *host) sh(t testing.TB, lines ...string) string {
	t.Helper()
	if h.alreadySetUp() {
		return ""
	}
	script := strings.Join(lines, "\n")
	r := h.real(t, "sh", "-ec", script)
	if r.status != 0 {
		t.Fatalf("status %d from:\n%s\n%s", r.status, script, r.stderr)
	}
	return r.stdout
}

// real runs the system's own tool.
func (h *host) real(t testing.TB, argv ...string) result {
	t.Helper()
	program := argv[0]
	if program == "ip" && h.ip != "" {
		program = h.ip
	}
	return h.execute(t, h.command(t.Context(), needTool(t, program), argv))
}

// ifkit runs `ifkit ARGS…`.
func (h *host) ifkit(t testing.TB, args ...string) result {
	t.Helper()
	return h.execute(t, h.ifkitCommand(t.Context(), args...))
}

func (h *host) ifkitCommand(ctx context.Context, args ...string) *exec.Cmd {
	if !h.linked {
		args = append([]string{"ifkit"}, args...)
	}
	cmd := h.command(ctx, filepath.Join(binDir, args[0]), args)
	if h.ip != "" {
		installIP(cmd, h.ip)
	}
	return cmd
}

func (h *host) command(ctx context.Context, path string, argv []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path)
	cmd.Args = argv
	cmd.Env = append([]string{"PATH=" + systemPath, "LC_ALL=C", "TZ=UTC", "IFKIT_NO_HANDOVER=1"}, h.environment...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: h.user}
	cmd.WaitDelay = 5 * time.Second
	if h.user != nil {
		cmd.Dir = binDir
	}
	if h.input != "" {
		cmd.Stdin = strings.NewReader(h.input)
	}
	return cmd
}

func (h *host) supervise(cmd *exec.Cmd, run func() error) error {
	if h.lab == nil {
		return run()
	}
	return h.lab.Supervise(cmd, run)
}

func (h *host) execute(t testing.TB, cmd *exec.Cmd) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	status, err := exitStatus(h.supervise(cmd, cmd.Run))
	if err != nil {
		t.Fatalf("%q: %v\n%s", cmd.Args, err, &stderr)
	}
	return result{stdout.String(), stderr.String(), status}
}

// start runs cmd in the background, at most until the test ends. The function
// it returns waits for cmd and returns what cmd.Wait did.
func (h *host) start(t testing.TB, cmd *exec.Cmd) (wait func() error) {
	t.Helper()
	var err error
	started, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		err = h.supervise(cmd, func() error {
			if err := cmd.Start(); err != nil {
				return err
			}
			close(started)
			return cmd.Wait()
		})
	}()
	select {
	case <-started:
	case <-ended:
		if cmd.Process == nil {
			t.Fatalf("%q: %v", cmd.Args, err)
		}
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // It may have ended already.
		<-ended
	})
	return func() error {
		<-ended
		return err
	}
}

// needTool returns the absolute path of one of the system's programs.
func needTool(t testing.TB, name string) string {
	t.Helper()
	if filepath.IsAbs(name) {
		return name
	}
	for _, dir := range filepath.SplitList(systemPath) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path
		}
	}
	cannotRun(t, "%s is not installed", name)
	return ""
}

// publicFile writes a file that every user can read, until the test ends.
func publicFile(t testing.TB, content string) string {
	t.Helper()
	f, err := os.CreateTemp("", "ifkit-live") //nolint:usetesting // Only root can enter t.TempDir.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Remove(f.Name()) })
	defer func() { _ = f.Close() }()
	if _, err := f.WriteString(content); err != nil {
		t.Fatal(err)
	}
	if err := f.Chmod(0o644); err != nil {
		t.Fatal(err)
	}
	return f.Name()
}
