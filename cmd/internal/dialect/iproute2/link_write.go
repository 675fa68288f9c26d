package iproute2

import (
	"cmp"
	"os"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

// linkWords is what follows "link add", "link set" or a veth's "peer", up to "type".
type linkWords struct {
	// set has the values that need no host. Its Name is empty unless "name" was given.
	set       core.SetLink
	device    string
	parent    core.Optional[string]
	master    masterChoice
	namespace core.Optional[string]
	kind      core.Optional[string]
	// onlyForSet is the last keyword whose value a new link cannot be given.
	onlyForSet string
}

const (
	longestLinkName = 15
	longestAlias    = 255
)

func isLinkName(name string) bool { return name != "" && !strings.ContainsAny(name, "/ \t\n\v\f\r") }

// parseLinkWords tries every keyword of ip's in its order, so that an
// abbreviation of one that ifkit lacks is not taken for a link's name.
func parseLinkWords(a *args) *linkWords {
	w := &linkWords{}
	for a.more() && !w.kind.Valid {
		switch {
		case a.is("up"):
			w.set.Up = core.Some(true)
		case a.is("down"):
			w.set.Up = core.Some(false)
		case a.is("name"):
			w.takeName(a)
		case a.like("link"):
			w.parent = core.Some(a.next())
		case a.like("address"):
			w.set.HardwareAddr = a.hardwareAddr()
		case a.like("txqueuelen", "txqlen") || a.is("qlen"):
			takeSize(a, "txqueuelen", &w.set.QueueLength)
		case a.is("mtu"):
			takeSize(a, "mtu", &w.set.MTU)
		case a.is("netns"):
			name := a.next()
			a.once("netns", w.namespace.Valid)
			w.namespace = core.Some(name)
		case a.like("master"):
			w.master = a.masterChoice("master")
		case a.is("vrf"):
			w.master = a.masterChoice("vrf")
		case a.like("nomaster"):
			w.master = a.noMaster()
		case a.like("type"):
			w.kind = core.Some(a.nextKeyword())
		case a.like("alias"):
			w.onlyForSet, w.set.Alias = "alias", core.Some(a.next())
			if len(a.last) > longestAlias {
				a.wrong("alias too long\n")
			}
		case a.is("group"):
			w.onlyForSet = "group"
			group := a.named(&a.files.Groups, "Invalid \"group\" value\n")
			a.once("group", w.set.Group.Valid)
			w.set.Group = core.Some(group)
		case a.is("promisc"):
			w.takeMode(a, core.LinkPromiscuous, "on")
		case a.is("allmulticast"):
			w.takeMode(a, core.LinkAllMulticast, "on")
		case a.is("multicast"):
			w.takeMode(a, core.LinkMulticast, "on")
		case a.is("arp"):
			w.takeMode(a, core.LinkNoARP, "off")
		case a.like("broadcast", "dynamic", "numtxqueues", "numrxqueues", "addrgenmode", "link-netnsid", "help"),
			a.is("index", "brd", "xdp", "xdpgeneric", "xdpdrv", "xdpoffload", "trailers", "carrier", "vf", "mode", "state",
				"protodown", "protodown_reason", "gso_max_size", "gso_max_segs", "parentdev"),
			a.since(518) && a.is("gro_max_size"),
			a.since(603) && a.is("gso_ipv4_max_size", "gro_ipv4_max_size"),
			a.env.IPRoute2.Newer && a.is("inet"):
			a.notNative()
		default:
			a.is("dev")
			name := a.next()
			a.onceBare("dev", w.device != "")
			w.device = name
			if !isLinkName(name) {
				a.wrong(`"dev" not a valid ifname`)
			}
		}
	}
	return w
}

func (w *linkWords) takeName(a *args) {
	name := a.next()
	a.once("name", w.set.Name != "")
	w.set.Name = name
	if !isLinkName(name) || len(name) > longestLinkName {
		a.wrong(`"name" not a valid ifname`)
	}
}

// takeMode takes "on" or "off", of which setBy sets the flag and the other clears it.
func (w *linkWords) takeMode(a *args, flag core.LinkFlags, setBy string) {
	w.onlyForSet = a.last
	w.set.FlagsOn, w.set.FlagsOff = w.set.FlagsOn&^flag, w.set.FlagsOff&^flag
	switch value := a.nextKeyword(); value {
	case setBy:
		w.set.FlagsOn |= flag
	case "on", "off":
		w.set.FlagsOff |= flag
	default:
		a.fail(failf(statusFailed, "Error: argument of \"%s\" must be \"on\" or \"off\", not \"%s\"\n", w.onlyForSet, value))
	}
}

func takeSize(a *args, key string, into *core.Optional[uint32]) {
	size := a.number(31, "Invalid \""+key+"\" value\n")
	a.once(key, into.Valid)
	*into = core.Some(uint32(size))
}

// target returns the name of the link to change. It clears the new name if that is the same.
func (w *linkWords) target(a *args) string {
	name := cmp.Or(w.device, w.set.Name)
	if w.set.Name == name {
		w.set.Name = ""
	}
	if name == "" {
		a.fail(cli.Exitf(statusUsage, "Not enough information: \"dev\" argument is required.\n"))
	}
	return name
}

// resolveNamespace resolves a name, a path or a process ID.
func (w *linkWords) resolveNamespace(s *session) (path string, pid int, err error) {
	name, ok := w.namespace.Get()
	if !ok {
		return "", 0, nil
	}
	path = name
	if !strings.Contains(name, "/") {
		path = namespaceDir + name
	}
	if _, err := os.Stat(path); err == nil {
		return path, 0, nil
	}
	number, isNumber := parseNumber(name, 31)
	switch {
	case isNumber && s.since(612): // these ask /proc, which may be of another PID namespace
		path = "/proc/" + strconv.FormatUint(number, 10) + "/ns/net"
		if _, err := os.Stat(path); err == nil {
			return path, 0, nil
		}
	case isNumber && number == 0:
		return "", 0, failf(statusRefused, "RTNETLINK answers: No such process\n")
	case isNumber:
		return "", int(number), nil
	}
	return "", 0, wrongArgument(name, "Invalid \"netns\" value\n")
}
