package freebsd

import (
	"path"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/freebsd/printer"
	"github.com/ifkit/ifkit/cmd/internal/getopt"
	"github.com/ifkit/ifkit/core"
)

func ifconfigUsage(p *printer.Printer) string {
	return strings.ReplaceAll(`usage: ifconfig [-f type:format] [-g groupname] [-C] [-L] interface address_family
                [address [dest_address]] [parameters]
       ifconfig interface create
       ifconfig -a [-g groupname] [-C] [-L] [-d] [-m] [-u] [-v] [address_family]
       ifconfig -l [-d] [-u] [address_family]
       ifconfig [-g groupname] [-C] [-L] [-d] [-m] [-u] [-v]
`, "ifconfig ", "ifconfig "+jailOption(p))
}

func familyNamed(word string) (printer.Family, bool) {
	switch word {
	case "link", "lladdr":
		return printer.FamilyLink, true
	case "ether":
		return printer.FamilyEther, true
	case "inet":
		return printer.FamilyInet, true
	case "inet6":
		return printer.FamilyInet6, true
	}
	return printer.AllFamilies, false
}

type ifconfigRequest struct {
	printer.IfconfigOptions
	name                             core.Optional[string]
	all, namesOnly, upOnly, downOnly bool
	// noLoad is -n, without which the real tool loads the driver of a missing interface.
	noLoad bool
	// members is a -g before any -a, which lists a group's interfaces and ends the command.
	members core.Optional[string]
	// inGroup and notInGroup are the patterns of -g and -G after -a.
	inGroup, notInGroup core.Optional[string]
	// newWords admits what 14 added. By its own name ifkit takes those words too.
	newWords bool
}

func parseIfconfig(env *cli.Env, p *printer.Printer, args []string) (r ifconfigRequest, err error) {
	r.newWords = p.Since(printer.Release14) || !env.FreeBSD.Faithful
	misused := func(complaint string) error { return cli.Syntax(cli.Exitf(1, "%s%s", complaint, ifconfigUsage(p))) }
	given, words, err := someOptions(args, "adDlmnuvLf:g:G:")
	if err != nil {
		return r, err
	}
	if format := env.Getenv("IFCONFIG_FORMAT"); format != "" {
		given = append([]getopt.Option{{Letter: 'f', Value: format}}, given...)
	}
	for _, o := range given {
		if o.Letter == 'G' && !r.all {
			return r, misused("")
		}
		if err := r.set(o); err != nil || r.members.Valid {
			return r, err
		}
	}
	listsAll := r.all || r.namesOnly
	if r.namesOnly && (r.all || r.Media) || r.upOnly && r.downOnly || listsAll && len(words) > 1 {
		return r, misused("")
	}
	if !listsAll && len(words) > 0 {
		r.name, words = core.Some(words[0]), words[1:]
	}
	if len(words) == 0 {
		return r, nil
	}
	var known bool
	r.Family, known = familyNamed(words[0])
	switch {
	// The real tool has a hidden family for each of its modules, such as af_vlan.
	case !known && listsAll && !strings.HasPrefix(words[0], "af_"):
		return r, misused("ifconfig: Address family '" + words[0] + "' unknown.\n")
	case !known:
		return r, cli.NotNative(words[0])
	case len(words) > 1:
		return r, cli.NotNative(words[1])
	}
	return r, nil
}

func (r *ifconfigRequest) set(o getopt.Option) error {
	switch o.Letter {
	case 'a':
		r.all = true
	case 'd':
		r.downOnly = true
	case 'l':
		r.namesOnly = true
	case 'm':
		r.Media = true
	case 'n':
		r.noLoad = true
	case 'u':
		r.upOnly = true
	case 'v':
		r.Verbose = true
	case 'L':
		r.Lifetimes = true
	case 'D':
		if !r.newWords {
			return cli.NotNative("-D")
		}
		r.DriverName = true
	case 'f':
		return r.setFormat(o.Value)
	case 'g', 'G':
		return r.setGroup(o)
	}
	return nil
}

func (r *ifconfigRequest) setGroup(o getopt.Option) error {
	if !r.all {
		const longestName = 15
		r.members = core.Some(o.Value[:min(len(o.Value), longestName)])
		return nil
	}
	// fnmatch(3) negates with "[!", has classes by name, and takes a faulty pattern as text.
	pattern := strings.ReplaceAll(withoutSlashes(o.Value), "[!", "[^")
	if _, err := path.Match(pattern, ""); err != nil || strings.Contains(pattern, "[:") || strings.Contains(pattern, `\[^`) {
		return cli.NotNative(o.Value)
	}
	if o.Letter == 'g' {
		r.inGroup = core.Some(pattern)
	} else {
		r.notInGroup = core.Some(pattern)
	}
	return nil
}

// withoutSlashes hides the one byte that path.Match treats apart, and fnmatch does not.
func withoutSlashes(s string) string { return strings.ReplaceAll(s, "/", "\x00") }

func (r *ifconfigRequest) setFormat(list string) error {
	for format := range strings.SplitSeq(list, ",") {
		if !r.newWords && (format == "default" || format == "cidr" || format == "ether:dotted") {
			return cli.NotNative(format)
		}
		switch format {
		case "default":
			r.MACFormat, r.DottedMask, r.CIDR4, r.CIDR6 = "", false, false, false
		case "cidr":
			r.DottedMask, r.CIDR4, r.CIDR6 = false, true, true
		case "addr:default", "addr:numeric":
		case "ether:default", "ether:colon", "ether:dash", "ether:dotted":
			r.MACFormat = strings.TrimPrefix(format, "ether:")
		case "inet:default", "inet:hex", "inet:dotted", "inet:cidr":
			r.DottedMask, r.CIDR4 = format == "inet:dotted", format == "inet:cidr"
		case "inet6:default", "inet6:numeric", "inet6:cidr":
			r.CIDR6 = format == "inet6:cidr"
		default:
			return cli.NotNative(format)
		}
	}
	return nil
}
