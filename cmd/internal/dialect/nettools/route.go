package nettools

import (
	"context"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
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
	return tables.print(ctx, env, [...]routeColumns{metricColumns, tcpColumns, allColumns})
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
func (t *routeTables) print(ctx context.Context, env *cli.Env, columns [mostExtensions + 1]routeColumns) error {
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

func firstHop(r *core.Route) *core.NextHop {
	if len(r.Multipath) > 0 {
		return &r.Multipath[0]
	}
	return &r.NextHop
}

// vanished reports a next hop that has gone with its link.
func vanished(hop *core.NextHop) bool { return hop.LinkIndex != 0 && hop.LinkName == "" }
