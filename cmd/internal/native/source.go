package native

import (
	"errors"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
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

	entered bool
	// netnsPath is the file that netns stands for.
	netnsPath string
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
	flags.Func("style", "word the classic tools in this `STYLE`: linux, freebsd, host, iproute2-6.15 or freebsd-14", func(text string) error {
		return a.env.SetStyle(strings.ToLower(text))
	})
	completeFlag(root, "from", completeFiles)
	completeFlag(root, "netns", completeNamespaces)
	completeFlag(root, "style", completeWords(cli.StyleExamples()...))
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
		return usagef("--all-netns is for links and the other listings, find, check, top, metrics and the summary; use --netns")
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
	if a.entered {
		return nil
	}
	a.entered = true
	switch {
	case a.from != "":
		snapshot, err := a.readSnapshot(a.from)
		if err != nil {
			return err
		}
		a.env.Options = append(a.env.Options, snapshot.options()...)
	case a.netns != "":
		path, err := namespaces.Path(a.netns)
		if err != nil {
			return err
		}
		a.netnsPath, a.env.Options = path, append(a.env.Options, ifkit.InNamespace(path))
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
	case behaviorOf(host).PolicyRouting:
		return usagef(`--fib is for FreeBSD; Linux has "routes --table"`)
	case a.live():
		return checkFIB(a.env.Table.Value)
	}
	return nil
}

// host opens the one host that the flags choose.
func (a *app) host() (*ifkit.Host, error) {
	if err := a.enter(); err != nil {
		return nil, err
	}
	return a.env.Host()
}
