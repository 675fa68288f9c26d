//go:build linux || freebsd

// Soak runs a watch under churn in a small lab, and fails if its memory or
// descriptors grow or if it ends with a state that is not the host's:
//
//	go run ./ci/soak -duration 1h
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/ci/internal/churn"
	"github.com/ifkit/ifkit/ci/internal/lab"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/testkit/tally"
)

const (
	insideVariable = "IFKIT_SOAK_INSIDE"
	sampleCount    = 60
)

var (
	duration = flag.Duration("duration", time.Hour, "how long to run")
	rate     = flag.Int("rate", 40, "changes a second")
	seed     = flag.Uint64("seed", 1, "of the changes")
)

func main() {
	flag.Parse()
	run := enterLab
	if os.Getenv(insideVariable) != "" {
		run = soak
	}
	if *duration < time.Second || *rate < 1 || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "soak: want a -duration of at least 1s, a -rate of at least 1, and no arguments")
		os.Exit(2)
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "soak: FAIL:", err)
		os.Exit(1)
	}
}

func enterLab() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	l, err := lab.New()
	if err != nil {
		return err
	}
	defer func() { _ = l.Close() }()
	if err := l.Grow(lab.Small, 3); err != nil {
		return err
	}
	cmd := exec.Command(self, os.Args[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), insideVariable+"=1"), os.Stdout, os.Stderr
	return l.Run(cmd)
}

func soak() error {
	host, err := ifkit.Open()
	if err != nil {
		return err
	}
	defer func() { _ = host.Close() }()
	state, period := tally.New(tally.Rows{}), *duration/sampleCount
	group, ctx := errgroup.WithContext(context.Background())
	watching, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	group.Go(func() error { return follow(watching, host, state, period) })

	churning, stopChurning := context.WithCancel(ctx)
	defer stopChurning()
	changes := make(chan int, 1)
	group.Go(func() error {
		accepted, err := churn.Run(churning, *seed, *rate)
		changes <- accepted
		return err
	})
	group.Go(func() error {
		defer stopWatching()
		samples, err := takeSamples(ctx, period, state)
		stopChurning()
		fmt.Printf("%d changes made\n", <-changes)
		if err != nil {
			return err
		}
		if state.Count(core.EventOverflow) == 0 {
			return errors.New("no overflow was forced: raise -duration or -rate")
		}
		return errors.Join(state.AwaitOf(ctx, host, churn.Objects, time.Minute), growth(samples))
	})
	if err := group.Wait(); err != nil {
		return err
	}
	fmt.Println("PASS: the state equals a fresh dump, and nothing grew")
	return nil
}

// follow stalls now and then, long enough to overflow its backlog.
func follow(ctx context.Context, host *ifkit.Host, state *tally.Tally, period time.Duration) error {
	const backlog = 32
	stall := 2 * backlog * time.Second / time.Duration(*rate)
	stalled := time.Now()
	for event, err := range host.Watch(ctx, core.WatchOptions{Objects: churn.Objects, Backlog: backlog, Names: new(core.Names)}) {
		if err == nil {
			err = state.Apply(event)
		}
		if err != nil && ctx.Err() == nil {
			return err
		}
		if time.Since(stalled) > max(period/2, stall) {
			time.Sleep(stall)
			stalled = time.Now()
		}
	}
	return nil
}
