package freebsd

import (
	"context"
	"strconv"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/freebsd/printer"
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/core"
)

type netstatRequest struct {
	printer.NetstatOptions
	routes, counters bool
	link             string
	table            core.Optional[uint32]
}

// Netstat lists routes (-r) or the interfaces' counters (-i).
func Netstat(ctx context.Context, env *cli.Env, args []string) error {
	p := newPrinter(env)
	args, err := takeLibxo(args, &p.Libxo)
	if err != nil {
		return err
	}
	request, err := parseNetstat(args, env.FreeBSD)
	if err == nil && p.IsXML() && p.Since(printer.Release15) {
		err = cli.NotNative("--libxo xml") // it states a version, in a place that is not known
	}
	if err != nil {
		return err
	}
	host, err := env.Host()
	if err != nil {
		return err
	}
	if request.counters {
		return listCounters(ctx, env, host, p, request)
	}
	return listRoutes(ctx, env, host, p, request)
}

func parseNetstat(args []string, wording profile.Profile) (r netstatRequest, err error) {
	given, words, err := someOptions(args, "46bdilnrSWf:F:I:")
	if err != nil {
		return r, err
	}
	if len(words) > 0 {
		return r, cli.NotNative(words[0])
	}
	for _, o := range given {
		understood := true
		switch o.Letter {
		case '4':
			r.Family = printer.FamilyInet
		case '6':
			r.Family = printer.FamilyInet6
		case 'b':
			r.Bytes = true
		case 'd':
			r.Drops = true
		case 'f':
			r.Family, _ = familyNamed(o.Value)
			understood = o.Value == "inet" || o.Value == "inet6" || o.Value == "link"
		case 'F':
			r.table = parseFIB(o.Value)
			understood = r.table.Valid
		case 'i':
			r.counters = true
		case 'I':
			r.counters, r.link, understood = true, o.Value, o.Value != ""
		case 'n':
			// After 14, a second one has more written in numbers.
			if r.Numeric && wording.Version >= printer.Release15 {
				return r, cli.NotNative("-nn")
			}
			r.Numeric = true
		case 'S':
			r.Numeric = true
		case 'r':
			r.routes = true
		case 'W', 'l':
			r.Wide = true
		}
		if !understood {
			return r, cli.NotNative(o.Value)
		}
	}
	switch {
	case !r.counters && !r.routes:
		return r, cli.NotNative("netstat without -r or -i")
	case !r.counters && r.Family == printer.FamilyLink:
		return r, cli.NotNative("link")
	case !r.counters && r.Wide && wording.Newer: // 16 has one more column
		return r, cli.NotNative("-W")
	}
	return r, nil
}

// parseFIB takes plain decimal only, as the real tools read 010 as octal.
func parseFIB(text string) core.Optional[uint32] {
	fib, err := strconv.ParseUint(text, 10, 31)
	if err != nil || strconv.FormatUint(fib, 10) != text {
		return core.Optional[uint32]{}
	}
	return core.Some(uint32(fib))
}
