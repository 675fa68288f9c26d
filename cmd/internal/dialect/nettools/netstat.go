package nettools

import (
	"context"
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/nettools/printer"
	"github.com/ifkit/ifkit/cmd/internal/getopt"
)

func netstatSyntax() getopt.Syntax {
	return getopt.Syntax{GNU: true, Letters: routeSyntax.Letters + "riaW", Longs: slices.Concat(routeSyntax.Longs, []getopt.Long{
		{Name: "route", Letter: 'r'}, {Name: "interfaces", Letter: 'i'}, {Name: "all", Letter: 'a'}, {Name: "wide", Letter: 'W'},
		{Name: "numeric-hosts", Letter: 'n'},
	})}
}

// Netstat lists routes (-r) or the counters of interfaces (-i).
func Netstat(ctx context.Context, env *cli.Env, args []string) error {
	var tables routeTables
	options, err := tables.parse(netstatSyntax(), args)
	if err != nil {
		return err
	}
	var listing byte
	all := false
	for _, o := range options {
		switch o.Letter {
		case 'r', 'i':
			if listing != 0 {
				return cli.NotNative(o.Word)
			}
			listing = o.Letter
		case 'a':
			all = true
		}
	}
	switch listing {
	case 'r':
		return tables.print(ctx, env, [...]printer.RouteColumns{printer.TCPColumns, printer.MetricColumns, printer.AllColumns})
	case 'i':
		if err := leaveToTheTool(env, true); err != nil {
			return err
		}
		short := tables.extensions == 0
		env.Out.Str("Kernel Interface table\n")
		if short {
			env.Out.Str(printer.NetstatHeading)
		}
		return interfaceListing{all: all, short: short}.printAll(ctx, env)
	}
	return cli.NotNative("netstat without -r or -i")
}
