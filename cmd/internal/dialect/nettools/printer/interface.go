package printer

import (
	"encoding/binary"
	"math"
	"net/netip"

	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

const indent = "        "

// The headings of DeviceLine, in "ifconfig -s" and in "netstat -i".
const (
	IfconfigHeading = "Iface      " + countersHeading
	NetstatHeading  = "Iface             " + countersHeading
	countersHeading = "MTU    RX-OK RX-ERR RX-DRP RX-OVR    TX-OK TX-ERR TX-DRP TX-OVR Flg\n"
)

// Device is what ifconfig calls an interface: a link, or a label such as eth0:1.
type Device struct {
	Name string
	Link *core.Interface
	// Inet is the first IPv4 address with that label, or nil.
	Inet *core.Address
}

// isLink is false for a label or an alternative name. Those have no counters
// and no IPv6 addresses.
func (d *Device) isLink() bool { return d.Name == d.Link.Name }

type flagWord struct {
	flag core.LinkFlags
	word string
}

var flagWords = [...]flagWord{
	{core.LinkUp, "UP"}, {core.LinkBroadcast, "BROADCAST"}, {core.LinkDebug, "DEBUG"},
	{core.LinkLoopback, "LOOPBACK"}, {core.LinkPointToPoint, "POINTOPOINT"}, {core.LinkNoTrailers, "NOTRAILERS"},
	{core.LinkRunning, "RUNNING"}, {core.LinkNoARP, "NOARP"}, {core.LinkPromiscuous, "PROMISC"},
	{core.LinkAllMulticast, "ALLMULTI"}, {core.LinkSlave, "SLAVE"}, {core.LinkMaster, "MASTER"},
	{core.LinkMulticast, "MULTICAST"}, {core.LinkDynamic, "DYNAMIC"},
}

var flagLetters = [...]flagWord{
	{core.LinkAllMulticast, "A"}, {core.LinkBroadcast, "B"}, {core.LinkDebug, "D"}, {core.LinkLoopback, "L"},
	{core.LinkMulticast, "M"}, {core.LinkDynamic, "d"}, {core.LinkPromiscuous, "P"}, {core.LinkNoTrailers, "N"},
	{core.LinkNoARP, "O"}, {core.LinkPointToPoint, "P"}, {core.LinkSlave, "s"}, {core.LinkMaster, "m"},
	{core.LinkRunning, "R"}, {core.LinkUp, "U"},
}

var portNames = [...]string{"unknown", "10base2", "10baseT", "AUI", "100baseT", "100baseTX", "100baseFX"}

// DeviceLine writes a device's counters and flags on one line.
func DeviceLine(w *output.Writer, d *Device) {
	textCell(w, ClipLinkName(d.Name), maxLinkName)
	rightCell(w, uint64(d.Link.MTU), 5)
	start := w.Mark()
	if s, ok := d.counters(); ok {
		rightCell(w, s.RxPackets, 8)
		rightCell(w, s.RxErrors, 6)
		rightCell(w, s.RxDropped, 6)
		start = w.Mark()
		w.Uint(s.RxFIFOErrors)
		endCell(w, start, 6)
		rightCell(w, s.TxPackets, 8)
		rightCell(w, s.TxErrors, 6)
		rightCell(w, s.TxDropped, 6)
		rightCell(w, s.TxFIFOErrors, 6)
	} else {
		w.Str("     - no statistics available -")
		w.PadRight(start, 56)
	}
	strIf(w, int16(d.Link.Flags) == 0, "[NO FLAGS]")
	for _, f := range &flagLetters {
		strIf(w, d.Link.Flags&f.flag != 0, f.word)
	}
	w.Byte('\n')
}

// DeviceBlock writes all of a device, and tells omit what it cannot.
func DeviceBlock(w *output.Writer, d *Device, omit func(what string)) {
	link := &d.Link.Link
	w.Name(d.Name)
	writeFlags(w, link.Flags)
	labelled(w, "  mtu ", uint64(link.MTU))
	w.Byte('\n')
	if d.Inet != nil {
		writeInet(w, d.Inet, link.Flags)
	}
	if d.isLink() {
		for i := range d.Link.Addresses {
			if a := &d.Link.Addresses[i]; a.Prefix.Addr().Is6() {
				writeInet6(w, a)
			}
		}
	}
	kind := hardwareOf(link.Type, unspecified)
	writeHardware(w, link, kind, omit)
	var settings core.Settings
	if link.Details != nil {
		settings = link.Details.Device
	}
	if link.Flags&core.LinkPortSelect != 0 {
		w.Str(indent + "media ")
		if port := number(settings, "port"); port < uint64(len(portNames)) {
			w.Str(portNames[port])
		}
		strIf(w, link.Flags&core.LinkAutoMedia != 0, "autoselect")
		w.Byte('\n')
	}
	if s, ok := d.counters(); ok {
		writeCounters(w, &s, kind.compresses())
	}
	writeResources(w, settings)
	w.Byte('\n')
}

func number(settings core.Settings, name string) uint64 {
	setting, _ := settings.Lookup(name)
	return setting.Number
}

func writeFlags(w *output.Writer, flags core.LinkFlags) {
	w.Str(": flags=")
	w.Int(int64(int16(flags)))
	separator := byte('<')
	for _, f := range &flagWords {
		if flags&f.flag != 0 {
			w.Byte(separator)
			w.Str(f.word)
			separator = ','
		}
	}
	strIf(w, separator == ',', ">")
	strIf(w, int16(flags) == 0, "<") // net-tools leaves it open
}

func netmask(prefix netip.Prefix) netip.Addr {
	var raw [4]byte
	binary.BigEndian.PutUint32(raw[:], ^(math.MaxUint32 >> max(0, prefix.Bits())))
	return netip.AddrFrom4(raw)
}

func addrOr(addr, fallback netip.Addr) netip.Addr {
	if addr.IsValid() {
		return addr
	}
	return fallback
}

func writeInet(w *output.Writer, a *core.Address, flags core.LinkFlags) {
	w.Str(indent + "inet ")
	w.Addr(a.Prefix.Addr())
	w.Str("  netmask ")
	w.Addr(netmask(a.Prefix))
	if flags&core.LinkBroadcast != 0 {
		w.Str("  broadcast ")
		w.Addr(addrOr(a.Broadcast, netip.IPv4Unspecified()))
	}
	if flags&core.LinkPointToPoint != 0 {
		w.Str("  destination ")
		w.Addr(addrOr(a.Peer, a.Prefix.Addr()))
	}
	w.Byte('\n')
}

func writeInet6(w *output.Writer, a *core.Address) {
	w.Str(indent + "inet6 ")
	w.Addr(a.Prefix.Addr().Unmap())
	labelled(w, "  prefixlen ", uint64(a.Prefix.Bits()))
	scope, words := inet6Scope(a)
	w.Str("  scopeid 0x")
	w.Hex(scope, 1)
	w.Byte('<')
	w.Str(words)
	w.Str(">\n")
}

func writeHardware(w *output.Writer, link *core.Link, kind *Hardware, omit func(what string)) {
	w.Str(indent)
	w.Str(kind.Name)
	if kind.notation == obsolete {
		omit(kind.Name + " hardware address")
	} else if kind.notation != notShown {
		w.Byte(' ')
		w.Buf = kind.appendAddr(w.Buf, link.HardwareAddr)
	}
	if length, ok := link.QueueLength.Get(); ok && int32(length) != -1 {
		w.Str("  txqueuelen ")
		w.Int(int64(int32(length)))
	}
	w.Str("  (")
	w.Str(kind.title)
	w.Str(")\n")
}

// writeResources writes what a card occupies on its bus.
func writeResources(w *output.Writer, settings core.Settings) {
	const lowestPort = 0x100
	// The ioctl has fewer bits for these than netlink has.
	irq, base := uint8(number(settings, "irq")), uint16(number(settings, "base_address"))
	memory, dma := number(settings, "mem_start"), number(settings, "dma")
	if irq == 0 && base < lowestPort && memory == 0 && dma == 0 {
		return
	}
	w.Str(indent + "device ")
	if irq != 0 {
		labelled(w, "interrupt ", uint64(irq))
		w.Str("  ")
	}
	if base >= lowestPort {
		w.Str("base 0x")
		w.Hex(uint64(base), 1)
		w.Str("  ")
	}
	if memory != 0 {
		w.Str("memory 0x")
		w.Hex(memory, 1)
		w.Byte('-')
		w.Hex(number(settings, "mem_end"), 1)
		w.Str("  ")
	}
	if dma != 0 {
		w.Str("  dma 0x")
		w.Hex(dma, 1)
	}
	w.Byte('\n')
}
