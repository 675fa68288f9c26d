package nettools

import (
	"context"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

// routeOptions are those that route and netstat share.
var routeOptions = []option{
	{'n', "numeric", false}, {'e', "extend", false}, {'v', "verbose", false}, {'F', "fib", false},
	{'4', "inet", false}, {'6', "inet6", false}, {'A', "protocol", true},
}

// Route lists routes. It changes none.
func Route(ctx context.Context, env *cli.Env, args []string) error {
	var tables routeTables
	if _, err := tables.parse(routeOptions, args); err != nil {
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
func (t *routeTables) parse(known []option, args []string) ([]given, error) {
	options, operands, bad := parseOptions(known, false, args)
	// "route add -net" is refused for its verb, not for its option.
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		return nil, cli.NotNative(args[0])
	} else if bad != nil {
		return nil, cli.NotNative(bad.word)
	} else if len(operands) > 0 {
		return nil, cli.NotNative(operands[0])
	}
	for _, o := range options {
		switch o.long {
		case "numeric", "numeric-hosts":
			t.numeric = true
		case "extend":
			if t.extensions++; t.extensions > mostExtensions {
				return nil, cli.NotNative(o.word)
			}
		case "inet", "inet6":
			o.value = o.long
			fallthrough
		case "protocol":
			if err := t.addFamilies(o.value); err != nil {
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
