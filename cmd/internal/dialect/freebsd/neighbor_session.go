package freebsd

import (
	"errors"
	"fmt"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/freebsd/printer"
	"github.com/ifkit/ifkit/core"
)

// session is one run of arp or ndp.
type session struct {
	tool    string
	family  core.Family
	env     *cli.Env
	host    *ifkit.Host
	names   *core.Names
	out     *printer.Printer
	numeric bool
	failed  bool
}

func newSession(env *cli.Env, tool string, family core.Family) *session {
	return &session{tool: tool, family: family, env: env, out: newPrinter(env)}
}

func (s *session) openHost() (err error) {
	s.host, err = s.env.Host()
	if err == nil {
		s.names = s.host.NewNames()
	}
	return err
}

// complain reports a failure that does not stop the command.
func (s *session) complain(message string) {
	s.env.Warnf("%s: %s\n", s.tool, message)
	s.failed = true
}

// finish turns a run's end into the tool's message and status.
func (s *session) finish(err error) error {
	if bad, ok := errors.AsType[badInput](err); ok {
		return cli.Exitf(1, "%s: %s\n", s.tool, string(bad))
	}
	if err == nil && s.failed {
		return cli.Exit(1)
	}
	return err
}

// badInput is the real tool's complaint about an argument.
type badInput string

func (b badInput) Error() string { return string(b) }

func badInputf(format string, words ...string) error {
	args := make([]any, len(words))
	for i, word := range words {
		args[i] = word
	}
	return badInput(fmt.Sprintf(format, args...))
}
