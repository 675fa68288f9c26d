// Package iproute2 is the dialect of iproute2's ip, from 5.15 on.
//
// A command is first parsed whole into a plan, which touches no host, and only
// then run. So a line that is not understood changes nothing, even as the last
// of a batch.
package iproute2

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

// Run runs "ip ARGS".
func Run(ctx context.Context, env *cli.Env, words []string) error {
	return env.LeaveFailure(run(ctx, env, words))
}

func run(ctx context.Context, env *cli.Env, words []string) error {
	options, words, err := parseOptions(words)
	if err != nil {
		return err
	}
	if options.details > 0 && env.IPRoute2.Newer && env.CanHandOver() {
		return cli.NotNative("-details") // every release adds to them
	}
	if options.earlierNamespace && env.CanHandOver() {
		return cli.NotNative("-netns")
	}
	s := newSession(ctx, env, options)
	if err := s.enterNamespace(); err != nil {
		return err
	}
	if file, ok := options.batch.Get(); ok {
		return s.runBatch(file)
	}
	if len(words) == 0 {
		return cli.NotNative("help")
	}
	p, err := parseCommand(&args{session: s, words: words})
	if err != nil {
		return err
	}
	if p.run != nil {
		if err := s.followColorDefault(); err != nil {
			return err
		}
	}
	return s.runPlan(p)
}

// plan is a parsed command. Exactly one of its functions is set.
type plan struct {
	// run carries out a listing, or anything else that is not one change.
	run func(*session) error
	// change resolves link names and returns the write, which a batch gathers
	// with its neighbours. It must depend on no state but the links.
	change func(*session) (core.Change, error)
	// warning goes to stderr first.
	warning string
}

func (s *session) runPlan(p plan) error {
	if p.run != nil {
		s.warn(p.warning)
		return p.run(s)
	}
	change, err := p.change(s)
	if err == nil || !s.env.CanHandOver() {
		s.warn(p.warning)
	}
	if err != nil {
		return err
	}
	return kernelError(s.env.Apply(s.ctx, change))
}

func (s *session) warn(warning string) {
	if warning != "" {
		s.env.Warnf("%s", warning)
	}
}

// parseCommand says in which command a word is not native.
func parseCommand(a *args) (plan, error) {
	words := a.words
	p, err := parseObject(a)
	if err == nil {
		return p, nil
	}
	if refusal, ok := errors.AsType[*cli.NotNativeError](err); ok {
		start := words[:min(len(words), 2)] // the object and its command
		if at := slices.Index(start, refusal.Word); at >= 0 {
			start = start[:at]
		}
		if len(start) > 0 {
			refusal.Command = "ip " + strings.Join(start, " ")
		}
	}
	return p, err
}

// parseObject tries the objects in ip's order, as the first that a word
// abbreviates wins.
func parseObject(a *args) (plan, error) {
	object := a.peek()
	switch {
	case a.verb("address"):
		return parseAddress(a)
	case a.verb("addrlabel", "maddress"):
	case a.verb("route"):
		return parseRoute(a)
	case a.verb("rule"):
		return parseRule(a)
	case a.verb("neighbor", "neighbour"):
		return parseNeighbor(a)
	case a.verb("ntable", "ntbl"):
	case a.verb("link"):
		return parseLink(a)
	case a.verb("l2tp", "fou", "ila", "macsec", "tunnel", "tunl", "tuntap", "tap", "token", "tcpmetrics", "tcp_metrics"):
	case a.verb("monitor"):
		return parseMonitor(a)
	case a.verb("xfrm", "mroute", "mrule", "netns", "netconf", "vrf", "sr"):
	case a.verb("nexthop"):
		return parseNextHop(a)
	case a.verb("mptcp", "ioam", "help", "stats"):
	default:
		return plan{}, failf(1, "Object \"%s\" is unknown, try \"ip help\".\n", object)
	}
	return plan{}, cli.NotNative(object)
}
