//go:build linux || freebsd

package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

// A bench is one run of the benchmark.
type bench struct {
	options
	programs programs
	scratch  string
	system   string
	emptyLab *lab.Lab
	deadline time.Time
	// over holds the contenders that met the time limit, as CASE/NAME.
	over map[string]bool
}

// measure runs the cases, shape by shape, and hands over each result at once.
func measure(o options, chosen []benchCase, record func(result) error) (err error) {
	var shapes []lab.Shape
	for _, c := range chosen {
		for _, size := range c.sizes {
			if err := lab.Check(c.shape, labSize(c.shape, size)); err != nil {
				return err
			}
		}
		if !slices.Contains(shapes, c.shape) {
			shapes = append(shapes, c.shape)
		}
	}
	b := &bench{options: o, over: map[string]bool{}}
	if o.budget > 0 {
		b.deadline = time.Now().Add(o.budget)
	}
	b.system, err = describeSystem()
	if err != nil {
		return err
	}
	b.emptyLab, err = lab.New()
	if err != nil {
		return err
	}
	defer func() { _ = b.emptyLab.Close() }()
	b.scratch, err = os.MkdirTemp("", "ifkit-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	b.programs, err = ownPrograms(b.scratch)
	if err != nil {
		return err
	}
	for _, shape := range shapes {
		same := slices.DeleteFunc(slices.Clone(chosen), func(c benchCase) bool { return c.shape != shape })
		if err := b.measureShape(shape, same, record); errors.Is(err, os.ErrDeadlineExceeded) {
			fmt.Fprintf(os.Stderr, "bench: the budget of %s is spent: %v\n", o.budget, err)
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

// measureShape grows one lab through every size that its cases need.
func (b *bench) measureShape(shape lab.Shape, chosen []benchCase, record func(result) error) error {
	var sizes []int
	for _, c := range chosen {
		sizes = append(sizes, c.sizes...)
	}
	slices.Sort(sizes)
	l, err := lab.New()
	if err != nil {
		return err
	}
	defer func() { _ = l.Close() }()
	l.Progress, l.Deadline = os.Stderr, b.deadline
	for _, size := range slices.Compact(sizes) {
		if err := l.Grow(shape, labSize(shape, size)); err != nil {
			return err
		}
		time.Sleep(b.share) // The kernel finishes a lab, and removes the last, in the background.
		for _, c := range chosen {
			if !slices.Contains(c.sizes, size) {
				continue
			}
			if b.outOfTime() {
				return fmt.Errorf("before %s at %d: %w", c.name, size, os.ErrDeadlineExceeded)
			}
			r, err := (&race{bench: b, benchCase: c, lab: l, size: size}).run()
			if err != nil {
				return err
			}
			if err := record(r); err != nil {
				return err
			}
		}
	}
	return nil
}

// labSize is size, but for the small host, where a size counts what is written.
func labSize(shape lab.Shape, size int) int {
	if shape == lab.Small {
		return 3
	}
	return size
}

func (b *bench) outOfTime() bool { return !b.deadline.IsZero() && time.Now().After(b.deadline) }

func describeSystem() (string, error) {
	var u unix.Utsname
	if err := unix.Uname(&u); err != nil {
		return "", os.NewSyscallError("uname", err)
	}
	return fmt.Sprintf("%s %s, %s, %d cores, %s", unix.ByteSliceToString(u.Sysname[:]), unix.ByteSliceToString(u.Release[:]),
		runtime.GOARCH, runtime.NumCPU(), runtime.Version()), nil
}
