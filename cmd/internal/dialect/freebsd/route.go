package freebsd

import (
	"context"
	"errors"
	"io/fs"
	"net/netip"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/freebsd/printer"
	"github.com/ifkit/ifkit/cmd/internal/resolve"
	"github.com/ifkit/ifkit/core"
)

func routeUsage(p *printer.Printer) string {
	return "route: usage: route " + jailOption(p) + "[-46dnqtv] command [[modifiers] args]\n"
}

type routeRequest struct {
	numeric, ipv6 bool
	table         core.Optional[uint32]
	destination   string
}

// routeTarget is an address to find the way to, or the network of an entry.
type routeTarget struct {
	addr netip.Addr
	zone core.LinkRef
	// length is present when only the entry of exactly that length will do.
	length core.Optional[int]
}

// Route shows the route to one destination.
func Route(ctx context.Context, env *cli.Env, args []string) error {
	p := newPrinter(env)
	request, err := parseRoute(args, routeUsage(p))
	if err != nil {
		return err
	}
	host, err := env.Host()
	if err != nil {
		return err
	}
	links := host.NewNames()
	target, err := request.target(ctx, env, links)
	if err != nil {
		return err
	}
	table := request.table.Or(env.MainTable(host))
	route, err := findRoute(ctx, host, target, table)
	switch {
	case request.table.Valid && noSuchFIB(err):
		return cli.Exitf(statusUsage, "route: invalid fib number: %d\n", table)
	case errors.Is(err, fs.ErrNotExist):
		return cli.Exitf(noRouteStatus(p), "route: route has not been found\n")
	case err != nil:
		return err
	}
	if len(route.Multipath) > 0 {
		// As the kernel answers: the first way out, with no weight.
		route.NextHop = route.Multipath[0]
		route.Weight = 0
	}
	answer := printer.RouteAnswer{Target: target.addr, TargetZone: target.zone.Name, Route: route, FIB: table, Numeric: request.numeric}
	answer.Zone, err = destinationZone(ctx, p, links, &route)
	if err != nil {
		return err
	}
	if !request.numeric {
		p.Names.Hosts = lookUp(ctx, env, []netip.Addr{target.addr, route.Destination.Addr(), route.Gateway})
	}
	p.RouteAnswer(&answer)
	return nil
}

// noRouteStatus is 15's in the wording of 14 too, whose route exits with 0.
func noRouteStatus(p *printer.Printer) int {
	if p.Since(printer.Release14) {
		return 3 // ESRCH
	}
	return 255
}

func parseRoute(args []string, usage string) (r routeRequest, err error) {
	given, words, err := someOptions(args, "46nq")
	if err != nil {
		return r, err
	}
	for _, o := range given {
		switch o.Letter {
		case '4', '6':
			r.ipv6 = o.Letter == '6'
		case 'n':
			r.numeric = true
		}
	}
	if len(words) == 0 {
		return r, cli.Exitf(statusUsage, "%s", usage)
	}
	if words[0] != "get" && words[0] != "show" {
		return r, cli.NotNative(words[0])
	}
	forceHost := false
	for i := 1; i < len(words); i++ {
		// A family counts only before the destination.
		switch word, first := words[i], r.destination == ""; {
		case first && (word == "-4" || word == "-inet"):
			r.ipv6 = false
		case first && (word == "-6" || word == "-inet6"):
			r.ipv6 = true
		case word == "-host":
			forceHost = true
		case word == "-net":
		case word == "-fib" && !r.table.Valid && i+1 < len(words) && parseFIB(words[i+1]).Valid:
			i++
			r.table = parseFIB(words[i])
		case first && word != "" && word[0] != '-':
			r.destination = word
		default:
			return r, cli.NotNative(word)
		}
	}
	switch {
	case r.destination == "":
		return r, cli.Exitf(statusUsage, "route: destination parameter required\n%s", usage)
	case forceHost && (r.destination == "default" || r.destination == "::" || strings.Contains(r.destination, "/")):
		return r, cli.NotNative("-host")
	}
	return r, nil
}

func (r *routeRequest) target(ctx context.Context, env *cli.Env, links *core.Names) (t routeTarget, err error) {
	text, length, isNetwork := strings.Cut(r.destination, "/")
	switch {
	case r.destination == "default" && !r.ipv6:
		return routeTarget{addr: netip.IPv4Unspecified(), length: core.Some(0)}, nil
	case r.ipv6 && (r.destination == "default" || r.destination == "::"):
		return routeTarget{addr: netip.IPv6Unspecified(), length: core.Some(0)}, nil
	}
	addr, err := netip.ParseAddr(text)
	switch {
	case err == nil && addr.Is6() && !r.ipv6:
		return t, badAddress(text)
	// inet_aton(3) reads 10.1 and 0x7f.1, among others.
	case err == nil && addr.Is6() != r.ipv6, err != nil && (isNetwork || text[0] >= '0' && text[0] <= '9'):
		return t, cli.NotNative(r.destination)
	case err != nil:
		t.addr, err = r.resolve(ctx, env)
		return t, err
	}
	t.addr = addr.WithZone("")
	if addr.Zone() != "" {
		t.zone, err = links.ByName(ctx, addr.Zone())
		if errors.Is(err, fs.ErrNotExist) || !printer.Scoped(t.addr) {
			return t, cli.NotNative(r.destination)
		} else if err != nil {
			return t, err
		}
	}
	if isNetwork && (!r.ipv6 || length != "128") {
		bits, err := strconv.ParseUint(length, 10, 8)
		if err != nil || int(bits) > addr.BitLen() {
			return t, cli.NotNative(r.destination)
		}
		t.length = core.Some(int(bits))
	}
	return t, nil
}

func badAddress(text string) error { return cli.Exitf(statusNoHost, "route: bad address: %s\n", text) }

func (r *routeRequest) resolve(ctx context.Context, env *cli.Env) (netip.Addr, error) {
	network := "ip4"
	if r.ipv6 {
		network = "ip6"
	}
	addrs, err := resolve.Addrs(ctx, env.DNS, network, r.destination)
	switch {
	case err == nil && len(addrs) > 0:
		return addrs[0], nil
	case r.ipv6:
		const statusOSError = 71
		return netip.Addr{}, cli.Exitf(statusOSError, "route: %s: Name does not resolve\n", r.destination)
	}
	return netip.Addr{}, badAddress(r.destination)
}
