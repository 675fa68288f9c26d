package health

import (
	"context"
	"fmt"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/paths"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/wording"
	"github.com/ifkit/ifkit/core"
)

// missingRoutes finds traffic that the host's own addresses and routes show it
// was meant to send, and that finds no way.
func (e *examination) missingRoutes(ctx context.Context) []Problem {
	if e.Paths.FIB.Valid { // the addresses may belong to another FIB
		return nil
	}
	var problems []Problem
	ipv4Works := false
	for _, family := range [...]core.Family{core.IPv4, core.IPv6} {
		lost, blocked, reached := e.tryNetworks(ctx, family)
		for _, symptoms := range lost {
			problems = append(problems, oneProblem(symptoms, func(count int) string {
				return fmt.Sprintf("%d networks of %s have no route", count, symptoms[0].Link)
			}))
		}
		world := e.Paths.Default(ctx, family)
		if way := e.networks.mainDefault[family]; way != nil && world.Refusal != "" {
			// A host that shuts off IPv6 beside a VPN is healthy.
			severity := Critical
			if ipv4Works {
				severity = Warning
			}
			blocked = append(blocked, blockedAt(severity, way.Destination.Addr(), way.LinkName, "the default route "+wording.Way(way), world.Refusal))
		}
		ipv4Works = world.Route != nil
		if len(blocked) > 0 {
			problems = append(problems, e.blockedProblem(ctx, family, blocked, reached))
		}
		if e.hasLostLocalTable(ctx, family) {
			problems = append(problems, Problem{
				Check: checkNoRoute, Severity: Critical, Family: family,
				Message: fmt.Sprintf("no %s rule looks in the local table, so the host receives nothing", family),
				Remedy:  fmt.Sprintf("run: ip -%d rule add priority 0 lookup local", family),
			})
		}
	}
	return problems
}

// hasLostLocalTable asks the kernel too, as Linux ignores IPv6's rules until one is added.
func (e *examination) hasLostLocalTable(ctx context.Context, family core.Family) bool {
	rules := e.Paths.Rules(ctx, family)
	if len(rules) == 0 || looksUp(rules, paths.LocalTable) {
		return false
	}
	for _, a := range e.Addresses {
		link, addr := e.links[a.LinkIndex], a.Prefix.Addr()
		if link != nil && !IsDown(link) && core.FamilyOf(addr) == family && addr.IsGlobalUnicast() && a.Flags&core.AddressTentative == 0 && paths.VRFOf(link) == 0 {
			answer := e.Paths.Ask(ctx, core.RouteQuery{Destination: addr})
			return answer.Doubt == nil && (answer.Route == nil || answer.Route.Type != core.RouteLocal)
		}
	}
	return false
}

func blockedAt(severity Severity, addr netip.Addr, link, subject, refusal string) symptom {
	return symptom{problemAt(checkNoRoute, severity, addr, link, fmt.Sprintf("no traffic can use %s: %s", subject, refusal),
		fmt.Sprintf(`look for the rule or the route that stops it, in "ifkit rules -%d" and "ifkit routes -%[1]d --table all"`, core.FamilyOf(addr))), subject}
}

// blockedProblem is one problem for all the routes that are there and are never
// reached. A rule against a single network may be meant so.
func (e *examination) blockedProblem(ctx context.Context, family core.Family, blocked []symptom, reached int) Problem {
	hasNetwork := slices.ContainsFunc(blocked, func(s symptom) bool { return !s.Addr.IsUnspecified() })
	p := oneProblem(blocked, func(count int) string {
		return fmt.Sprintf("a rule or a route keeps all traffic from %d routes", count)
	})
	if hasNetwork && reached == 0 {
		p.Severity = Critical
	}
	if rules := e.Paths.Rules(ctx, family); len(rules) > 0 && !looksUp(rules, e.networks.mainTable) {
		p.Severity, p.Message = Critical, p.Message+"; no rule sends ordinary traffic to the main table"
		p.Remedy = fmt.Sprintf("run: ip -%d rule add priority 32766 lookup main", family)
	}
	return p
}

// looksUp reports whether a rule sends traffic of no special sort to the table.
func looksUp(rules []core.Rule, table uint32) bool {
	return slices.ContainsFunc(rules, func(r core.Rule) bool {
		return r.Table == table && (table == paths.LocalTable || r.Invert || isPlain(&r))
	})
}

func isPlain(r *core.Rule) bool {
	return r.Action == core.RuleActionLookup && wording.Conditions(r) == "all" && !r.SuppressPrefixLength.Valid && !r.SuppressGroup.Valid && !r.VRFTable
}
