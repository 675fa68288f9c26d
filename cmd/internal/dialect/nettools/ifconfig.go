package nettools

import (
	"context"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/nettools/printer"
	"github.com/ifkit/ifkit/core"
)

// Ifconfig lists interfaces. It changes none.
func Ifconfig(ctx context.Context, env *cli.Env, args []string) error {
	return env.LeaveFailure(ifconfig(ctx, env, args))
}

func ifconfig(ctx context.Context, env *cli.Env, args []string) error {
	var listing interfaceListing
	for ; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		switch args[0] {
		case "-a":
			listing.all = true
		case "-s":
			listing.short = true
		case "-v": // It adds only to the errors of writes.
		case "-V", "-version", "--version", "-?", "-h", "-help", "--help":
			return cli.NotNative(args[0])
		default:
			return invalid(1, "ifconfig: option `%s' not recognised.\nifconfig: `--help' gives usage information.\n", args[0])
		}
	}
	if err := leaveToTheTool(env, true); err != nil {
		return err
	}
	if len(args) > 1 {
		return cli.NotNative(args[1])
	}
	if listing.short {
		env.Out.Str(printer.IfconfigHeading)
	}
	if len(args) == 1 {
		return listing.printOne(ctx, env, printer.ClipLinkName(args[0]))
	}
	return listing.printAll(ctx, env)
}

// device is a row of the listing. Its Link is nil for a label that names no link.
type device struct {
	printer.Device
	key sortKey
}

// interfaceListing is the listing of ifconfig and of netstat -i.
type interfaceListing struct{ all, short bool }

func linkOfLabel(label string) string {
	name, _, _ := strings.Cut(label, ":")
	return name
}

func labelOf(a *core.Address) string {
	if a.Label == "" {
		return a.LinkName
	}
	return a.Label
}

func firstLabelled(link *core.Interface, label string) *core.Address {
	for i := range link.Addresses {
		if a := &link.Addresses[i]; a.Prefix.Addr().Is4() && labelOf(a) == label {
			return a
		}
	}
	return nil
}

func notFound(name string) error {
	return cli.Exitf(1, "%s: error fetching interface information: Device not found\n", name)
}

func (l interfaceListing) read(ctx context.Context, env *cli.Env, name string) (links []*core.Interface, _ error) {
	host, err := env.Host()
	if err != nil {
		return nil, err
	}
	if !l.short && env.CanHandOver() && hasOldProtocols() {
		return nil, cli.NotNative("AppleTalk, IPX or Econet")
	}
	filter, addresses := core.LinkFilter{Name: name, With: core.WithStats | core.WithDetails}, core.AddressFilter{With: core.WithListOrder}
	if l.short {
		filter.With, addresses = core.WithStats, core.AddressFilter{Family: core.IPv4}
	}
	for link, err := range host.LinksWithAddresses(ctx, filter, addresses) {
		if err != nil {
			return links, env.ListingError(err)
		}
		if !l.short && env.CanHandOver() && printer.VariesByBuild(link.Type) {
			return nil, cli.NotNative(link.Name)
		}
		sortAsListed(link.Addresses, func(a *core.Address) uint32 { return a.ListOrder })
		links = append(links, &link)
	}
	return links, nil
}

func (l interfaceListing) printOne(ctx context.Context, env *cli.Env, name string) error {
	if linkOfLabel(name) == "" {
		return notFound(name)
	}
	links, err := l.read(ctx, env, linkOfLabel(name))
	if err != nil {
		return err
	}
	if len(links) == 0 {
		return notFound(name)
	}
	l.write(env, &printer.Device{Name: name, Link: links[0], Inet: firstLabelled(links[0], name)})
	return nil
}

func (l interfaceListing) printAll(ctx context.Context, env *cli.Env) error {
	links, err := l.read(ctx, env, "")
	if err != nil {
		return err
	}
	for _, d := range sortedDevices(links) {
		if d.Link == nil {
			return notFound(d.Name)
		}
		if l.all || d.Link.Flags&core.LinkUp != 0 {
			l.write(env, &d.Device)
		}
		if err := env.Out.EndRow(); err != nil {
			return err
		}
	}
	return nil
}

func (l interfaceListing) write(env *cli.Env, d *printer.Device) {
	if l.short {
		printer.DeviceLine(env.Out, d)
	} else {
		printer.DeviceBlock(env.Out, d, env.Omit)
	}
}

// sortedDevices returns each link and each label once.
func sortedDevices(links []*core.Interface) []*device {
	devices := make([]*device, 0, len(links))
	byName := make(map[string]*device, len(links))
	add := func(name string, link *core.Interface) *device {
		d := byName[name]
		if d == nil {
			d = &device{Device: printer.Device{Name: name, Link: link}, key: sortKeyOf(name)}
			devices, byName[name] = append(devices, d), d
		}
		return d
	}
	// A label belongs to the link that its text names, whichever link bears it.
	owners := make(map[string]*core.Interface, len(links))
	for _, link := range links {
		add(link.Name, link)
		owners[link.Name] = link
		for _, name := range link.AltNames {
			owners[name] = link
		}
	}
	for _, link := range links {
		for i := range link.Addresses {
			if a := &link.Addresses[i]; a.Prefix.Addr().Is4() {
				d := add(labelOf(a), owners[linkOfLabel(labelOf(a))])
				if d.Inet == nil && d.Link == link {
					d.Inet = a
				}
			}
		}
	}
	slices.SortFunc(devices, func(a, b *device) int { return a.key.compare(&b.key) })
	return devices
}
