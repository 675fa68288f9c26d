package iproute2

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/cmd/internal/rtnames"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/hint"
)

// namespaceDir is where "ip netns add" keeps its names.
const namespaceDir = "/var/run/netns/"

// session is one run of ip: a command, or all the lines of a batch.
type session struct {
	options
	files rtnames.Files
	ctx   context.Context
	env   *cli.Env
	out   *output.Writer
	print *printer.Printer

	// names lasts until a change renames, adds or removes a link.
	names *core.Names
}

func newSession(ctx context.Context, env *cli.Env, o options) *session {
	s := &session{options: o, files: rtnames.For(env.IPRoute2, o.namespace.Value), ctx: ctx, env: env, out: env.Out}
	if env.IPRoute2.Faithful {
		s.ctx = hint.WithWarnings(ctx, func(_ int, text string) { env.Warnf("Warning: %s.\n", strings.TrimSuffix(text, ".")) })
	}
	s.makePrinter()
	return s
}

func (s *session) makePrinter() {
	s.print = printer.New(s.out, printer.Options{
		Stats: s.stats, Details: s.details, Oneline: s.oneline, Brief: s.brief, JSON: s.json, Pretty: s.pretty,
		HumanReadable: s.humanReadable, BinaryUnits: s.binaryUnits,
		Color: s.colored(), TerminalColors: s.env.Getenv("COLORFGBG"),
	}, s.env.IPRoute2, &s.files, s.env.Omit)
}

// since reports whether the imitated ip is that release or a later one.
func (s *session) since(release profile.Version) bool { return s.env.IPRoute2.Version >= release }

func (s *session) colored() bool {
	return s.color == colorAlways || s.color == colorOnTerminal && s.out.Terminal
}

// followColorDefault colours a terminal if the host's ip was built to, as it can be since 6.7.
func (s *session) followColorDefault() error {
	if s.color != colorByDefault || !s.out.Terminal || s.json || !s.since(607) || s.env.ColorsByDefault == nil {
		return nil
	}
	colors, err := s.env.ColorsByDefault(s.ctx)
	if err != nil && s.env.CanHandOver() {
		return err
	}
	if colors {
		s.color = colorOnTerminal
		s.makePrinter()
	}
	return nil
}

func (s *session) enterNamespace() error {
	name, ok := s.namespace.Get()
	if !ok {
		return nil
	}
	s.env.Options = append(s.env.Options, ifkit.InNamespace(namespaceDir+name))
	_, err := s.env.Host()
	if err == nil {
		return nil
	}
	if _, err := os.Stat(namespaceDir + name); err != nil {
		return cli.Exitf(statusUsage, "Cannot open network namespace \"%s\": %s\n", name, cli.Strerror(err))
	}
	return cli.Exitf(statusUsage, "setting the network namespace \"%s\" failed: %s\n", name, cli.Strerror(err))
}

func (s *session) linkNames() (*core.Names, error) {
	if s.names == nil {
		host, err := s.env.Host()
		if err != nil {
			return nil, err
		}
		s.names = host.NewNames()
	}
	return s.names, nil
}

// forgetNames follows a change that renames, adds or removes a link. Names are
// then looked up one by one: with a dump after each, a batch would be quadratic.
func (s *session) forgetNames() {
	host, err := s.env.Host()
	if err != nil {
		return // there was no host to learn names from
	}
	s.names = core.NewNames(core.NameSource{
		ByIndex: func(ctx context.Context, index int) (core.LinkRef, error) { return host.NewNames().ByIndex(ctx, index) },
		ByName:  func(ctx context.Context, name string) (core.LinkRef, error) { return host.NewNames().ByName(ctx, name) },
	})
}

// findLink returns the link with that name or alternative name. Its Index is 0
// if there is none. As in ip, "if7" stands for index 7 unless a link has that name,
// and an address label such as "eth0:1" stands for its link.
func (s *session) findLink(name string) (core.LinkRef, error) {
	names, err := s.linkNames()
	if err != nil {
		return core.LinkRef{}, err
	}
	ref, err := names.ByName(s.ctx, name)
	if err == nil {
		return ref, nil
	}
	const longestLabel = 15 // IFNAMSIZ, less its NUL
	if link, _, isLabel := strings.Cut(name, ":"); isLabel && len(name) <= longestLabel && errors.Is(err, fs.ErrNotExist) {
		ref, err = names.ByName(s.ctx, link)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return ref, err
	}
	return core.LinkRef{Index: indexInName(name)}, nil
}

// indexInName returns 7 for "if7", and otherwise 0.
func indexInName(name string) int {
	digits, prefixed := strings.CutPrefix(name, "if")
	if index, err := strconv.ParseUint(digits, 10, 31); prefixed && err == nil {
		return int(index)
	}
	return 0
}

// linkAt gives a link that does not exist no name.
func (s *session) linkAt(index int) (core.LinkRef, error) {
	names, err := s.linkNames()
	if err != nil {
		return core.LinkRef{}, err
	}
	ref, err := names.ByIndex(s.ctx, index)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return ref, err
}

// linkIndex is findLink that fails with ip's "Cannot find device".
func (s *session) linkIndex(name string) (int, error) {
	ref, err := s.findLink(name)
	if err == nil && ref.Index == 0 {
		err = noDevice(name)
	}
	return ref.Index, err
}

// masterIndex resolves the value of "master".
func (s *session) masterIndex(name string) (int, error) {
	ref, err := s.findLink(name)
	if err == nil && ref.Index == 0 {
		err = wrongArgument(name, "Device does not exist\n")
	}
	return ref.Index, err
}

// link reads one link whole. Its Index is 0 if there is none.
func (s *session) link(filter core.LinkFilter) (core.Link, error) {
	host, err := s.env.Host()
	if err != nil {
		return core.Link{}, err
	}
	for link, err := range host.Links(s.ctx, filter) {
		return link, err
	}
	return core.Link{}, nil
}

// vrf resolves the value of "vrf". The link has its Details.
func (s *session) vrf(name string) (core.Link, error) {
	if name != "" {
		if link, err := s.link(core.LinkFilter{Name: name, With: core.WithDetails}); err != nil || link.Kind == "vrf" {
			return link, err
		}
	}
	return core.Link{}, wrongArgument(name, "Not a valid VRF name\n")
}
