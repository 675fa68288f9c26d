package nettools

import (
	"encoding/binary"
	"math"
	"net/netip"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

const indent = "        "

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

// counters adds up the errors that /proc/net/dev has one column for.
func (d *device) counters() (s core.LinkStats, ok bool) {
	if !d.isLink() || d.link.Stats == nil {
		return s, false
	}
	s = *d.link.Stats
	s.RxDropped += s.RxMissedErrors
	s.RxFrameErrors += s.RxLengthErrors + s.RxOverErrors + s.RxCRCErrors
	s.TxCarrierErrors += s.TxAbortedErrors + s.TxWindowErrors + s.TxHeartbeatErrors
	return s, true
}

func writeDeviceLine(w *output.Writer, d *device) {
	textCell(w, clip(d.name, maxLinkName), maxLinkName)
	rightCell(w, uint64(d.link.MTU), 5)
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
	strIf(w, int16(d.link.Flags) == 0, "[NO FLAGS]")
	for _, f := range &flagLetters {
		strIf(w, d.link.Flags&f.flag != 0, f.word)
	}
	w.Byte('\n')
}

func writeDeviceBlock(env *cli.Env, d *device) {
	w, link := env.Out, &d.link.Link
	w.Name(d.name)
	writeFlags(w, link.Flags)
	labelled(w, "  mtu ", uint64(link.MTU))
	w.Byte('\n')
	if d.inet != nil {
		writeInet(w, d.inet, link.Flags)
	}
	if d.isLink() {
		for i := range d.link.Addresses {
			if a := &d.link.Addresses[i]; a.Prefix.Addr().Is6() {
				writeInet6(w, a)
			}
		}
	}
	kind := hardwareOf(link.Type, unspecified)
	writeHardware(env, link, kind)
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

func writeHardware(env *cli.Env, link *core.Link, kind *hardware) {
	w := env.Out
	w.Str(indent)
	w.Str(kind.name)
	if kind.notation == obsolete {
		env.Omit(kind.name + " hardware address")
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

func writeCounters(w *output.Writer, s *core.LinkStats, compresses bool) {
	labelled(w, indent+"RX packets ", s.RxPackets)
	writeBytes(w, s.RxBytes)
	if compresses {
		labelled(w, "\n"+indent+"RX compressed:", s.RxCompressed)
	}
	labelled(w, "\n"+indent+"RX errors ", s.RxErrors)
	labelled(w, "  dropped ", s.RxDropped)
	labelled(w, "  overruns ", s.RxFIFOErrors)
	labelled(w, "  frame ", s.RxFrameErrors)
	labelled(w, "\n"+indent+"TX packets ", s.TxPackets)
	writeBytes(w, s.TxBytes)
	if compresses {
		labelled(w, "\n"+indent+"TX compressed ", s.TxCompressed)
	}
	labelled(w, "\n"+indent+"TX errors ", s.TxErrors)
	labelled(w, "  dropped ", s.TxDropped)
	labelled(w, " overruns ", s.TxFIFOErrors)
	labelled(w, "  carrier ", s.TxCarrierErrors)
	labelled(w, "  collisions ", s.Collisions)
	w.Byte('\n')
}

// writeBytes adds the count in the largest unit that it exceeds, rounded down to tenths.
func writeBytes(w *output.Writer, count uint64) {
	units := [...]string{" B)", " KiB)", " MiB)", " GiB)", " TiB)", " PiB)", " EiB)"}
	unit := 0
	for unit+1 < len(units) && count > 1<<(10*(unit+1)) {
		unit++
	}
	shift := 10 * unit
	labelled(w, "  bytes ", count)
	labelled(w, " (", count>>shift)
	labelled(w, ".", count&(1<<shift-1)*10>>shift)
	w.Str(units[unit])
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
