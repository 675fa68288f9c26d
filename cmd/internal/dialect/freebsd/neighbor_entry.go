package freebsd

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/resolve"
	"github.com/ifkit/ifkit/core"
)

const ethernetAddrLen = 6

// entry is a neighbour that a user named.
type entry struct {
	core.Neighbor
	host  string // as it was typed
	place string // "FILE:LINE: ", if it is from a file
	// ownHardwareAddr is arp's "auto".
	ownHardwareAddr bool
}

// parseHardwareAddr takes only colons on a command line, as the tools do, and
// any common spelling in a file.
func (e *entry) parseHardwareAddr(text string) error {
	addr, err := core.ParseHardwareAddr(text)
	if err != nil || len(addr) != ethernetAddrLen || e.place == "" && !strings.Contains(text, ":") {
		return badInputf("invalid Ethernet address '%s'", text)
	}
	e.HardwareAddr = addr
	return nil
}

// keyword folds the letter case of a word from a file.
func (e *entry) keyword(word string) string {
	if e.place != "" {
		return strings.ToLower(word)
	}
	return word
}

// findHost fills in the address of e.host, and the link that its zone names.
func (s *session) findHost(ctx context.Context, e *entry) (err error) {
	if s.family == core.IPv4 {
		return s.findIPv4Host(ctx, e)
	}
	unknown := badInputf("%s: Name does not resolve", e.host)
	addr, err := netip.ParseAddr(e.host)
	if err != nil && !strings.Contains(e.host, ":") {
		addr, _ = s.lookUp(ctx, "ip6", e.host)
	}
	if !addr.Is6() {
		return unknown
	}
	zone := addr.Zone()
	e.Addr = addr.WithZone("")
	if zone == "" {
		return nil
	}
	if !e.Addr.IsLinkLocalUnicast() && !e.Addr.IsMulticast() {
		return cli.NotNative(e.host)
	}
	link, err := s.names.ByName(ctx, zone)
	if index, numberErr := strconv.ParseUint(zone, 10, 31); numberErr == nil && errors.Is(err, fs.ErrNotExist) {
		link, err = s.names.ByIndex(ctx, int(index))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return unknown
	}
	e.LinkIndex, e.LinkName = link.Index, link.Name
	return err
}

func (s *session) findIPv4Host(ctx context.Context, e *entry) (err error) {
	e.Addr, _ = netip.ParseAddr(e.host)
	if e.Addr.Is4() {
		return nil
	}
	var numeric bool
	e.Addr, numeric = parseOldIPv4(e.host)
	if numeric {
		if e.place != "" {
			return badInputf("ambiguous address '%s': write four decimal numbers without leading zeros", e.host)
		}
		return nil
	}
	e.Addr, err = s.lookUp(ctx, "ip4", e.host)
	if failure, ok := errors.AsType[*net.DNSError](err); ok && failure.Temporary() {
		return badInputf("%s: Host name lookup failure", e.host)
	}
	if !e.Addr.Is4() {
		return badInputf("%s: Unknown host", e.host)
	}
	return nil
}

func (s *session) lookUp(ctx context.Context, network, host string) (netip.Addr, error) {
	addrs, err := resolve.Addrs(ctx, s.env.DNS, network, host)
	if len(addrs) == 0 {
		return netip.Addr{}, err
	}
	return addrs[0], nil
}

// parseOldIPv4 reads inet_addr's forms: up to four numbers in C's notation, of
// which the last fills the remaining bytes.
func parseOldIPv4(text string) (netip.Addr, bool) {
	parts := strings.SplitN(text, ".", 4)
	var value uint64
	for i, part := range parts {
		shift, highest := 24-8*i, uint64(math.MaxUint8)
		if i == len(parts)-1 {
			shift, highest = 0, math.MaxUint32>>(8*i)
		}
		base := 10
		if digits, hex := strings.CutPrefix(strings.ToLower(part), "0x"); hex {
			part, base = digits, 16
		} else if strings.HasPrefix(part, "0") {
			base = 8
		}
		n, err := strconv.ParseUint(part, base, 32)
		if err != nil || n > highest {
			return netip.Addr{}, false
		}
		value |= n << shift
	}
	return netip.AddrFrom4([4]byte{byte(value >> 24), byte(value >> 16), byte(value >> 8), byte(value)}), true
}

// readEntries checks a whole file. If a line is bad it names each such line,
// and returns no entries.
func (s *session) readEntries(ctx context.Context, path string, parse func(*entry, []string) error) ([]entry, error) {
	lines, err := s.env.Lines(path)
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, badInputf("cannot open %s: %s", path, cli.Strerror(err))
	} else if err != nil {
		return nil, err
	}
	const mostReported = 20
	var entries []entry
	bad := 0
	for number, line := range lines {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		e := entry{host: words[0], place: path + ":" + strconv.Itoa(number) + ": "}
		if len(words) < 2 {
			err = badInputf("bad line: expected a host and an Ethernet address between blanks: %s", line)
		} else {
			err = parse(&e, words[1:])
		}
		if err == nil {
			err = s.findHost(ctx, &e)
		}
		entries = append(entries, e)
		if err != nil {
			s.complain(e.place + err.Error())
			bad++
			if bad == mostReported {
				break
			}
		}
	}
	if bad > 0 {
		return nil, badInputf("%s: nothing was changed", path)
	}
	return entries, nil
}
