// Package systool finds, identifies and runs the system's own tools: those that
// the drop-in links replace.
package systool

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/ifkit/ifkit/cmd/internal/profile"
)

// dirs is fixed: PATH leads back to ifkit, and root must not trust it.
var dirs = []string{"/sbin", "/usr/sbin", "/bin", "/usr/bin"}

// Tool is an installed tool.
type Tool struct {
	Name, Path string
	// Release is that of iproute2, for an ip that is or runs it.
	Release profile.Version

	kind programKind
	// command identifies the command line that the tool was found for.
	command string
}

// Find returns the tool that a link with these arguments stands in for, or nil.
func Find(name string, args []string) *Tool {
	tool := findIn(dirs, name, args)
	if tool != nil && name == "ip" && (tool.kind == script || tool.kind == unknownProgram) {
		tool.Release = tool.askRelease(cachePath(), time.Now())
	}
	return tool
}

// findIn looks for NAME.system too: that is where the tool goes when a link
// takes its place, for callers that use absolute paths.
func findIn(dirs []string, name string, args []string) *Tool {
	command, visited := fingerprint(args), visits(os.Getenv(visitsVariable))
	for _, dir := range dirs {
		for _, file := range [...]string{name, name + ".system"} {
			path := filepath.Join(dir, file)
			info, err := os.Stat(path)
			if err != nil || !isProgram(info) || visited.leadsBack(info, command) {
				continue
			}
			if kind, release := identify(path, name); kind != ifkit {
				return &Tool{Name: name, Path: path, Release: release, kind: kind, command: command}
			}
		}
	}
	return nil
}

func isProgram(info fs.FileInfo) bool { return info.Mode().IsRegular() && info.Mode()&0o111 != 0 }

// NotFound says why there is no tool.
func NotFound(name string) string {
	return fmt.Sprintf("no other %s in %s to hand it to", name, strings.Join(dirs, ", "))
}

// Imitable reports whether ifkit knows how the tool words its output.
func (t *Tool) Imitable() bool {
	switch {
	case t.Name == "ip":
		return t.Release >= profile.OldestIPRoute2
	case runtime.GOOS != "linux" || t.kind == script:
		return true
	}
	// The snapshots between 1.60 and 2.10 lay out other tables differently.
	return t.kind == netTools || t.kind == otherNetTools && t.Name == "arp"
}

// Profile is the wording of an ip, which may be nil.
func (t *Tool) Profile() profile.Profile {
	if t == nil || t.Release == 0 {
		return profile.IPRoute2(profile.OwnIPRoute2.Version)
	}
	return profile.IPRoute2(t.Release)
}

// Output runs the tool, and returns its standard output if it succeeds.
func (t *Tool) Output(ctx context.Context, args ...string) ([]byte, error) {
	return t.child(ctx, args).Output()
}

func (t *Tool) child(ctx context.Context, args []string) *exec.Cmd {
	child := exec.CommandContext(ctx, t.Path, args...)
	child.Args[0], child.Env = t.Name, t.environment(fingerprint(args))
	return child
}

// Describe says which wording the links would use, in a line for each family of tools.
func Describe() []string {
	if runtime.GOOS == "freebsd" {
		return []string{"links follow freebsd-" + RunningFreeBSD().Version.String()}
	}
	ip := Find("ip", nil)
	style := "iproute2-" + ip.Profile().Version.String()
	switch {
	case ip == nil:
		return []string{fmt.Sprintf("the ip link follows %s (no ip is installed)", style)}
	case ip.kind == busyBox:
		return []string{fmt.Sprintf("the ip link hands everything to %s (BusyBox)", ip.Path)}
	case ip.Release == 0:
		return []string{fmt.Sprintf("the ip link hands everything to %s (not a known iproute2)", ip.Path)}
	case !ip.Imitable():
		return []string{fmt.Sprintf("the ip link hands everything to %s (iproute2 %v)", ip.Path, ip.Release)}
	case ip.Profile().Newer:
		return []string{fmt.Sprintf("the ip link follows %s, and hands -d to %s (iproute2 %v)", style, ip.Path, ip.Release)}
	}
	return []string{fmt.Sprintf("the ip link follows %s (%s)", style, ip.Path)}
}
