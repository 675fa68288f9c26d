package nettools

import (
	"context"
	"net/netip"
	"slices"
	"strings"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/nettools/printer"
	"github.com/ifkit/ifkit/cmd/internal/getopt"
	"github.com/ifkit/ifkit/core"
)

// routeSyntax has the options that route and netstat share.
var routeSyntax = getopt.Syntax{GNU: true, Letters: "nevF46A:", Longs: []getopt.Long{
	{Name: "numeric", Letter: 'n'}, {Name: "extend", Letter: 'e'}, {Name: "verbose", Letter: 'v'}, {Name: "fib", Letter: 'F'},
	{Name: "inet", Letter: '4'}, {Name: "inet6", Letter: '6'}, {Name: "protocol", Letter: 'A', HasValue: true},
}}

// Route lists routes. It changes none.
func Route(ctx context.Context, env *cli.Env, args []string) error {
	var tables routeTables
	if _, err := tables.parse(routeSyntax, args); err != nil {
		return err
	}
	return tables.print(ctx, env, [...]printer.RouteColumns{printer.MetricColumns, printer.TCPColumns, printer.AllColumns})
}

// routeTables is a request for routing tables.
type routeTables struct {
	families   []core.Family
	numeric    bool
	extensions int // how often -e was given
}

const mostExtensions = 2

// parse returns the options, for the caller to read its own.
func (t *routeTables) parse(syntax getopt.Syntax, args []string) ([]getopt.Option, error) {
	options, operands, bad := syntax.Parse(args)
	// "route add -net" is refused for its verb, not for its option.
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		return nil, cli.NotNative(args[0])
	} else if bad != nil {
		return nil, cli.NotNative(bad.Word)
	} else if len(operands) > 0 {
		return nil, cli.NotNative(operands[0])
	}
	for _, o := range options {
		switch o.Letter {
		case 'n':
			t.numeric = true
		case 'e':
			t.extensions++
			if t.extensions > mostExtensions {
				return nil, cli.NotNative(o.Word)
			}
		case '4':
			t.families = append(t.families, core.IPv4)
		case '6':
			t.families = append(t.families, core.IPv6)
		case 'A':
			if err := t.addFamilies(o.Value); err != nil {
				return nil, err
			}
		}
	}
	return options, nil
}

func (t *routeTables) addFamilies(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		switch name {
		case "inet", "ip", "tcpip":
			t.families = append(t.families, core.IPv4)
		case "inet6", "ip6":
			t.families = append(t.families, core.IPv6)
		default:
			return cli.NotNative(name)
		}
	}
	return nil
}

// print takes the columns for each count of -e.
func (t *routeTables) print(ctx context.Context, env *cli.Env, columns [mostExtensions + 1]printer.RouteColumns) error {
	if err := leaveToTheTool(env, t.numeric); err != nil {
		return err
	}
	if slices.Contains(t.families, core.IPv6) && env.CanHandOver() {
		return cli.NotNative("-6") // netlink lacks the Ref column, and some flags
	}
	host, err := env.Host()
	if len(t.families) == 0 {
		t.families = []core.Family{core.IPv4}
	}
	for _, family := range t.families {
		switch {
		case err != nil:
		case family == core.IPv4:
			err = printIPv4Routes(ctx, env, host, t.numeric, columns[t.extensions])
		default:
			err = printIPv6Routes(ctx, env, host, t.numeric)
		}
	}
	return err
}

func printIPv4Routes(ctx context.Context, env *cli.Env, host *ifkit.Host, numeric bool, columns printer.RouteColumns) error {
	var networks hostNames
	var lookups func([]netip.Addr, *core.Route) []netip.Addr
	if !numeric {
		networks, lookups = readNetworks(env).names, printer.IPv4Lookups
	}
	table := printer.StartIPv4Table(env.Out, columns, numeric, networks)
	routes := host.Routes(ctx, core.RouteFilter{Family: core.IPv4, Table: core.Some(env.MainTable(host))})
	return printRows(ctx, env, routes, lookups, table.Route)
}

func printIPv6Routes(ctx context.Context, env *cli.Env, host *ifkit.Host, numeric bool) error {
	if lacksIPv6(ctx, host) {
		env.Out.Str("INET6 (IPv6) not configured in this system.\n")
		return cli.Exitf(1, "/proc/net/ipv6_route: No such file or directory\n")
	}
	allTables := !env.Table.Valid && host.MainTable() == mainTable
	filter := core.RouteFilter{Family: core.IPv6}
	if !allTables {
		filter.Table = core.Some(env.MainTable(host))
	}
	lookups := printer.IPv6Lookups
	if numeric {
		lookups = nil
	}
	sit, err := sitTunnels(ctx, env, host)
	if err != nil {
		return err
	}
	tables := printer.StartIPv6Tables(env.Out, numeric, allTables, sit)
	if err := printRows(ctx, env, host.Routes(ctx, filter), lookups, tables.Route); err != nil {
		return err
	}
	tables.Finish()
	return nil
}

// sitTunnels tells for each whether it is point-to-point.
func sitTunnels(ctx context.Context, env *cli.Env, host *ifkit.Host) (map[int]bool, error) {
	if host.System() != core.Linux {
		return nil, nil
	}
	tunnels := map[int]bool{}
	for link, err := range host.Links(ctx, core.LinkFilter{Kind: "sit"}) {
		if err != nil {
			return tunnels, env.ListingError(err)
		}
		tunnels[link.Index] = link.Flags&core.LinkPointToPoint != 0
	}
	return tunnels, nil
}

// lacksIPv6 is true after booting with ipv6.disable=1. It is false for a host
// that cannot tell, such as an older snapshot.
func lacksIPv6(ctx context.Context, host *ifkit.Host) bool {
	listed := false
	for stack, err := range host.Stacks(ctx) {
		if err != nil || stack.Family == core.IPv6 {
			return false
		}
		listed = true
	}
	return listed
}
