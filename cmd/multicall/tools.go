package multicall

import (
	"context"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/freebsd"
	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2"
	"github.com/ifkit/ifkit/cmd/internal/dialect/nettools"
	"github.com/ifkit/ifkit/core"
)

func tools() []cli.Tool {
	return []cli.Tool{
		{Name: "ip", Summary: "Links, addresses, neighbours and routes, as iproute2's ip", Linked: true, Run: withHelp(ipHelp, iproute2.Run)},
		{
			Name: "arp", Summary: "The ARP table, as the system's arp", Linked: true,
			Run: byStyle(withHelp(linuxARPHelp, nettools.ARP), withHelp(freeBSDARPHelp, freebsd.ARP)),
		},
		{Name: "ndp", Summary: "The IPv6 neighbour table, as FreeBSD's ndp", Linked: true, Run: withHelp(ndpHelp, freebsd.NDP)},
		{
			Name: "ifconfig", Summary: "Interfaces, as the system's ifconfig", Linked: true,
			Run: byStyle(withHelp(linuxIfconfigHelp, nettools.Ifconfig), withHelp(freeBSDIfconfigHelp, freebsd.Ifconfig)),
		},
		{
			Name: "netstat", Summary: "Routes (-r) and counters (-i), as the system's netstat", Linked: true,
			Run: byStyle(withHelp(linuxNetstatHelp, nettools.Netstat), withHelp(freeBSDNetstatHelp, freebsd.Netstat)),
		},
		{
			Name: "route", Summary: "Routes, as the system's route", Linked: true,
			Run: byStyle(withHelp(linuxRouteHelp, nettools.Route), withHelp(freeBSDRouteHelp, freebsd.Route)),
		},
		{Name: "if_inet6", Summary: "IPv6 addresses, as /proc/net/if_inet6", Run: withHelp(ifInet6Help, nettools.IfInet6)},
	}
}

func toolNamed(name string) (cli.Tool, bool) {
	for _, tool := range tools() {
		if tool.Name == name {
			return tool, true
		}
	}
	return cli.Tool{}, false
}

// byStyle picks the wording of the system that the data comes from, unless the
// user chose one.
func byStyle(onLinux, onFreeBSD cli.Command) cli.Command {
	return func(ctx context.Context, env *cli.Env, args []string) error {
		style := env.Style
		if style == "" {
			host, err := env.Host()
			if err != nil {
				return err
			}
			style = host.System()
		}
		if style == core.FreeBSD {
			return onFreeBSD(ctx, env, args)
		}
		return onLinux(ctx, env, args)
	}
}
