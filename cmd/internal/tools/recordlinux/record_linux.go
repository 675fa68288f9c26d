package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit"
	linux "github.com/ifkit/ifkit/backend_linux"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/cmd/multicall"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/testkit/linuxreplay"
)

func record(dir string, ips []string) error {
	if os.Getpid() != 1 {
		return errors.New("not in a namespace of its own")
	}
	commands, err := readCommands(filepath.Join(dir, "commands.txt"))
	if err != nil {
		return err
	}
	versions := make([]int, len(ips))
	for i, ip := range ips {
		versions[i], err = versionOf(ip)
		if err != nil {
			return err
		}
	}
	setup := exec.Command("sh", "-e", filepath.Join(dir, "setup.sh"))
	setup.Stdout, setup.Stderr = os.Stdout, os.Stderr
	if err := setup.Run(); err != nil {
		return fmt.Errorf("setup.sh: %w", err)
	}

	began := time.Now()
	r, err := readTables()
	if err != nil {
		return err
	}
	for _, command := range commands {
		if command.Argv[0] == "ip" {
			err = errors.Join(err, recordVersions(r, command, ips, versions))
		} else {
			err = errors.Join(err, runTool(command.Argv[0], &command))
			r.Commands = append(r.Commands, command)
		}
	}
	if err != nil {
		return err
	}
	r.About.Seconds = int(time.Since(began).Seconds()) + 1
	recordAnswers(r)
	return r.Save(dir)
}

// readCommands reads a command a line. A word such as {,-j,-d+-s} repeats the
// line with each choice, in which + stands for a blank.
func readCommands(path string) ([]linuxreplay.Command, error) {
	text, err := os.ReadFile(path)
	var commands []linuxreplay.Command
	for line := range strings.Lines(string(text)) {
		line, linkOnly := strings.CutPrefix(strings.TrimSpace(line), "link-only ")
		if line == "" || line[0] == '#' {
			continue
		}
		for _, expanded := range expand(line) {
			commands = append(commands, linuxreplay.Command{Argv: strings.Fields(expanded), LinkOnly: linkOnly})
		}
	}
	return commands, err
}

func expand(line string) []string {
	before, rest, found := strings.Cut(line, "{")
	if !found {
		return []string{line}
	}
	choices, after, _ := strings.Cut(rest, "}")
	var lines []string
	for choice := range strings.SplitSeq(choices, ",") {
		lines = append(lines, expand(before+strings.ReplaceAll(choice, "+", " ")+after)...)
	}
	return lines
}

func versionOf(ip string) (int, error) {
	text, err := exec.Command(ip, "-V").Output()
	match := regexp.MustCompile(`iproute2-v?(\d+)\.(\d+)`).FindStringSubmatch(string(text))
	if match == nil {
		return 0, errors.Join(fmt.Errorf("%s tells no version: %q", ip, text), err)
	}
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	return 100*major + minor, nil
}

// recordVersions stores an outcome once for all the releases that give it.
func recordVersions(r *linuxreplay.Recording, command linuxreplay.Command, ips []string, versions []int) error {
	var outcomes []linuxreplay.Command
	for i, ip := range ips {
		if err := runTool(ip, &command); err != nil {
			return err
		}
		at := slices.IndexFunc(outcomes, func(c linuxreplay.Command) bool { return c.Status == command.Status && c.Stdout == command.Stdout })
		if at < 0 {
			at, outcomes = len(outcomes), append(outcomes, command)
		}
		outcomes[at].Versions = append(outcomes[at].Versions, versions[i])
	}
	r.Commands = append(r.Commands, outcomes...)
	return nil
}

func runTool(program string, command *linuxreplay.Command) error {
	tool := exec.Command(program)
	tool.Args = command.Argv
	stdout, err := tool.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return err
	}
	command.Stdout, command.Status = string(stdout), tool.ProcessState.ExitCode()
	return nil
}

func readTables() (*linuxreplay.Recording, error) {
	var system unix.Utsname
	if err := unix.Uname(&system); err != nil {
		return nil, err
	}
	release, _, _ := strings.Cut(unix.ByteSliceToString(system.Release[:]), "-")
	r := &linuxreplay.Recording{About: linuxreplay.About{Kernel: release}, Tables: map[string][]byte{}}
	for _, dump := range linuxreplay.Dumps {
		messages, err := ask(dump.Request(), linuxreplay.Ends)
		if err != nil {
			return nil, fmt.Errorf("dump %s: %w", dump.Name, err)
		}
		r.Tables[dump.Name] = messages
	}
	return r, nil
}

// recordAnswers runs ifkit itself, to learn which single requests it makes.
func recordAnswers(r *linuxreplay.Recording) {
	kernel := &linuxreplay.Kernel{Recording: r, Live: func(request []byte) ([]byte, error) {
		return ask(request, func([]byte) bool { return true })
	}}
	for _, command := range r.Commands {
		releases := []profile.Profile{profile.OwnIPRoute2}
		for _, version := range command.Versions {
			releases = append(releases, profile.Profile{Version: profile.Version(version), Faithful: true})
		}
		for _, release := range releases {
			env := cli.NewEnv(strings.NewReader(""), io.Discard, io.Discard)
			env.Options, env.IPRoute2 = []ifkit.Option{backend.Use(linux.OpenOn(kernel.Dial))}, release
			multicall.Run(context.Background(), env, command.Argv)
		}
	}
}

// ask returns the kernel's datagrams, up to the one that isLast accepts.
func ask(request []byte, isLast func(datagram []byte) bool) ([]byte, error) {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.NETLINK_ROUTE)
	if err != nil {
		return nil, err
	}
	defer func() { _ = unix.Close(fd) }()
	for _, option := range [...]int{unix.NETLINK_GET_STRICT_CHK, unix.NETLINK_EXT_ACK, unix.NETLINK_CAP_ACK} {
		if err := unix.SetsockoptInt(fd, unix.SOL_NETLINK, option, 1); err != nil {
			return nil, err
		}
	}
	if _, err := unix.Write(fd, request); err != nil {
		return nil, err
	}
	var reply []byte
	for buf := make([]byte, 1<<20); ; {
		size, err := unix.Read(fd, buf)
		if err != nil {
			return nil, err
		}
		reply = append(reply, buf[:size]...)
		if isLast(buf[:size]) {
			return reply, nil
		}
	}
}
