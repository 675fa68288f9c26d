package iproute2

import (
	"cmp"
	"math"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

func parseNextHopWrite(a *args, mode core.PutMode) (plan, error) {
	o := &core.NextHopObject{Family: a.family}
	var seen keywordSet
	for a.more() {
		switch {
		case a.is("id"):
			o.ID = uint32(a.number(32, "invalid id value"))
		case a.is("dev"):
			a.unrepeated(&seen, routeDev)
			o.LinkName, o.Family = a.next(), cmp.Or(o.Family, core.IPv4)
		case a.is("via"):
			o.Gateway = a.familyAddr(&o.Family, a.gatewayFamily(o.Family))
			if core.FamilyOf(o.Gateway) != o.Family {
				a.wrong("address family mismatch\n")
			}
		case a.is("encap"):
			a.unrepeated(&seen, routeEncapsulation)
			o.Encapsulation, _ = a.encapsulation()
		case a.is("blackhole"):
			o.Blackhole, o.Family = true, cmp.Or(o.Family, core.IPv4)
		case a.is("fdb"):
			o.ForForwarding = true
		case a.is("onlink"):
			o.Flags |= core.RouteOnLink
		case a.is("group"):
			o.Group = a.groupMembers()
		case a.is("type"):
			a.groupType(&o.Settings)
		case a.like("protocol"):
			o.Protocol = core.Protocol(a.named(&a.files.Protocols, "\"protocol\" value is invalid\n"))
		default:
			a.next()
			a.notNative()
		}
	}
	// The kernel refuses both, and a change would say something else.
	if o.Group == nil && (o.Family == core.AnyFamily || o.Settings != nil) {
		a.fail(cli.NotNative(a.last))
	}
	return a.done(plan{change: func(s *session) (change core.Change, err error) {
		if seen&routeDev != 0 {
			o.LinkIndex, err = s.masterIndex(o.LinkName)
		}
		return core.PutNextHopObject{Mode: mode, Object: *o}, err
	}})
}

// groupMembers takes ID[,WEIGHT]/...
func (a *args) groupMembers() (members []core.NextHopMember) {
	const mostMembers = 120 // ip's request has 1 KiB for everything
	heaviest := uint64(1 << 8)
	if a.since(612) {
		heaviest = 1 << 16
	}
	for word := range strings.SplitSeq(a.next(), "/") {
		id, weight, ok := cutNumbers(word, ",", 32)
		if !ok || weight.Or(1) == 0 || weight.Or(1) > heaviest || len(members) == mostMembers {
			a.notNative()
			break
		}
		members = append(members, core.NextHopMember{ID: uint32(id), Weight: uint32(weight.Or(1))})
	}
	return members
}

func (a *args) groupType(settings *core.Settings) {
	groupType := a.nextKeyword()
	if groupType != setting.NextHopGroupMultipath && groupType != setting.NextHopGroupResilient {
		a.wrong("\"type\" value is invalid\n")
	}
	a.addSetting(settings, setting.NextHopGroupType, 0, groupType)
	for groupType == setting.NextHopGroupResilient {
		switch {
		case a.is("buckets"):
			a.addSetting(settings, setting.NextHopBuckets, a.number(16, "invalid buckets value"), "")
		case a.is("idle_timer"):
			a.addSetting(settings, setting.NextHopIdleTimer, a.groupTimer("invalid idle timer value"), "")
		case a.is("unbalanced_timer"):
			a.addSetting(settings, setting.NextHopUnbalancedTimer, a.groupTimer("invalid unbalanced timer value"), "")
		default:
			return
		}
	}
}

// groupTimer takes seconds, and returns milliseconds.
func (a *args) groupTimer(why string) uint64 {
	seconds := a.number(32, why)
	if seconds >= math.MaxUint32/100 { // the kernel takes hundredths, in 32 bits
		a.notNative()
	}
	return seconds * 1000
}
