//go:build linux

package linux

import (
	"context"
	"errors"
	"iter"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

var _ backend.Rules = (*Backend)(nil)

// Rules implements backend.Rules.
func (b *Backend) Rules(ctx context.Context, filter core.RuleFilter) iter.Seq2[core.Rule, error] {
	r := &request{kind: unix.RTM_GETRULE, flags: unix.NLM_F_DUMP}
	wire.AddRuleFilter(&r.body, filter.Family)
	return func(yield func(core.Rule, error) bool) {
		err := dump(ctx, b, r, wire.Decoder{}, (*wire.Decoder).Rule, func(rule *core.Rule) bool { return yield(*rule, nil) })
		if errors.Is(err, unix.EAFNOSUPPORT) { // the family has one table, or is switched off
			err = alsoMatching{err, errors.ErrUnsupported}
		}
		if err != nil {
			yield(core.Rule{}, describe("list rules", "", err))
		}
	}
}

func addRule(c *core.AddRule) (*request, error) {
	rule := c.Rule
	switch {
	case rule.Action == 0 && rule.Goto != 0:
		rule.Action = core.RuleActionGoto
	case rule.Action == 0:
		rule.Action = core.RuleActionLookup
	}
	// Left to itself, IPv4 would pick an unused table.
	if rule.Action == core.RuleActionLookup && rule.Table == 0 && !rule.VRFTable {
		rule.Table = unix.RT_TABLE_MAIN
	}
	r := &request{kind: unix.RTM_NEWRULE, flags: unix.NLM_F_CREATE | unix.NLM_F_EXCL}
	if c.Duplicate {
		r.flags = unix.NLM_F_CREATE
	}
	return r, wire.AddRule(&r.body, &rule)
}
