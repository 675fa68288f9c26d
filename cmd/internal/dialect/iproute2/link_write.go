package iproute2

import (
	"cmp"
	"errors"
	"io/fs"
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
			w.master = masterChoice{keyword: "nomaster"}
		case a.like("type"):
			w.kind = core.Some(a.nextKeyword())
		case a.like("alias"):
			if w.set.Alias = core.Some(a.next()); len(a.last) > longestAlias {
				a.wrong("alias too long\n")
			}
		case a.like("broadcast", "dynamic", "numtxqueues", "numrxqueues", "addrgenmode", "link-netnsid", "help"),
			a.is("index", "brd", "xdp", "xdpgeneric", "xdpdrv", "xdpoffload", "multicast", "allmulticast", "promisc",
				"trailers", "arp", "carrier", "vf", "group", "mode", "state", "protodown", "protodown_reason",
				"gso_max_size", "gso_max_segs", "gro_max_size", "parentdev"):
			a.notNative()
		default:
			a.is("dev")
			name := a.next()
			a.onceBare("dev", w.device != "")
			if w.device = name; !isLinkName(name) {
				a.wrong(`"dev" not a valid ifname`)
			}
		}
	}
	return w
}

func (w *linkWords) takeName(a *args) {
	name := a.next()
	a.once("name", w.set.Name != "")
	if w.set.Name = name; !isLinkName(name) || len(name) > longestLinkName {
		a.wrong(`"name" not a valid ifname`)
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

// namespacePath resolves a name, a path or a process ID.
func (w *linkWords) namespacePath() (string, error) {
	name, ok := w.namespace.Get()
	if !ok {
		return "", nil
	}
	path := name
	if !strings.Contains(name, "/") {
		path = namespaceDir + name
	}
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	pid, ok := parseNumber(name, 31)
	if !ok {
		return "", wrongArgument(name, "Invalid \"netns\" value\n")
	}
	dir := "/proc/" + strconv.FormatUint(pid, 10)
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return "", failf(statusRefused, "RTNETLINK answers: No such process\n")
	}
	return dir + "/ns/net", nil
}

func parseSetLink(a *args) (plan, error) {
	w := parseLinkWords(a)
	if w.kind.Valid {
		a.fail(cli.NotNative("type"))
	} else if w.parent.Valid {
		a.fail(cli.NotNative("link"))
	}
	name := w.target(a)
	return a.done(plan{change: func(s *session) (_ core.Change, err error) {
		set := w.set
		if set.Master, err = w.master.resolve(s); err != nil {
			return nil, err
		}
		if set.Namespace, err = w.namespacePath(); err != nil {
			return nil, err
		}
		if set.Index, err = s.linkIndex(name); err != nil || set.HardwareAddr == "" {
			return set, err
		}
		// The kernel would silently cut an address that is too long.
		link, err := s.link(core.LinkFilter{Index: set.Index})
		if size := len(link.HardwareAddr); size != 0 && size != len(set.HardwareAddr) {
			err = failf(statusFailed, "Invalid address length %d - must be %d bytes\n", len(set.HardwareAddr), size)
		}
		return set, err
	}})
}

func parseDeleteLink(a *args) (plan, error) {
	w := parseLinkWords(a)
	name := w.target(a)
	// The kernel ignores all but the name. Scripts often repeat the parent and the kind.
	if a.more() || w.set != (core.SetLink{}) || w.master.keyword != "" || w.namespace.Valid {
		a.fail(cli.NotNative(cmp.Or(a.peek(), a.last)))
	}
	return a.done(plan{change: func(s *session) (core.Change, error) {
		index, err := s.linkIndex(name)
		return core.DeleteLink{Index: index}, err
	}})
}
