package main

import (
	"context"
	"errors"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/testkit/bsdreplay"
)

type outcome struct {
	Stdout, Stderr string
	Status         int
}

// noNames is a resolver that knows nobody.
type noNames struct{}

func (noNames) LookupAddr(context.Context, string) ([]string, error) {
	return nil, errors.ErrUnsupported
}

func (noNames) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	return nil, errors.ErrUnsupported
}

func runOn(kernel bsdkernel.Kernel, argv ...string) outcome {
	return runAs(profile.OwnFreeBSD, kernel, argv...)
}

func runAs(wording profile.Profile, kernel bsdkernel.Kernel, argv ...string) outcome {
	var stdout, stderr strings.Builder
	env := cli.NewEnv(strings.NewReader(""), &stdout, &stderr)
	env.DNS, env.Getenv = noNames{}, func(string) string { return "" }
	env.FreeBSD = wording
	status := run(env, kernel, argv)
	return outcome{stdout.String(), stderr.String(), status}
}

func load(t testing.TB, name string) *bsdreplay.Recording {
	t.Helper()
	recording, err := bsdreplay.Load(bsdreplay.Dir(name))
	if err != nil {
		t.Fatal(err)
	}
	return recording
}

func TestEveryRecordedCommand(t *testing.T) {
	dirs, err := os.ReadDir(bsdreplay.Dir(""))
	if err != nil || len(dirs) < 2 {
		t.Fatalf("found %d recordings: %v", len(dirs), err)
	}
	for _, dir := range dirs {
		recording := load(t, dir.Name())
		for i, command := range slices.Concat(recording.Commands, recording.Exchanges) {
			// That recording has neither netlink, which alone tells CARP's peers, nor a group's members.
			if dir.Name() == "stack14" && (strings.Contains(command.Stdout, "\tcarp: ") || slices.Contains(command.Argv, "-g")) {
				continue
			}
			t.Run(dir.Name()+"/"+strings.Join(command.Argv, " "), func(t *testing.T) {
				kernel := recording.Kernel(command)
				got := runAs(wordingOf(recording), kernel, command.Argv...)
				if tool := command.Argv[0]; i >= len(recording.Commands) && (tool == "ifconfig" || tool == "route") {
					if got.Status != 2 || got.Stdout != "" || !strings.Contains(got.Stderr, "is not supported") {
						t.Errorf("a write that is left to the system's tool gave %+v", got)
					}
					return
				}
				if diff := cmp.Diff(outcome{command.Stdout, command.Stderr, command.Status}, got); diff != "" {
					t.Errorf("-recorded +ifkit:\n%s", diff)
				}
				if left := kernel.UnmadeWrites(); left != 0 {
					t.Errorf("ifkit left out %d of the tool's writes", left)
				}
			})
		}
	}
}
