package printer

import "github.com/ifkit/ifkit/core"

func (p *Printer) printFunctions(link *core.Link) {
	switch {
	case link.Functions == nil && link.VirtualFunctions > 0 && !link.FunctionsUnlisted:
		p.omit("the virtual functions of " + link.Name) // a snapshot that holds only their count
	case len(link.Functions) > 0 || link.Functions != nil && p.profile.Faithful:
		p.out.openArray("vfinfo_list")
		for i := range link.Functions {
			p.out.openObject("")
			p.printFunction(link, &link.Functions[i])
			p.out.closeObject()
		}
		p.out.closeArray()
	}
}

func (p *Printer) printFunction(link *core.Link, f *core.VirtualFunction) {
	e := &p.out
	e.breakLine()
	e.int("vf", "    vf ", int64(int32(f.Number)), " ")
	p.printLinkType(link.Type)
	e.hardwareAddr("address", "", f.HardwareAddr, link.Type, "")
	p.printBroadcast(link, f.BroadcastAddr)
	p.printFunctionVLANs(f.VLANs)
	if f.MaxRate != 0 {
		e.uint("tx_rate", ", tx rate ", uint64(f.MaxRate), " (Mbps)")
	}
	if f.MinRate.Valid {
		e.openObject("rate")
		if e.json || f.MaxRate != 0 {
			e.uint("max_tx", ", max_tx_rate ", uint64(f.MaxRate), "Mbps")
		}
		if e.json || f.MinRate.Value != 0 {
			e.uint("min_tx", ", min_tx_rate ", uint64(f.MinRate.Value), "Mbps")
		}
		e.closeObject()
	}
	if on, told := f.SpoofCheck.Get(); told {
		e.boolean("spoofchk", on, ", spoof checking on", ", spoof checking off")
	}
	if f.NodeGUID != "" {
		e.word("node guid", ", NODE_GUID ", f.NodeGUID.String(), "")
	}
	if f.PortGUID != "" {
		e.word("port guid", ", PORT_GUID ", f.PortGUID.String(), "")
	}
	if f.LinkState != "" {
		e.name("link_state", ", link-state ", f.LinkState, "")
	}
	if on, told := f.Trusted.Get(); told {
		e.boolean("trust", on, ", trust on", ", trust off")
	}
	if on, told := f.QueryRSS.Get(); told {
		e.boolean("query_rss_en", on, ", query_rss on", ", query_rss off")
	}
	if f.Stats != nil && p.Stats > 0 {
		p.printFunctionCounters(f.Stats)
	}
}

func (p *Printer) printFunctionVLANs(tags []core.VirtualFunctionVLAN) {
	const dot1Q, dot1AD = 0x8100, 0x88a8
	e := &p.out
	e.openArray("vlan_list")
	for _, tag := range tags {
		e.openObject("")
		if tag.ID != 0 {
			e.uint("vlan", ", vlan ", uint64(tag.ID), "")
		}
		if tag.Priority != 0 {
			e.uint("qos", ", qos ", uint64(tag.Priority), "")
		}
		switch tag.EtherType {
		case 0, dot1Q:
		case dot1AD:
			e.word("protocol", ", vlan protocol ", "802.1ad", "")
		default:
			p.omit("the VLAN protocol of a virtual function")
		}
		e.closeObject()
	}
	e.closeArray()
}

// functionCounter is a key in JSON, and a column of text.
type functionCounter struct {
	key   string
	width int
	count uint64
}

func (p *Printer) printFunctionCounters(c *core.VirtualFunctionStats) {
	p.out.openObject("stats")
	p.printFunctionDirection("rx", "    RX: bytes  packets  mcast   bcast ", c.RxDropped,
		functionCounter{"bytes", 10, c.RxBytes}, functionCounter{"packets", 8, c.RxPackets},
		functionCounter{"multicast", 7, c.RxMulticast}, functionCounter{"broadcast", 7, c.RxBroadcast})
	p.printFunctionDirection("tx", "    TX: bytes  packets ", c.TxDropped,
		functionCounter{"tx_bytes", 10, c.TxBytes}, functionCounter{"tx_packets", 8, c.TxPackets})
	p.out.closeObject()
}

func (p *Printer) printFunctionDirection(key, heading string, dropped core.Optional[uint64], counters ...functionCounter) {
	e := &p.out
	e.openObject(key)
	e.breakLine()
	e.text(heading)
	if dropped.Valid {
		e.text("  dropped ")
		counters = append(counters, functionCounter{"dropped", 8, dropped.Value})
	}
	e.breakLine()
	e.text("    ")
	for _, counter := range counters {
		if e.json {
			e.uint(counter.key, "", counter.count, "")
			continue
		}
		start := e.Mark()
		p.printCount(counter.count)
		e.PadLeft(start, counter.width)
		e.Byte(' ')
	}
	e.closeObject()
}
