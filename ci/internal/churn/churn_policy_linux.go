package churn

import (
	"net"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"
)

const (
	bridgeIndex = firstIndex + slots
	// Objects have the IDs from firstObject: one for each slot, and then a few groups.
	firstObject, groups = 2_000_000, 4
	// unusedMark keeps the churn's rules from matching any packet.
	unusedMark = 0x7fff_0000
)

// policyStep tries one change to rules, next-hop objects or forwarding entries.
func (c *changer) policyStep(slot int) error {
	rule := netlink.NewRule()
	rule.Priority, rule.Table, rule.Mark = 100+c.IntN(3), 100+c.IntN(4), unusedMark
	rule.Family = [...]int{unix.AF_INET, unix.AF_INET6}[c.IntN(2)]
	if c.IntN(3) == 0 {
		rule.IifName = "churn0"
	}
	entry := &netlink.Neigh{
		LinkIndex: firstIndex + slot, Family: unix.AF_BRIDGE, Flags: unix.NTF_MASTER, State: unix.NUD_NOARP,
		HardwareAddr: net.HardwareAddr{2, 1, 0, 0, 0, byte(c.IntN(20))},
	}
	link, group := &netlink.Device{LinkAttrs: netlink.LinkAttrs{Index: firstIndex + slot}}, slots+c.IntN(groups)
	switch n := c.IntN(100); {
	case n < 10:
		return c.kernel.RuleAdd(rule)
	case n < 20:
		return c.kernel.RuleDel(rule)
	case n < 22:
		return c.kernel.LinkAdd(&netlink.Bridge{LinkAttrs: netlink.LinkAttrs{Index: bridgeIndex, Name: "churnbridge", TxQLen: -1}})
	case n < 26:
		return c.kernel.LinkSetMasterByIndex(link, bridgeIndex)
	case n < 28:
		return c.kernel.LinkSetNoMaster(link)
	case n < 43:
		return c.kernel.NeighSet(entry)
	case n < 50:
		return c.kernel.NeighDel(entry)
	case n < 68:
		return putObject(slot, unix.AF_INET, number(unix.NHA_OIF, link.Index), nl.NewRtAttr(unix.NHA_GATEWAY, ip(false, slot, 10+c.IntN(2))))
	case n < 78:
		members := append(member(slot), member(c.IntN(slots))...)
		return putObject(group, unix.AF_UNSPEC, nl.NewRtAttr(unix.NHA_GROUP, members))
	case n < 81:
		return send(unix.RTM_DELNEXTHOP, 0, make([]byte, unix.SizeofNhmsg), number(unix.NHA_ID, firstObject+c.IntN(slots+groups)))
	}
	const objectID = 30 // RTA_NH_ID
	header := nl.NewRtMsg()
	header.Family, header.Dst_len = unix.AF_INET, 24
	return send(unix.RTM_NEWROUTE, unix.NLM_F_CREATE|unix.NLM_F_REPLACE, header.Serialize(),
		nl.NewRtAttr(unix.RTA_DST, ip(false, 200+c.IntN(20), 0)), number(objectID, firstObject+[...]int{slot, group}[c.IntN(2)]))
}

func number(attribute, value int) *nl.RtAttr {
	return nl.NewRtAttr(attribute, nl.Uint32Attr(uint32(value)))
}

// member returns a struct nexthop_grp.
func member(object int) []byte { return append(nl.Uint32Attr(uint32(firstObject+object)), 0, 0, 0, 0) }

func putObject(object int, family byte, attrs ...*nl.RtAttr) error {
	header := make([]byte, unix.SizeofNhmsg)
	header[0] = family
	return send(unix.RTM_NEWNEXTHOP, unix.NLM_F_CREATE|unix.NLM_F_REPLACE, header, append(attrs, number(unix.NHA_ID, firstObject+object))...)
}

// send is for the requests that package netlink has no call for.
func send(kind, flags int, body []byte, attrs ...*nl.RtAttr) error {
	for _, attr := range attrs {
		body = append(body, attr.Serialize()...)
	}
	request := nl.NewNetlinkRequest(kind, flags|unix.NLM_F_ACK)
	request.AddRawData(body)
	_, err := request.Execute(unix.NETLINK_ROUTE, 0)
	return err
}
