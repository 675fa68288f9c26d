package main

import (
	"encoding/binary"
	"errors"
	"strings"

	"golang.org/x/sys/unix"
)

// Bits of IFLA_EXT_MASK. A mask of 0 would let one large link end the dump.
const (
	withVirtualFunctions = 1 << 0
	skipStatistics       = 1 << 3
	nameOnly             = 1 << 8
)

var (
	socket = -1
	buffer [64 << 10]byte
	native = binary.NativeEndian
)

func dump(name string) error {
	if device, ok := strings.CutPrefix(name, "device="); ok {
		return oneDevice(device)
	}
	switch name {
	case "links":
		return ask(unix.RTM_GETLINK, unix.NLM_F_DUMP, linkRequest(skipStatistics))
	case "statistics":
		return ask(unix.RTM_GETLINK, unix.NLM_F_DUMP, linkRequest(withVirtualFunctions))
	case "names":
		return ask(unix.RTM_GETLINK, unix.NLM_F_DUMP, linkRequest(skipStatistics|nameOnly))
	case "addresses":
		return ask(unix.RTM_GETADDR, unix.NLM_F_DUMP, header(unix.SizeofIfAddrmsg, unix.AF_UNSPEC))
	case "addresses6":
		return ask(unix.RTM_GETADDR, unix.NLM_F_DUMP, header(unix.SizeofIfAddrmsg, unix.AF_INET6))
	case "neighbours":
		return ask(unix.RTM_GETNEIGH, unix.NLM_F_DUMP, header(unix.SizeofNdMsg, unix.AF_UNSPEC))
	case "neighbours4":
		return ask(unix.RTM_GETNEIGH, unix.NLM_F_DUMP, header(unix.SizeofNdMsg, unix.AF_INET))
	case "rules4":
		return ask(unix.RTM_GETRULE, unix.NLM_F_DUMP, header(unix.SizeofRtMsg, unix.AF_INET))
	case "nexthops":
		return ask(unix.RTM_GETNEXTHOP, unix.NLM_F_DUMP, header(unix.SizeofNhmsg, unix.AF_UNSPEC))
	case "routes4":
		request := header(unix.SizeofRtMsg, unix.AF_INET)
		request[4] = unix.RT_TABLE_MAIN
		return ask(unix.RTM_GETROUTE, unix.NLM_F_DUMP, request)
	}
	return errors.New("want links, statistics, names, addresses, addresses6, neighbours, neighbours4, rules4, nexthops, routes4 or device=NAME")
}

// oneDevice gets a link by name, then its addresses.
func oneDevice(name string) error {
	if err := ask(unix.RTM_GETLINK, 0, attribute(linkRequest(skipStatistics), unix.IFLA_IFNAME, []byte(name+"\x00"))); err != nil {
		return err
	}
	request := header(unix.SizeofIfAddrmsg, unix.AF_UNSPEC)
	copy(request[4:], buffer[unix.SizeofNlMsghdr+4:]) // Both headers have the index at 4.
	return ask(unix.RTM_GETADDR, unix.NLM_F_DUMP, request)
}

func header(size int, family byte) []byte {
	b := make([]byte, size)
	b[0] = family
	return b
}

func linkRequest(mask uint32) []byte {
	return attribute(header(unix.SizeofIfInfomsg, unix.AF_UNSPEC), unix.IFLA_EXT_MASK, native.AppendUint32(nil, mask))
}

func attribute(b []byte, kind uint16, value []byte) []byte {
	b = native.AppendUint16(native.AppendUint16(b, uint16(unix.SizeofRtAttr+len(value))), kind)
	return append(append(b, value...), make([]byte, -len(value)&3)...)
}

func ask(kind, flags uint16, body []byte) (err error) {
	if socket < 0 {
		socket, err = unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW, unix.NETLINK_ROUTE)
		if err != nil {
			return err
		}
		if err := unix.SetsockoptInt(socket, unix.SOL_NETLINK, unix.NETLINK_GET_STRICT_CHK, 1); err != nil {
			return err
		}
	}
	request := append(make([]byte, unix.SizeofNlMsghdr), body...)
	native.PutUint32(request, uint32(len(request)))
	native.PutUint16(request[4:], kind)
	native.PutUint16(request[6:], flags|unix.NLM_F_REQUEST)
	if _, err := unix.Write(socket, request); err != nil {
		return err
	}
	for {
		n, err := unix.Read(socket, buffer[:])
		if err != nil {
			return err
		}
		for rest := buffer[:n]; len(rest) > 0; rest = rest[(native.Uint32(rest)+3)&^3:] {
			if kind := native.Uint16(rest[4:]); kind == unix.NLMSG_DONE || kind == unix.NLMSG_ERROR {
				if code := int32(native.Uint32(rest[unix.SizeofNlMsghdr:])); code < 0 {
					return unix.Errno(-code)
				}
				return nil
			}
		}
		if flags == 0 {
			return nil
		}
	}
}
