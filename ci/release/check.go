//go:build linux || freebsd

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

const checkedAddresses = 50

// A checker runs installed programs on a host of its own.
type checker struct {
	*release
	lab *lab.Lab
}

func (r *release) check() error {
	if runtime.GOOS != "linux" {
		return errors.New("the check needs Linux, for dpkg")
	}
	l, err := lab.New()
	if err != nil {
		return err
	}
	defer func() { _ = l.Close() }()
	if err := l.Grow(lab.Addresses, checkedAddresses); err != nil {
		return err
	}
	c := checker{r, l}
	for _, step := range []struct {
		name string
		run  func() error
	}{
		{"two builds are identical", c.buildTwice},
		{"the .deb installs, runs and comes off", c.debianPackage},
		{"go install from a git URL runs, and so does a module that imports the library", c.fromGit},
	} {
		if err := step.run(); err != nil {
			return fmt.Errorf("not true that %s: %w", step.name, err)
		}
		fmt.Println("ok:", step.name)
	}
	return nil
}

func (c checker) path(parts ...string) string {
	return filepath.Join(c.scratch, filepath.Join(parts...))
}

func (c checker) buildTwice() error {
	targets := []target{{"linux", runtime.GOARCH}}
	first, err := c.build(targets, c.path("first"))
	if err != nil {
		return err
	}
	second, err := c.build(targets, c.path("second"))
	if err == nil && first != second {
		err = fmt.Errorf("first:\n%ssecond:\n%s", first, second)
	}
	return err
}

func (c checker) debianPackage() error {
	root := c.path("root")
	if err := os.MkdirAll(filepath.Join(root, "var/lib/dpkg"), 0o755); err != nil {
		return err
	}
	dpkg := func(args ...string) error {
		// The last option undoes a slim system's habit of dropping man pages.
		_, err := output(c.scratch, nil, append([]string{"dpkg", "--root", root, "--log", os.DevNull, "--path-include", "*"}, args...)...)
		return err
	}
	if err := dpkg("--install", c.path("first", c.baseName(target{"linux", runtime.GOARCH})+".deb")); err != nil {
		return err
	}
	usr := filepath.Join(root, "usr")
	program := filepath.Join(usr, "bin/ifkit")
	problems := []error{
		c.mainJob(program),
		c.same([]string{filepath.Join(usr, dropInDir, "ip"), "a", "s"}, "ip", "a", "s"),
		c.prints(c.version, 1, program, "version"),
	}
	for pattern, want := range map[string]int{
		"usr/*bin/*": 1, "*bin": 0, // It replaces no system tool.
		"usr/" + dropInDir + "/*":                   len(dropIns),
		"usr/share/man/man?/ifkit.?.gz":             1,
		"usr/share/bash-completion/completions/*":   1,
		"usr/share/zsh/vendor-completions/*":        1,
		"usr/share/fish/vendor_completions.d/*fish": 1,
	} {
		if found, err := filepath.Glob(filepath.Join(root, pattern)); len(found) != want {
			problems = append(problems, err, fmt.Errorf("want %d of %s, found %q", want, pattern, found))
		}
	}
	problems = append(problems, dpkg("--purge", c.about.Name))
	if _, err := os.Stat(usr); err == nil {
		problems = append(problems, errors.New("purging left files behind"))
	}
	return errors.Join(problems...)
}

// fromGit commits the working tree to a scratch repository, and has the go
// command fetch that in place of the public one.
func (c checker) fromGit() error {
	repository, consumer := c.path("ifkit.git"), c.path("consumer")
	downloads, err := line(c.root, "go", "env", "GOMODCACHE")
	if err != nil {
		return err
	}
	proxy, err := line(c.root, "go", "env", "GOPROXY")
	if err != nil {
		return err
	}
	if err := os.CopyFS(consumer, os.DirFS(filepath.Join(c.root, "ci/release/testdata/consumer"))); err != nil {
		return err
	}
	environment := []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
		// A module cache of its own keeps the made-up version out of the real one.
		"GOMODCACHE=" + c.path("modules"), "GOPROXY=file://" + downloads + "/cache/download," + proxy,
		"GONOPROXY=" + filepath.Dir(module), "GOSUMDB=off", "GOFLAGS=-modcacherw -trimpath", "GOWORK=off",
		"CGO_ENABLED=0", "GOBIN=" + c.path("bin"),
	}
	git := func(args ...string) []string {
		return append([]string{"git", "--git-dir", repository, "--work-tree", c.root, "-c", "user.name=check", "-c", "user.email=check@localhost"}, args...)
	}
	for _, argv := range [][]string{
		{"git", "init", "--bare", repository}, git("add", "--all", c.root), git("commit", "--message=Check"), git("tag", "v0.0.1"),
		{"go", "install", module + "/cmd/ifkit@latest"},
		{"go", "mod", "init", "consumer"}, {"go", "get", module + "@latest"}, {"go", "install"},
	} {
		if _, err := output(consumer, environment, argv...); err != nil {
			return err
		}
	}
	return errors.Join(
		c.mainJob(c.path("bin", "ifkit")),
		c.prints("v0.0.1", 1, c.path("bin", "ifkit"), "version"),
		c.prints("v0 100.64.", checkedAddresses, c.path("bin", "consumer")))
}

func (c checker) mainJob(program string) error {
	return errors.Join(
		c.prints(" inet 100.64.", checkedAddresses, program, "ip", "a", "s"),
		c.same([]string{program, "ip", "a", "s"}, "ip", "a", "s"),
		c.same([]string{program, "arp", "-na"}, "arp", "-na"))
}

func (c checker) same(ours []string, theirs ...string) error {
	got, err := c.inLab(ours)
	if err != nil {
		return err
	}
	want, err := c.inLab(theirs)
	if err == nil && got != want {
		err = fmt.Errorf("%q printed:\n%s\nand %q:\n%s", ours, got, theirs, want)
	}
	return err
}

func (c checker) prints(text string, times int, argv ...string) error {
	got, err := c.inLab(argv)
	if err == nil && strings.Count(got, text) != times {
		err = fmt.Errorf("want %q %d times from %q, got:\n%s", text, times, argv, got)
	}
	return err
}

func (c checker) inLab(argv []string) (string, error) {
	var stdout strings.Builder
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.scratch, []string{"IFKIT_NO_HANDOVER=1"}, &stdout, os.Stderr
	if err := c.lab.Run(cmd); err != nil {
		return "", fmt.Errorf("%q: %w", argv, err)
	}
	return stdout.String(), nil
}
