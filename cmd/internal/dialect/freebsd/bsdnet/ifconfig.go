package bsdnet

import (
	"context"
	"iter"
	"strings"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

const ifconfigUsage = `usage: ifconfig [-f type:format] [-g groupname] [-C] [-L] interface address_family
                [address [dest_address]] [parameters]
       ifconfig interface create
       ifconfig -a [-g groupname] [-C] [-L] [-d] [-m] [-u] [-v] [address_family]
       ifconfig -l [-d] [-u] [address_family]
       ifconfig [-g groupname] [-C] [-L] [-d] [-m] [-u] [-v]
`

// addressFamily is the word that limits a listing to one sort of address.
type addressFamily uint8

const (
	allFamilies addressFamily = iota
	familyLink
	familyEther
	familyInet
	familyInet6
)

func familyNamed(word string) (addressFamily, bool) {
	switch word {
	case "link", "lladdr":
		return familyLink, true
	case "ether":
		return familyEther, true
	case "inet":
		return familyInet, true
	case "inet6":
		return familyInet6, true
	}
	return allFamilies, false
}

func (f addressFamily) showsLink() bool { return f <= familyEther }
func (f addressFamily) showsIP() bool   { return f == allFamilies || f >= familyInet }

func (f addressFamily) ip() core.Family {
	switch f {
	case familyInet:
		return core.IPv4
	case familyInet6:
		return core.IPv6
	}
	return core.AnyFamily
}

type ifconfigRequest struct {
	name                        core.Optional[string]
	family                      addressFamily
	namesOnly, upOnly, downOnly bool
	media, verbose, lifetimes   bool

	dashedMAC, dottedMask, cidr4, cidr6 bool
}

// Ifconfig lists interfaces.
func Ifconfig(ctx context.Context, env *cli.Env, args []string) error {
	request, err := parseIfconfig(args, env.Getenv("IFCONFIG_FORMAT"))
	if err != nil {
		return err
	}
	host, err := env.Host()
	if err != nil {
		return err
	}
	if name, named := request.name.Get(); named && name == "" {
		return noSuchInterface(name)
	}
	p := ifconfigPrinter{printer: printer{env.Out}, ifconfigRequest: request, env: env}
	found, shown := false, false
	for row, err := range request.interfaces(ctx, host) {
		if err != nil {
			if err = env.ListingError(err); err != nil {
				return err
			}
			break
		}
		if found = true; !request.selects(&row) {
			continue
		}
		if request.namesOnly {
			if shown {
				p.Byte(' ')
			}
			p.Name(row.Name)
		} else {
			p.status(&row)
		}
		shown = true
		if err := p.EndRow(); err != nil {
			return err
		}
	}
	if request.namesOnly {
		p.Byte('\n')
	}
	if request.name.Valid && !found {
		return noSuchInterface(request.name.Value)
	}
	return nil
}

func noSuchInterface(name string) error {
	return cli.Exitf(1, "ifconfig: interface %s does not exist\n", name)
}

func parseIfconfig(args []string, defaultFormat string) (r ifconfigRequest, err error) {
	options, words, err := parseOptions(args, "adlmnuvL", "f")
	if err != nil {
		return r, err
	}
	if defaultFormat != "" {
		options = append([]option{{'f', defaultFormat}}, options...)
	}
	all := false
	for _, o := range options {
		switch o.letter {
		case 'a':
			all = true
		case 'd':
			r.downOnly = true
		case 'l':
			r.namesOnly = true
		case 'm':
			r.media = true
		case 'u':
			r.upOnly = true
		case 'v':
			r.verbose = true
		case 'L':
			r.lifetimes = true
		case 'f':
			if err := r.setFormat(o.value); err != nil {
				return r, err
			}
		}
	}
	listsAll := all || r.namesOnly
	if r.namesOnly && (all || r.media) || r.upOnly && r.downOnly || listsAll && len(words) > 1 {
		return r, cli.Exitf(1, ifconfigUsage)
	}
	if !listsAll && len(words) > 0 {
		r.name, words = core.Some(words[0]), words[1:]
	}
	if len(words) == 0 {
		return r, nil
	}
	var known bool
	r.family, known = familyNamed(words[0])
	switch {
	// The real tool has a hidden family for each of its modules, such as af_vlan.
	case !known && listsAll && !strings.HasPrefix(words[0], "af_"):
		return r, cli.Exitf(1, "ifconfig: Address family '%s' unknown.\n"+ifconfigUsage, words[0])
	case !known:
		return r, cli.NotNative(words[0])
	case len(words) > 1:
		return r, cli.NotNative(words[1])
	}
	return r, nil
}

func (r *ifconfigRequest) setFormat(list string) error {
	for format := range strings.SplitSeq(list, ",") {
		switch format {
		case "addr:default", "addr:numeric":
		case "ether:default", "ether:colon", "ether:dash":
			r.dashedMAC = format == "ether:dash"
		case "inet:default", "inet:hex", "inet:dotted", "inet:cidr":
			r.dottedMask, r.cidr4 = format == "inet:dotted", format == "inet:cidr"
		case "inet6:default", "inet6:numeric", "inet6:cidr":
			r.cidr6 = format == "inet6:cidr"
		default:
			return cli.NotNative(format)
		}
	}
	return nil
}

// interfaces asks for no more than the output needs.
func (r *ifconfigRequest) interfaces(ctx context.Context, host *ifkit.Host) iter.Seq2[core.Interface, error] {
	// A named interface that is down exists all the same.
	links := core.LinkFilter{Name: r.name.Value, Up: r.upOnly && !r.name.Valid}
	addresses := core.AddressFilter{Family: r.family.ip()}
	if !r.namesOnly {
		links.With, addresses.With = core.WithBriefDetails, core.WithBriefDetails
		if r.family == allFamilies {
			links.With = core.WithDetails
		}
		if r.lifetimes {
			addresses.With = core.WithDetails
		}
		if r.verbose {
			links.With |= core.WithTransceiver
		}
	}
	if r.family.showsIP() && (!r.namesOnly || r.family != allFamilies) {
		return host.LinksWithAddresses(ctx, links, addresses)
	}
	return func(yield func(core.Interface, error) bool) {
		for link, err := range host.Links(ctx, links) {
			if !yield(core.Interface{Link: link}, err) {
				return
			}
		}
	}
}

func (r *ifconfigRequest) selects(row *core.Interface) bool {
	up := row.Flags&core.LinkUp != 0
	switch {
	case row.Flags&core.LinkUnconfigurable != 0, r.upOnly && !up, r.downOnly && up:
		return false
	case r.namesOnly && r.family == familyEther:
		return isEthernet(&row.Link)
	case r.namesOnly && !r.family.showsLink():
		return len(row.Addresses) > 0
	}
	return true
}

func isEthernet(link *core.Link) bool {
	return link.Type == core.LinkTypeEthernet && len(link.HardwareAddr) == 6
}
