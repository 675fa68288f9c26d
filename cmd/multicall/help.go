package multicall

import (
	"context"
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// withHelp answers --help with what is native, unless the system's tool can answer.
func withHelp(native string, run cli.Command) cli.Command {
	return func(ctx context.Context, env *cli.Env, args []string) error {
		if !slices.Equal(args, []string{"--help"}) {
			return run(ctx, env, args)
		}
		if env.CanHandOver() {
			return cli.NotNative(args[0])
		}
		env.Out.Str(native)
		env.Out.Str(helpEnding)
		return nil
	}
}

const helpEnding = `
Anything else is refused, and changes nothing. Through a link made by
"ifkit install-links" it goes to the system's own tool instead.
`

const ipHelp = `Usage: ip [OPTIONS] OBJECT [COMMAND [WORDS]]
       ip [OPTIONS] [-force] -batch FILE

ifkit does these itself:
  options   -4 -6 -0 -family -oneline -brief -json -pretty -color -stats
            -human-readable -iec -details -netns
  address   show, add, change, replace, delete, flush
  link      show, set, add, delete
  neigh     show, get, add, change, replace, delete, flush
  route     show, get, add, change, append, prepend, replace, delete, flush
  rule      show, add, delete, flush
  nexthop   show, get, add, replace, delete, flush
  monitor   link, address, neigh, route; with label and dev
`

const (
	linuxARPHelp = `ifkit does these itself:
  arp [-a | -e] [-nv] [-i IF] [-H TYPE] [HOST]
  arp [-v] [-i IF] -s HOST MAC [temp] [pub] [dev IF]
  arp [-v] [-i IF] -Ds HOST IF [pub]
  arp [-v] [-i IF] -d HOST [pub] [priv] [dev IF]
  arp [-v] [-i IF] -f [FILE]
`
	linuxIfconfigHelp = `ifkit does these itself:
  ifconfig [-a] [-s] [-v] [IF]
`
	linuxNetstatHelp = `ifkit does these itself:
  netstat -r [-nevFW] [-4] [-6] [-A inet|inet6]
  netstat -i [-ae]
`
	linuxRouteHelp = `ifkit does these itself:
  route [-nevF] [-4] [-6] [-A inet|inet6]
`
	ifInet6Help = `ifkit does these itself:
  if_inet6
`
)

const (
	freeBSDARPHelp = `ifkit does these itself:
  arp [--libxo STYLE] [-n] [-i IF] -a | HOST
  arp -s | -S HOST MAC [temp] [pub] [blackhole | reject]
  arp -d HOST [pub]
  arp -d [-i IF] -a
  arp -f FILE
`
	ndpHelp = `ifkit does these itself:
  ndp [--libxo STYLE] [-nt] -a | HOST
  ndp [-n] -s HOST MAC [temp] [proxy]
  ndp [-n] -d HOST
  ndp [-n] -c
  ndp [-n] -f FILE
`
	freeBSDIfconfigHelp = `ifkit does these itself:
  ifconfig [-a] [-u | -d] [-DLmv] [-f FORMAT] [-g GROUP] [-G GROUP] [FAMILY]
  ifconfig [-DLmnv] [-f FORMAT] IF [FAMILY]
  ifconfig -l [-u | -d] [FAMILY]
  ifconfig -g GROUP
`
	freeBSDNetstatHelp = `ifkit does these itself:
  netstat [--libxo STYLE] -r [-lnSW46] [-f FAMILY] [-F FIB]
  netstat [--libxo STYLE] -i | -I IF [-bdnW46] [-f FAMILY]
`
	freeBSDRouteHelp = `ifkit does these itself:
  route [-nq] [-4 | -6] get [-inet | -inet6] [-host | -net] [-fib FIB] DESTINATION
`
)
