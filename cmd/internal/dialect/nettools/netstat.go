package nettools

import (
	"context"
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

var netstatOptions = []option{
	{'r', "route", false}, {'i', "interfaces", false}, {'a', "all", false}, {'W', "wide", false},
	{0, "numeric-hosts", false},
}

// Netstat lists routes (-r) or the counters of interfaces (-i).
func Netstat(ctx context.Context, env *cli.Env, args []string) error {
	var tables routeTables
	options, err := tables.parse(slices.Concat(routeOptions, netstatOptions), args)
	if err != nil {
		return err
	}
	var listing rune
	all := false
	for _, o := range options {
		switch o.short {
		case 'r', 'i':
			if listing != 0 {
				return cli.NotNative(o.word)
			}
			listing = o.short
		case 'a':
			all = true
		}
	}
	switch listing {
	case 'r':
		return tables.print(ctx, env, [...]routeColumns{tcpColumns, metricColumns, allColumns})
	case 'i':
		short := tables.extensions == 0
		env.Out.Str("Kernel Interface table\n")
		strIf(env.Out, short, "Iface             "+countersHeading)
		return interfaceListing{all: all, short: short}.printAll(ctx, env)
	}
	return cli.NotNative("netstat without -r or -i")
}
