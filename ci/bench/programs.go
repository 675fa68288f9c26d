//go:build linux || freebsd

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const systemPath = "/sbin:/usr/sbin:/bin:/usr/bin"

// programs has the paths of the benchmark's own programs.
type programs map[string]string

// ownPrograms takes ifkit and the floor from beside this program, as in a VM,
// or else builds them into scratch as a release would.
func ownPrograms(scratch string) (programs, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	found := programs{benchName: self}
	for name, source := range map[string]string{ifkitName: "cmd/ifkit", floorName: "ci/bench/floor"} {
		found[name], err = exec.LookPath(filepath.Join(filepath.Dir(self), name))
		if err == nil {
			continue
		}
		found[name] = filepath.Join(scratch, name)
		if err := install(source, found[name]); err != nil {
			return nil, fmt.Errorf("build %s: %w", source, err)
		}
	}
	return found, nil
}

// install writes a copy of what it builds, as a package manager does. The
// linker's own file is cached in small pages, and starts a tenth slower.
func install(source, path string) error {
	linked := path + ".linked"
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", linked, "github.com/ifkit/ifkit/"+source)
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	program, err := os.ReadFile(linked)
	if err != nil {
		return err
	}
	return os.WriteFile(path, program, 0o755)
}

// find ignores PATH, where a link to ifkit might pose as the system's tool.
func (p programs) find(program string) (string, error) {
	if path, ok := p[program]; ok {
		return path, nil
	}
	if filepath.IsAbs(program) {
		return program, nil
	}
	for _, dir := range filepath.SplitList(systemPath) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not installed", program)
}
