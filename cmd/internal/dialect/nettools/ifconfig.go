package nettools

import (
	"context"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

const countersHeading = "MTU    RX-OK RX-ERR RX-DRP RX-OVR    TX-OK TX-ERR TX-DRP TX-OVR Flg\n"

// Ifconfig lists interfaces. It changes none.
func Ifconfig(ctx context.Context, env *cli.Env, args []string) error {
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
	if len(args) > 1 {
		return cli.NotNative(args[1])
	}
	strIf(env.Out, listing.short, "Iface      "+countersHeading)
	if len(args) == 1 {
		return listing.printOne(ctx, env, clip(args[0], maxLinkName))
	}
	return listing.printAll(ctx, env)
}

// interfaceListing is the listing of ifconfig and of netstat -i.
type interfaceListing struct{ all, short bool }

// device is what ifconfig calls an interface: a link, or a label such as eth0:1.
type device struct {
	name string
	link *core.Interface // nil for a label that names no link
	inet *core.Address   // the first IPv4 address with that label
	key  sortKey
}

// isLink is false for a label or an alternative name. Those have no counters
// and no IPv6 addresses.
func (d *device) isLink() bool { return d.name == d.link.Name }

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
	filter, addresses := core.LinkFilter{Name: name, With: core.WithStats | core.WithDetails}, core.AddressFilter{With: core.WithListOrder}
	if l.short {
		filter.With, addresses = core.WithStats, core.AddressFilter{Family: core.IPv4}
	}
	for link, err := range host.LinksWithAddresses(ctx, filter, addresses) {
		if err != nil {
			return links, env.ListingError(err)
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
	l.write(env, &device{name: name, link: links[0], inet: firstLabelled(links[0], name)})
	return nil
}

func (l interfaceListing) printAll(ctx context.Context, env *cli.Env) error {
	links, err := l.read(ctx, env, "")
	if err != nil {
		return err
	}
	for _, d := range sortedDevices(links) {
		if d.link == nil {
			return notFound(d.name)
		}
		if l.all || d.link.Flags&core.LinkUp != 0 {
			l.write(env, d)
		}
		if err := env.Out.EndRow(); err != nil {
			return err
		}
	}
	return nil
}

func (l interfaceListing) write(env *cli.Env, d *device) {
	if l.short {
		writeDeviceLine(env.Out, d)
	} else {
		writeDeviceBlock(env, d)
	}
}

// sortedDevices returns each link and each label once.
func sortedDevices(links []*core.Interface) []*device {
	devices := make([]*device, 0, len(links))
	byName := make(map[string]*device, len(links))
	add := func(name string, link *core.Interface) *device {
		d := byName[name]
		if d == nil {
			d = &device{name: name, link: link, key: sortKeyOf(name)}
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
				if d := add(labelOf(a), owners[linkOfLabel(labelOf(a))]); d.inet == nil && d.link == link {
					d.inet = a
				}
			}
		}
	}
	slices.SortFunc(devices, func(a, b *device) int { return a.key.compare(&b.key) })
	return devices
}
