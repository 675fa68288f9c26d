package nettools

import (
	"context"
	"encoding/binary"
	"errors"
	"iter"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/nettools/printer"
	"github.com/ifkit/ifkit/cmd/internal/resolve"
	"github.com/ifkit/ifkit/core"
)

type hostNames = printer.HostNames

// printRows prints a listing, with the names of the addresses that lookups adds, if it is not nil.
func printRows[T core.Neighbor | core.Route](ctx context.Context, env *cli.Env, rows iter.Seq2[T, error],
	lookups func([]netip.Addr, *T) []netip.Addr, write func(*T, hostNames),
) error {
	return env.ListingError(resolve.Rows(ctx, env.DNS, rows, lookups, func(row *T, names hostNames) error {
		write(row, names)
		return env.Out.EndRow()
	}))
}

// networks is the contents of /etc/networks.
type networks struct {
	names hostNames
	addrs map[string]netip.Addr
}

func readNetworks(env *cli.Env) networks {
	lines, _ := env.ReadLines("/etc/networks") // optional: without it networks have no names
	return parseNetworks(lines)
}

func parseNetworks(lines []string) networks {
	n := networks{hostNames{}, map[string]netip.Addr{}}
	// Backwards, so that the first line wins.
	for i := len(lines) - 1; i >= 0; i-- {
		fields := fieldsBeforeComment(lines[i])
		if len(fields) < 2 {
			continue
		}
		addr, ok := parseNumericHost(fields[1] + strings.Repeat(".0", max(0, 3-strings.Count(fields[1], "."))))
		if !ok {
			continue
		}
		n.names[addr], n.addrs[strings.ToLower(fields[0])] = fields[0], addr
		for _, alias := range fields[2:] {
			n.addrs[strings.ToLower(alias)] = addr
		}
	}
	return n
}

func fieldsBeforeComment(line string) []string {
	fields := strings.Fields(line)
	for i, field := range fields {
		if field[0] == '#' {
			return fields[:i]
		}
	}
	return fields
}

// parseNumericHost reads the forms of C's inet_aton, such as 10.1 and 0x0a000001.
func parseNumericHost(text string) (netip.Addr, bool) {
	if addr, err := netip.ParseAddr(text); err == nil {
		return addr, addr.Is4()
	}
	parts := strings.Split(text, ".")
	if len(parts) > 4 || strings.ContainsAny(text, "_oO") {
		return netip.Addr{}, false
	}
	var raw [4]byte
	for i, part := range parts {
		size := 1
		if i == len(parts)-1 {
			size = 4 - i
		}
		n, err := strconv.ParseUint(part, 0, 8*size)
		if err != nil || strings.HasPrefix(strings.ToLower(part), "0b") {
			return netip.Addr{}, false
		}
		copy(raw[i:], binary.BigEndian.AppendUint32(nil, uint32(n))[4-size:])
	}
	return netip.AddrFrom4(raw), true
}

// parseHost finds the IPv4 address that a number, a network's name or a host's
// name stands for.
func parseHost(ctx context.Context, env *cli.Env, text string) (netip.Addr, error) {
	if addr, ok := parseNumericHost(text); ok {
		return addr, nil
	}
	if text == "default" {
		return netip.IPv4Unspecified(), nil
	}
	if addr, ok := readNetworks(env).addrs[strings.ToLower(text)]; ok {
		return addr, nil
	}
	// No name server is asked about a mistyped number or an IPv6 address.
	if strings.Trim(text, "0123456789.") != "" && !strings.Contains(text, ":") {
		addrs, err := resolve.Addrs(ctx, env.DNS, "ip4", text)
		if len(addrs) > 0 {
			return addrs[0], nil
		}
		if failure, ok := errors.AsType[*net.DNSError](err); ok && !failure.IsNotFound {
			return netip.Addr{}, cli.Exitf(arpFailed, "%s: Host name lookup failure\n", text)
		}
	}
	return netip.Addr{}, cli.Exitf(arpFailed, "%s: Unknown host\n", text)
}
