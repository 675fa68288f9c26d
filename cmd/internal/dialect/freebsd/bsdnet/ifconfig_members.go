package bsdnet

import (
	"fmt"
	"strings"

	"github.com/ifkit/ifkit/core"
)

func (p *ifconfigPrinter) bridge(details *core.LinkDetails) {
	kind := details.Kind
	p.text("\tid ", textOf(kind, "bridge_mac"))
	p.number(" priority ", numberOf(kind, "priority"))
	p.number(" hellotime ", numberOf(kind, "hello_seconds"))
	p.number(" fwddelay ", numberOf(kind, "forward_delay_seconds"))
	p.number("\n\tmaxage ", numberOf(kind, "max_age_seconds"))
	p.number(" holdcnt ", numberOf(kind, "hold_count"))
	p.text(" proto ", textOf(kind, "stp_protocol"))
	p.number(" maxaddr ", numberOf(kind, "max_addresses"))
	p.number(" timeout ", numberOf(kind, "ageing_seconds"))
	p.text("\n\troot id ", textOf(kind, "root_mac"))
	p.number(" priority ", numberOf(kind, "root_priority"))
	p.number(" ifcost ", numberOf(kind, "root_path_cost"))
	p.number(" port ", numberOf(kind, "root_port"))
	p.Byte('\n')
	for _, member := range details.Members {
		port := member.Settings
		p.text("\tmember: ", member.Name)
		p.flags(" flags", numberOf(port, "flags"), bridgePortFlagNames)
		p.number("\n\t        ifmaxaddr ", numberOf(port, "max_addresses"))
		p.number(" port ", numberOf(port, "number"))
		p.number(" priority ", numberOf(port, "priority"))
		p.number(" path cost ", numberOf(port, "cost"))
		if has(port, "stp_protocol") {
			p.text(" proto ", textOf(port, "stp_protocol"))
			p.text("\n\t        role ", textOf(port, "stp_role"))
			p.text(" state ", textOf(port, "stp_state"))
		}
		p.Byte('\n')
	}
}

func (p *ifconfigPrinter) lagg(details *core.LinkDetails) {
	kind := details.Kind
	protocol := textOf(kind, "lagg_protocol")
	p.text("\tlaggproto ", protocol)
	if hash := textOf(kind, "hash"); hash != "" {
		p.text(" lagghash ", hash)
	}
	p.Byte('\n')
	showsLACP := p.verbose && protocol == "lacp"
	if p.verbose {
		p.flags("\tlagg options:\n\t\tflags", numberOf(kind, "lagg_flags"), laggFlagNames)
		p.number("\n\t\tflowid_shift: ", numberOf(kind, "flowid_shift"))
		if protocol == "roundrobin" {
			p.number("\n\t\trr_limit: ", numberOf(kind, "rr_limit"))
		}
		p.number("\n\tlagg statistics:\n\t\tactive ports: ", numberOf(kind, "active_ports"))
		p.number("\n\t\tflapping: ", numberOf(kind, "flapping"))
		p.Byte('\n')
	}
	if showsLACP {
		p.lacpPeers("\tlag id: ", kind)
	}
	for _, member := range details.Members {
		p.text("\tlaggport: ", member.Name)
		p.flags(" flags", numberOf(member.Settings, "flags"), laggPortFlagNames)
		if showsLACP {
			p.flags(" state", numberOf(member.Settings, "actor_state"), lacpStateNames)
			p.lacpPeers("\n\t\t", member.Settings)
		} else {
			p.Byte('\n')
		}
	}
}

func (p *ifconfigPrinter) lacpPeers(label string, s core.Settings) {
	peer := func(side string) string {
		return fmt.Sprintf("(%04X,%s,%04X,%04X,%04X)", numberOf(s, side+"_priority"),
			strings.ToUpper(strings.ReplaceAll(textOf(s, side+"_mac"), ":", "-")),
			numberOf(s, side+"_key"), numberOf(s, side+"_port_priority"), numberOf(s, side+"_port"))
	}
	p.text(label+"[", peer("actor"))
	p.text(",\n\t\t ", peer("partner"))
	p.Str("]\n")
}
