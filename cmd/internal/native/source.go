package native

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/jail"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/core"
)

// source is the flags that say which network stack a command reads.
type source struct {
	from, netns, jail string
	allNetns          bool
	// ownKernel is unset when the caller of Run has chosen the host, as a replay does.
	ownKernel bool
}

func (a *app) addSourceFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.Var(textFlag(&a.from), "from", "read the snapshot in `FILE` (- is standard input), not the host")
	flags.Var(textFlag(&a.netns), "netns", "use the network namespace `NS`: a name, a PID or a path (Linux)")
	flags.BoolVar(&a.allNetns, "all-netns", false, "read every network namespace (Linux)")
	flags.Var(textFlag(&a.jail), "jail", "use the jail with this `NAME` or number (FreeBSD)")
	flags.Func("fib", "use routing table `N` (FreeBSD)", func(text string) error {
		fib, err := strconv.ParseUint(text, 10, 16)
		if err != nil {
			return errors.New("not a number from 0 to 65535")
		}
		a.env.Table = core.Some(uint32(fib))
		return nil
	})
	flags.Func("style", "word arp, ifconfig, netstat and route as on `SYSTEM`: linux or freebsd", func(text string) error {
		style, err := oneOf(text, string(core.Linux), string(core.FreeBSD))
		a.env.Style = core.System(style)
		return err
	})
	completeFlag(root, "from", completeFiles)
	completeFlag(root, "netns", completeNamespaces)
	completeFlag(root, "style", completeWords(string(core.Linux), string(core.FreeBSD)))
}

const allNamespacesAnnotation = "all-netns"

func allowAllNamespaces(command *cobra.Command) {
	command.Annotations = map[string]string{allNamespacesAnnotation: "yes"}
}

func (a *app) checkSource(command *cobra.Command) error {
	chosen := given(map[string]bool{"--from": a.from != "", "--netns": a.netns != "", "--all-netns": a.allNetns, "--jail": a.jail != ""})
	switch {
	case len(chosen) > 1:
		return usagef("%s and %s exclude each other", chosen[0], chosen[1])
	case a.allNetns && command.Annotations[allNamespacesAnnotation] == "":
		return usagef("--all-netns is for links, addrs, neighbors, routes, find and the summary; use --netns")
	case len(chosen) == 1 && a.from == "" && !a.ownKernel:
		return usagef("%s needs a live host", chosen[0])
	case (a.netns != "" || a.allNetns) && runtime.GOOS != "linux":
		return usagef("%s is for Linux; FreeBSD has --jail", chosen[0])
	}
	return nil
}

// live reports whether the data comes from the running kernel.
func (s *source) live() bool { return s.ownKernel && s.from == "" }

// enter points the environment at the chosen host. It may change the root
// directory, so a command reads its own files first.
func (a *app) enter() error {
	switch {
	case a.from != "":
		snapshot, err := a.readSnapshot(a.from)
		if err != nil {
			return err
		}
		a.env.Options = append(a.env.Options, ifkit.FromSnapshot(snapshot))
	case a.netns != "":
		path, err := namespaces.Path(a.netns)
		if err != nil {
			return err
		}
		a.env.Options = append(a.env.Options, ifkit.InNamespace(path))
	case a.jail != "":
		if err := jail.Attach(a.jail); err != nil {
			return err
		}
	}
	if !a.env.Table.Valid {
		return nil
	}
	host, err := a.env.Host()
	switch {
	case err != nil:
		return err
	case host.System() != core.FreeBSD:
		return usagef(`--fib is for FreeBSD; Linux has "routes --table"`)
	case a.live():
		return checkFIB(a.env.Table.Value)
	}
	return nil
}

// host opens the one host that the flags choose. Call it once.
func (a *app) host() (*ifkit.Host, error) {
	if err := a.enter(); err != nil {
		return nil, err
	}
	return a.env.Host()
}

// place is a network stack. It has a name only under --all-netns.
type place struct {
	namespaces.Namespace
	host *ifkit.Host
}

// visit is what was read from a place.
type visit[T any] struct {
	place
	result T
}

// visitPlaces reads each place that the flags choose, several at once, and
// passes on the results in order while the hosts are still open. A namespace
// that cannot be read fails the command, but only after the rest are printed.
func visitPlaces[T any](ctx context.Context, a *app, read func(context.Context, place) (T, error), use func([]visit[T]) error) error {
	if !a.allNetns {
		host, err := a.host()
		if err != nil {
			return err
		}
		only := visit[T]{place: place{host: host}}
		if only.result, err = read(ctx, only.place); err != nil {
			return err
		}
		return use([]visit[T]{only})
	}

	if err := a.enter(); err != nil {
		return err
	}
	all, err := namespaces.All()
	if err != nil {
		return err
	}
	visits, failures := make([]visit[T], len(all)), make([]error, len(all))
	var readers errgroup.Group
	readers.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i, namespace := range all {
		readers.Go(func() error {
			v := &visits[i]
			v.Namespace = namespace
			if v.host, failures[i] = namespace.Open(); failures[i] == nil {
				v.result, failures[i] = read(ctx, v.place)
			}
			return nil
		})
	}
	_ = readers.Wait() // each has its own place in failures

	var done []visit[T]
	var failed []error
	for i, v := range visits {
		if v.host != nil {
			defer v.host.Close()
		}
		if failures[i] == nil {
			done = append(done, v)
		} else if vanished := v.host == nil && errors.Is(failures[i], fs.ErrNotExist); !vanished {
			failed = append(failed, fmt.Errorf("%q: %w", v.Name, failures[i]))
		}
	}
	if err = use(done); len(failed) > 0 {
		return fmt.Errorf("%d of %d namespaces are not shown; the first is %w", len(failed), len(all), failed[0])
	}
	return err
}
