package iproute2

import (
	"cmp"
	"slices"

	"github.com/ifkit/ifkit/core"
)

// vxlanSwitches can each be turned off by "no" before the keyword.
var vxlanSwitches = [...]struct{ keyword, setting string }{
	{"learning", "learning"}, {"proxy", "proxy"}, {"rsc", "route_short_circuit"}, {"l2miss", "l2_miss"},
	{"l3miss", "l3_miss"}, {"udpcsum", "udp_checksum"}, {"udp6zerocsumtx", "udp6_zero_checksum_tx"},
	{"udp6zerocsumrx", "udp6_zero_checksum_rx"}, {"external", "external"},
}

// vxlanWords is what a VXLAN's options say about each other.
type vxlanWords struct {
	*newLink
	given  []string
	family core.Family
	group  bool
}

func (n *newLink) parseVXLAN(a *args) {
	v := vxlanWords{newLink: n}
	for a.more() {
		option := v.takeOption(a)
		if option == "" {
			return
		}
		if slices.Contains(v.given, option) {
			a.notNative() // ip has a complaint of its own for each
		}
		v.given = append(v.given, option)
	}
	external, _ := n.settings.Lookup("external")
	switch hasID := slices.Contains(v.given, "id"); {
	case external.Number != 0 && hasID:
		a.fail(failf(statusFailed, "vxlan: both 'external' and vni cannot be specified\n"))
	case external.Number == 0 && !hasID:
		a.fail(failf(statusFailed, "vxlan: missing virtual network identifier\n"))
	case v.group && !n.underlay.Valid:
		a.fail(failf(statusFailed, "vxlan: 'group' requires 'dev' to be specified\n"))
	}
	if !slices.Contains(v.given, "dstport") {
		n.warning = `vxlan: destination port not specified
Will use Linux kernel default (non-standard value)
Use 'dstport 4789' to get the IANA assigned value
Use 'dstport 0' to get default and quiet this message
`
	}
	if !slices.Contains(v.given, "learning") {
		n.putNumber("learning", 1-external.Number)
	}
	if v.family == core.AnyFamily && a.family == core.IPv6 {
		n.put(core.Setting{Name: "remote", Text: "::"}) // the kernel's default is IPv4
	}
}

// takeOption returns the option's name, or "" if the next word is none.
func (v *vxlanWords) takeOption(a *args) string {
	switch {
	case a.like("id", "vni"):
		v.putNumber("id", a.number(24, "invalid id"))
		return "id"
	case a.like("group"):
		v.group = true
		return v.takeEndpoint(a, "remote", "group")
	case a.like("remote"):
		return v.takeEndpoint(a, "remote", "remote")
	case a.like("local"):
		return v.takeEndpoint(a, "local", "local")
	case a.like("dev"):
		v.underlay = core.Some(a.next())
		return "dev"
	case a.like("ttl", "hoplimit"):
		v.takeTTL(a)
		return "ttl"
	case a.like("tos"):
		if a.is("inherit") {
			v.putNumber("tos", 1)
		} else {
			v.putNumber("tos", uint64(a.named(&a.files.DSFields, "bad TOS value")))
		}
		return "tos"
	case a.is("df"):
		v.putWord(a, "dont_fragment", "unset", "set", "inherit")
		return "df"
	case a.like("ageing"):
		v.putNumber("ageing", numberOrZero(a, "none", "ageing timer"))
		return "ageing"
	case a.like("maxaddress"):
		v.putNumber("max_entries", numberOrZero(a, "unlimited", "max addresses"))
		return "maxaddress"
	case a.like("port", "srcport"):
		v.putNumber("source_port_min", a.number(16, "min port"))
		v.putNumber("source_port_max", a.number(16, "max port"))
		return "srcport"
	case a.is("dstport"):
		if port := a.number(16, "dst port"); port != 0 {
			v.putNumber("remote_port", port)
		}
		return "dstport"
	}
	for _, option := range &vxlanSwitches {
		for value, keyword := range [...]string{"no" + option.keyword, option.keyword} {
			if a.is(keyword) {
				v.putNumber(option.setting, uint64(value))
				return option.keyword
			}
		}
	}
	return ""
}

func (v *vxlanWords) takeEndpoint(a *args, setting, keyword string) string {
	addr := a.addr(v.family)
	if addr.IsMulticast() != (keyword == "group") {
		a.wrong("invalid " + keyword + " address")
	}
	v.family = cmp.Or(v.family, core.FamilyOf(addr))
	v.put(core.Setting{Name: setting, Text: addr.String()})
	return setting
}

func (v *vxlanWords) takeTTL(a *args) {
	if a.is("inherit") {
		v.putNumber("ttl_inherit", 1)
		return
	}
	ttl := numberOrZero(a, "auto", "invalid TTL")
	if ttl > 255 {
		a.wrong("TTL must be <= 255")
	}
	v.putNumber("ttl", ttl)
}

func numberOrZero(a *args, zeroWord, why string) uint64 {
	if a.is(zeroWord) {
		return 0
	}
	return a.number(32, why)
}
