//go:build linux || freebsd

// Lab runs a command on a throw-away host of a given shape and size:
//
//	go run ./ci/lab links 1500 -- ip -br address
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

func main() {
	args := os.Args[1:]
	if len(args) < 4 || args[2] != "--" {
		fmt.Fprintf(os.Stderr, "usage: lab SHAPE SIZE -- COMMAND…\n\nShapes:\n%s", lab.Shapes())
		os.Exit(2)
	}
	err := run(lab.Shape(args[0]), args[1], args[3:])
	if exit, ok := err.(*exec.ExitError); ok && exit.Exited() { // A wrapped one is the builder's.
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "lab:", err)
		os.Exit(1)
	}
}

func run(shape lab.Shape, sizeText string, command []string) error {
	size, err := strconv.Atoi(sizeText)
	if err != nil {
		return fmt.Errorf("size %q is not a number", sizeText)
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := errors.Join(cmd.Err, lab.Check(shape, size)); err != nil {
		return err
	}
	l, err := lab.New()
	if err != nil {
		return err
	}
	defer func() { _ = l.Close() }()
	l.Progress = os.Stderr
	if err := l.Grow(shape, size); err != nil {
		return err
	}
	return l.Run(cmd)
}
