package printer

import (
	"fmt"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

func (p *Ifconfig) bridge(details *core.LinkDetails) {
	kind := details.Kind
	p.text("\tid ", textOf(kind, setting.BSDBridgeMAC))
	p.number(" priority ", numberOf(kind, setting.BSDBridgePriority))
	p.number(" hellotime ", numberOf(kind, setting.BSDBridgeHello))
	p.number(" fwddelay ", numberOf(kind, setting.BSDBridgeForwardDelay))
	p.number("\n\tmaxage ", numberOf(kind, setting.BSDBridgeMaxAge))
	p.number(" holdcnt ", numberOf(kind, setting.BSDBridgeHoldCount))
	p.text(" proto ", textOf(kind, setting.BSDBridgeProtocol))
	p.number(" maxaddr ", numberOf(kind, setting.BSDBridgeMaxAddresses))
	p.number(" timeout ", numberOf(kind, setting.BSDBridgeAgeing))
	p.text("\n\troot id ", textOf(kind, setting.BSDBridgeRootMAC))
	p.number(" priority ", numberOf(kind, setting.BSDBridgeRootPriority))
	p.number(" ifcost ", numberOf(kind, setting.BSDBridgeRootCost))
	p.number(" port ", numberOf(kind, setting.BSDBridgeRootPort))
	p.Byte('\n')
	if p.Since(Release15) && has(kind, setting.BSDBridgeFlags) {
		p.flags("\tbridge flags", numberOf(kind, setting.BSDBridgeFlags), bridgeFlagNames)
		p.unlessZero(" defuntagged=", numberOf(kind, setting.BSDBridgeUntagged))
		p.Byte('\n')
	}
	for _, member := range details.Members {
		p.bridgeMember(member)
	}
}

func (p *Ifconfig) bridgeMember(member core.LinkMember) {
	port := member.Settings
	p.text("\tmember: ", member.Name)
	p.flags(" flags", numberOf(port, setting.BSDPortFlags), bridgePortFlagNames)
	p.Str("\n\t        ")
	if most := numberOf(port, setting.BSDPortMaxAddresses); most != 0 || !p.Since(Release15) {
		p.number("ifmaxaddr ", most)
		p.Byte(' ')
	}
	p.number("port ", numberOf(port, setting.BSDPortNumber))
	p.number(" priority ", numberOf(port, setting.BSDPortPriority))
	p.number(" path cost ", numberOf(port, setting.BSDPortCost))
	if has(port, setting.BSDPortProtocol) {
		p.text(" proto ", textOf(port, setting.BSDPortProtocol))
		p.text("\n\t        role ", textOf(port, setting.BSDPortRole))
		p.text(" state ", textOf(port, setting.BSDPortState))
	}
	if p.Since(Release15) {
		p.portVLANs(port)
	}
	p.Byte('\n')
}

func (p *Ifconfig) portVLANs(port core.Settings) {
	if protocol := textOf(port, setting.BSDPortVLANProtocol); protocol != "" {
		p.text(" vlan protocol ", strings.ToLower(protocol))
	}
	p.unlessZero(" untagged ", numberOf(port, setting.BSDPortUntagged))
	if tagged := textOf(port, setting.BSDPortTagged); tagged != "" {
		p.text(" tagged ", tagged)
	}
}

func (p *Ifconfig) unlessZero(label string, n uint64) {
	if n != 0 {
		p.number(label, n)
	}
}

func (p *Ifconfig) lagg(details *core.LinkDetails) {
	kind := details.Kind
	protocol := textOf(kind, setting.BSDLaggProtocol)
	p.text("\tlaggproto ", protocol)
	if hash := textOf(kind, setting.BSDLaggHash); hash != "" {
		p.text(" lagghash ", hash)
	}
	p.Byte('\n')
	showsLACP := p.Verbose && protocol == "lacp"
	if p.Verbose {
		p.flags("\tlagg options:\n\t\tflags", numberOf(kind, setting.BSDLaggFlags), laggFlagNames)
		p.number("\n\t\tflowid_shift: ", numberOf(kind, setting.BSDLaggFlowShift))
		if protocol == "roundrobin" {
			p.number("\n\t\trr_limit: ", numberOf(kind, setting.BSDLaggRoundRobinLimit))
		}
		p.number("\n\tlagg statistics:\n\t\tactive ports: ", numberOf(kind, setting.BSDLaggActivePorts))
		p.number("\n\t\tflapping: ", numberOf(kind, setting.BSDLaggFlapping))
		p.Byte('\n')
	}
	if showsLACP {
		p.lacpPeers("\tlag id: ", kind)
	}
	for _, member := range details.Members {
		p.text("\tlaggport: ", member.Name)
		p.flags(" flags", numberOf(member.Settings, setting.BSDLaggPortFlags), laggPortFlagNames)
		if showsLACP {
			p.flags(" state", numberOf(member.Settings, setting.BSDActor.State), lacpStateNames)
			p.lacpPeers("\n\t\t", member.Settings)
		} else {
			p.Byte('\n')
		}
	}
}

func (p *Ifconfig) lacpPeers(label string, s core.Settings) {
	peer := func(side *setting.LACPSide) string {
		return fmt.Sprintf("(%04X,%s,%04X,%04X,%04X)", numberOf(s, side.Priority),
			strings.ToUpper(strings.ReplaceAll(textOf(s, side.MAC), ":", "-")),
			numberOf(s, side.Key), numberOf(s, side.PortPriority), numberOf(s, side.Port))
	}
	p.text(label+"[", peer(&setting.BSDActor))
	p.text(",\n\t\t ", peer(&setting.BSDPartner))
	p.Str("]\n")
}
