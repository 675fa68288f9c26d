package lab

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"syscall"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"
)

// A batch sends many netlink requests in one system call. It asks for no
// acknowledgements, so the kernel answers only those that fail.
type batch struct {
	socket  int
	pending []byte
	err     error
}

// inBatch sends the requests that fill queues, in the caller's namespace.
func inBatch(fill func(*batch)) error {
	socket, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.NETLINK_ROUTE)
	if err != nil {
		return os.NewSyscallError("socket", err)
	}
	defer func() { _ = unix.Close(socket) }()
	b := &batch{socket: socket}
	fill(b)
	b.flush()
	return b.err
}

func (b *batch) queue(kind, flags int, parts ...nl.NetlinkRequestData) {
	request := nl.NewNetlinkRequest(kind, flags)
	request.Data = parts
	b.pending = append(b.pending, request.Serialize()...)
	if len(b.pending) > 32<<10 {
		b.flush()
	}
}

func (b *batch) create(kind int, parts ...nl.NetlinkRequestData) {
	b.queue(kind, unix.NLM_F_CREATE|unix.NLM_F_EXCL, parts...)
}

func (b *batch) flush() {
	if b.err == nil && len(b.pending) > 0 {
		b.err = b.send()
	}
	b.pending = b.pending[:0]
}

func (b *batch) send() error {
	if _, err := unix.Write(b.socket, b.pending); err != nil {
		return os.NewSyscallError("write", err)
	}
	// The kernel ran every request during the write.
	var reply [2*unix.SizeofNlMsghdr + 4]byte
	switch _, _, err := unix.Recvfrom(b.socket, reply[:], unix.MSG_DONTWAIT); err {
	case unix.EAGAIN:
		return nil
	case unix.ENOBUFS: // So many failed that some replies were dropped; the first is still queued.
		if _, err := unix.Read(b.socket, reply[:]); err != nil {
			return os.NewSyscallError("read", err)
		}
	case nil:
	default:
		return os.NewSyscallError("recvfrom", err)
	}
	failure := reply[unix.SizeofNlMsghdr:]
	what := map[uint16]string{
		unix.RTM_NEWLINK: "add a link", unix.RTM_SETLINK: "set a link up", unix.RTM_NEWADDR: "add an address",
		unix.RTM_NEWNEIGH: "add a neighbour", unix.RTM_NEWROUTE: "add a route",
		unix.RTM_NEWRULE: "add a rule", unix.RTM_NEWNEXTHOP: "add a next-hop object",
	}[binary.NativeEndian.Uint16(failure[8:])]
	return fmt.Errorf("%s: %w", what, syscall.Errno(-int32(binary.NativeEndian.Uint32(failure))))
}

// A link is created with an index of our choosing, which saves looking it up.
type link struct {
	index int
	name  string
}

func (l link) header() *nl.IfInfomsg {
	header := nl.NewIfInfomsg(unix.AF_UNSPEC)
	header.Index = int32(l.index)
	return header
}

// attributes gives l one queue each way: by default a veth gets one per core.
func (l link) attributes() []nl.NetlinkRequestData {
	return []nl.NetlinkRequestData{
		l.header(),
		nl.NewRtAttr(unix.IFLA_IFNAME, nl.ZeroTerminated(l.name)),
		nl.NewRtAttr(unix.IFLA_ADDRESS, hardwareAddr(0, l.index)),
		uint32Attr(unix.IFLA_NUM_TX_QUEUES, 1),
		uint32Attr(unix.IFLA_NUM_RX_QUEUES, 1),
	}
}

func (b *batch) link(l link, kind string, data *nl.RtAttr, more ...nl.NetlinkRequestData) {
	info := nl.NewRtAttr(unix.IFLA_LINKINFO, nil)
	info.AddRtAttr(nl.IFLA_INFO_KIND, []byte(kind))
	if data != nil {
		info.AddChild(data)
	}
	b.create(unix.RTM_NEWLINK, append(append(l.attributes(), more...), info)...)
}

func (b *batch) veth(l, peer link, peerMore ...nl.NetlinkRequestData) {
	data := nl.NewRtAttr(nl.IFLA_INFO_DATA, nil)
	nested := data.AddRtAttr(nl.VETH_INFO_PEER, nil)
	for _, part := range append(peer.attributes(), peerMore...) {
		nested.AddChild(part)
	}
	b.link(l, "veth", data)
}

func (b *batch) vlan(l, parent link, id int) {
	data := nl.NewRtAttr(nl.IFLA_INFO_DATA, nil)
	data.AddRtAttr(nl.IFLA_VLAN_ID, nl.Uint16Attr(uint16(id)))
	b.link(l, "vlan", data, uint32Attr(unix.IFLA_LINK, parent.index))
}

func (b *batch) up(l link) {
	header := l.header()
	header.Flags, header.Change = unix.IFF_UP, unix.IFF_UP
	b.queue(unix.RTM_SETLINK, 0, header)
}

func (b *batch) address(l link, p netip.Prefix) {
	header := nl.NewIfAddrmsg(unix.AF_INET)
	if p.Addr().Is6() {
		header.Family, header.Flags = unix.AF_INET6, unix.IFA_F_NODAD
	}
	header.Index, header.Prefixlen = uint32(l.index), uint8(p.Bits())
	b.create(unix.RTM_NEWADDR, header, nl.NewRtAttr(unix.IFA_LOCAL, p.Addr().AsSlice()))
}

func (b *batch) neighbour(l link, addr netip.Addr) {
	header := &netlink.Ndmsg{Family: unix.AF_INET, Index: uint32(l.index), State: unix.NUD_PERMANENT}
	if addr.Is6() {
		header.Family = unix.AF_INET6
	}
	b.create(unix.RTM_NEWNEIGH, header,
		nl.NewRtAttr(unix.NDA_DST, addr.AsSlice()), nl.NewRtAttr(unix.NDA_LLADDR, hardwareAddr(1, l.index)))
}

func (b *batch) route(to netip.Prefix, via netip.Addr, l link) {
	header := nl.NewRtMsg()
	header.Family, header.Dst_len = unix.AF_INET, uint8(to.Bits())
	b.create(unix.RTM_NEWROUTE, header, nl.NewRtAttr(unix.RTA_DST, to.Addr().AsSlice()),
		nl.NewRtAttr(unix.RTA_GATEWAY, via.AsSlice()), uint32Attr(unix.RTA_OIF, l.index))
}

// rule sends what comes from one address to the main table.
func (b *batch) rule(priority int, from netip.Addr) {
	header := &nl.RtMsg{RtMsg: unix.RtMsg{Family: unix.AF_INET, Src_len: 32, Table: unix.RT_TABLE_MAIN, Type: unix.FR_ACT_TO_TBL}}
	b.queue(unix.RTM_NEWRULE, unix.NLM_F_CREATE, header, uint32Attr(unix.FRA_PRIORITY, priority), nl.NewRtAttr(unix.FRA_SRC, from.AsSlice()))
}

func (b *batch) nextHop(id int, via netip.Addr, l link) {
	header := nl.NewIfAddrmsg(unix.AF_INET) // as long as a struct nhmsg, which also starts with its family
	b.create(unix.RTM_NEWNEXTHOP, header, uint32Attr(unix.NHA_ID, id), uint32Attr(unix.NHA_OIF, l.index), nl.NewRtAttr(unix.NHA_GATEWAY, via.AsSlice()))
}

func uint32Attr(kind, value int) *nl.RtAttr { return nl.NewRtAttr(kind, nl.Uint32Attr(uint32(value))) }

func hardwareAddr(group byte, n int) []byte {
	return binary.BigEndian.AppendUint32([]byte{2, group}, uint32(n))
}
