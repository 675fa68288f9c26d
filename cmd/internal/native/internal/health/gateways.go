package health

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ifkit/ifkit/core"
)

// fault is what is wrong with a hop.
type fault uint8

const (
	sound fault = iota
	linkDown
	markedDead
	silent
	// The last two may be no fault at all, so they are never critical.
	silentLongAgo
	unanswered
)

// longAgo is the age at which a failed resolution says little about the present.
// Any packet for the gateway would have started another.
const longAgo = 10 * time.Minute

// faultOf passes a gateway with no neighbour entry: nothing was sent to it lately.
func (e *examination) faultOf(g Gateway) fault {
	if link := e.links[g.Link]; link != nil && IsDown(link) {
		return linkDown
	}
	n := e.neighbors[g]
	switch verdict, judged := e.Verdicts[g]; {
	case n == nil && verdict == Dead: // a kernel soon forgets an entry that has failed
		return silent
	case n == nil && judged && verdict == Undecided:
		return unanswered
	case n == nil:
	case n.State == core.NeighborFailed && n.Updated.Value > longAgo:
		return silentLongAgo
	case n.State == core.NeighborFailed, isAsking(n) && verdict == Dead:
		return silent
	case n.State == core.NeighborIncomplete && (e.Verdicts == nil || judged && verdict == Undecided):
		return unanswered
	}
	return sound
}

func (e *examination) deadHops(ctx context.Context) []Problem {
	var problems []Problem
	blamed, byCulprit := newBlame(e.links), map[*core.Link][]symptom{}
	for _, h := range e.hops {
		if h.Addr.IsValid() {
			e.report.Gateways++
		}
		if n := e.neighbors[h.Gateway]; n != nil && isAsking(n) && h.fault != linkDown {
			e.report.Resolving = append(e.report.Resolving, h.Gateway)
		}
		s, hurts := e.judge(ctx, h)
		switch {
		case !hurts:
		case h.fault == linkDown:
			culprit := blamed.culprit(e.links[h.Link])
			byCulprit[culprit] = append(byCulprit[culprit], s.because(downWords(culprit, culprit.Index == h.Link)))
		default:
			problems = append(problems, s.because(h.fault.words()).Problem)
		}
	}
	for culprit, symptoms := range byCulprit {
		p := oneProblem(symptoms, func(count int) string {
			state, _ := downState(culprit)
			return fmt.Sprintf("%s %s, which cuts off %d next hops", culprit.Name, state, count)
		})
		if p.Affected > 0 {
			p.Link = culprit.Name
		}
		problems = append(problems, p)
	}
	return problems
}

// judge rates a hop by whether any traffic takes it.
func (e *examination) judge(ctx context.Context, h *hop) (s symptom, hurts bool) {
	// A link's own network matters only if it draws traffic away from another link.
	routes := slices.DeleteFunc(h.routes, func(r deadRoute) bool { return r.implied && !e.networks.works(r.destination, r.table) })
	slices.SortStableFunc(routes, func(a, b deadRoute) int { return a.destination.Bits() - b.destination.Bits() })
	var worst *deadRoute
	worstUse := spare
	for i := 0; i < len(routes) && worstUse != inUse && ctx.Err() == nil; i++ {
		r := &routes[i]
		use := e.useOf(ctx, h, r)
		if (worst == nil || use > worstUse) && (use == inUse || !r.implied) {
			worst, worstUse = r, use
		}
	}
	if worst == nil {
		return s, false
	}

	isDefault := worst.destination.Bits() == 0
	check, addr, subject := checkGateway, h.Addr, fmt.Sprintf("gateway %s on %s", h.Addr, h.linkName)
	switch {
	case h.Addr.IsValid() && isDefault:
		subject = "default " + subject
	case isDefault:
		check, addr, subject = checkDeadRoute, worst.destination.Addr(), fmt.Sprintf("the default route on %s", h.linkName)
	case !h.Addr.IsValid():
		check, addr, subject = checkDeadRoute, worst.destination.Addr(), fmt.Sprintf("%s on %s", worst.destination, h.linkName)
	}
	// A route to a single host on the link itself is that of a guest which is switched off.
	isGuest := !h.Addr.IsValid() && worst.destination.IsSingleIP()
	severity := Warning
	if h.fault < silentLongAgo && !isGuest && (worstUse == inUse || worstUse == untold && isDefault) {
		severity = Critical
	}
	note := ""
	if worstUse == spare {
		note = "; it is a spare, which no traffic takes now"
	}
	return symptom{problemAt(check, severity, addr, h.linkName, note, ""), subject}, true
}

// because completes the message of a hop's symptom.
func (s symptom) because(reason, remedy string) symptom {
	verb := " is unreachable: "
	if s.Check == checkDeadRoute {
		verb = " leads nowhere: "
	}
	if reason == unansweredReason {
		verb = " may be unreachable: "
	}
	s.Message, s.Remedy = s.subject+verb+reason+s.Message, remedy
	return s
}

const unansweredReason = "it had not yet answered when it was read"

func (f fault) words() (reason, remedy string) {
	const checkGateway = "check that the gateway is running, that its address is right, and that the link is on its VLAN"
	switch f {
	case markedDead:
		return "the kernel has marked it dead", "give the link an address that leads to the gateway, or replace the route"
	case silentLongAgo:
		return "it did not answer when it was last asked, which is long ago", checkGateway
	case unanswered:
		return unansweredReason, "check the live host again; if this stays, " + checkGateway
	}
	return "it does not answer", checkGateway
}

func downWords(culprit *core.Link, isOwn bool) (reason, remedy string) {
	state, remedy := downState(culprit)
	if isOwn || culprit.Flags&core.LinkUp != 0 { // a lost carrier is passed up to the link
		return "its link " + state, remedy
	}
	return fmt.Sprintf("%s, which its link rests on, %s", culprit.Name, state), remedy
}

func downState(link *core.Link) (state, remedy string) {
	if link.Flags&core.LinkUp == 0 {
		return "is switched off", "switch the link on, or remove its routes"
	}
	return "has no carrier", "check the cable, the switch port or the other end of the link"
}
