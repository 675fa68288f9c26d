package bsdnet

import (
	"context"
	"iter"
	"strconv"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

type netstatRequest struct {
	routes, counters bool
	family           addressFamily
	numeric, wide    bool
	bytes, drops     bool
	link             string
	table            core.Optional[uint32]
}

// Netstat lists routes (-r) or the interfaces' counters (-i).
func Netstat(ctx context.Context, env *cli.Env, args []string) error {
	request, err := parseNetstat(args)
	if err != nil {
		return err
	}
	host, err := env.Host()
	if err != nil {
		return err
	}
	if request.counters {
		return listCounters(ctx, env, host, request)
	}
	return listRoutes(ctx, env, host, request)
}

func parseNetstat(args []string) (r netstatRequest, err error) {
	options, words, err := parseOptions(args, "46bdilnrSW", "fFI")
	if err != nil {
		return r, err
	}
	if len(words) > 0 {
		return r, cli.NotNative(words[0])
	}
	for _, o := range options {
		understood := true
		switch o.letter {
		case '4':
			r.family = familyInet
		case '6':
			r.family = familyInet6
		case 'b':
			r.bytes = true
		case 'd':
			r.drops = true
		case 'f':
			r.family, _ = familyNamed(o.value)
			understood = o.value == "inet" || o.value == "inet6" || o.value == "link"
		case 'F':
			r.table = parseFIB(o.value)
			understood = r.table.Valid
		case 'i':
			r.counters = true
		case 'I':
			r.counters, r.link, understood = true, o.value, o.value != ""
		case 'n', 'S':
			r.numeric = true
		case 'r':
			r.routes = true
		case 'W', 'l':
			r.wide = true
		}
		if !understood {
			return r, cli.NotNative(o.value)
		}
	}
	switch {
	case !r.counters && !r.routes:
		return r, cli.NotNative("netstat without -r or -i")
	case !r.counters && r.family == familyLink:
		return r, cli.NotNative("link")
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

// collect reads a whole listing, for output that depends on all of its rows.
func collect[T core.Interface | core.Route](env *cli.Env, listing iter.Seq2[T, error]) ([]T, error) {
	var rows []T
	for row, err := range listing {
		if err != nil {
			return rows, env.ListingError(err)
		}
		rows = append(rows, row)
	}
	return rows, nil
}
