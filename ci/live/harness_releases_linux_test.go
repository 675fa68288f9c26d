package live

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const (
	// releasesVariable lists further builds of ip to compare with, as PATH does.
	releasesVariable = "IFKIT_LIVE_IP"
	// installVariable tells a link's process which of them to mount over the system's.
	installVariable = "IFKIT_LIVE_INSTALL"
	scriptSuffix    = ".script"
)

// An ipRelease is a build of iproute2's ip.
type ipRelease struct {
	path string
	// version is 615 for 6.15.
	version int
}

// eachIP runs a subtest for the system's ip, and one for each further build.
func eachIP(t *testing.T, test func(*testing.T, ipRelease)) {
	t.Helper()
	for _, path := range append([]string{needTool(t, "ip")}, filepath.SplitList(os.Getenv(releasesVariable))...) {
		banner, err := exec.CommandContext(t.Context(), path, "-V").Output()
		if err != nil {
			t.Fatalf("%s -V: %v", path, err)
		}
		var major, minor int
		if _, err := fmt.Sscanf(string(banner), "ip utility, iproute2-%d.%d", &major, &minor); err != nil {
			t.Fatalf("%s -V printed %q: %v", path, banner, err)
		}
		t.Run(fmt.Sprintf("%d.%d", major, minor), func(t *testing.T) { test(t, ipRelease{path, 100*major + minor}) })
	}
}

// against makes that build the host's own ip: real runs it, and ifkit runs
// through a link that finds it in the system's place. That takes root. Scripts
// still use the system's ip.
func (h *host) against(ip ipRelease) *host { return h.withSystemIP(ip.path) }

// withSystemIP is against for any program.
func (h *host) withSystemIP(path string) *host {
	changed := h.viaLink()
	changed.ip = path
	return changed
}

func (w twins) against(ip ipRelease) twins {
	return twins{w.theirs.against(ip), w.ours.against(ip), w.state}
}

// installIP gives a link's process a mount namespace of its own, for mountIP.
func installIP(cmd *exec.Cmd, path string) {
	cmd.SysProcAttr.Unshareflags = syscall.CLONE_NEWNS
	cmd.Env = append(cmd.Env, installVariable+"="+path)
}

// mountIP is the first thing that the product's process does.
func mountIP() error {
	path := os.Getenv(installVariable)
	if path == "" {
		return nil
	}
	if err := os.Unsetenv(installVariable); err != nil {
		return err
	}
	if strings.HasSuffix(path, scriptSuffix) { // a link keeps a script's release in /run
		if err := syscall.Mount("tmpfs", "/run", "tmpfs", 0, ""); err != nil {
			return err
		}
	}
	return syscall.Mount(path, "/sbin/ip", "", syscall.MS_BIND, "")
}
