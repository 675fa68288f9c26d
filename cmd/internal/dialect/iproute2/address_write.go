package iproute2

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"net/netip"
	"strings"
	"time"

	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/core"
)

// addressWords is what follows "address add", "change", "replace" or "delete".
type addressWords struct {
	address     core.Address
	family      core.Family
	device      core.Optional[string]
	local, peer prefix
	localWord   string
	// derivedBroadcast is "+" for the highest address of the network and "-"
	// for the lowest.
	derivedBroadcast string
	scoped           bool
	valid, preferred core.Optional[uint32]
	warnings         strings.Builder
}

const forever = math.MaxUint32

func parseAddressWords(a *args) *addressWords {
	w := &addressWords{family: a.family}
	for a.more() {
		switch {
		case a.is("peer", "remote"):
			repeated := w.peer.IsValid()
			w.peer = w.takePrefix(a, func() { a.once("peer", repeated) })
		case a.like("broadcast") || a.is("brd"):
			w.takeBroadcast(a)
		case a.is("anycast"):
			a.notNative()
		case a.is("scope"):
			w.address.Scope, w.scoped = core.Scope(a.named(&a.files.Scopes, "invalid scope value.")), true
		case a.is("dev"):
			w.device = core.Some(a.next())
		case a.is("label"):
			w.address.Label = a.next()
			if a.last == "" {
				a.notNative()
			}
		case a.like("metric", "priority", "preference"):
			w.address.Metric = uint32(a.number(32, "\"metric\" value is invalid\n"))
		case a.like("valid_lft"):
			takeLifetime(a, "valid_lft", &w.valid)
		case a.like("preferred_lft"):
			takeLifetime(a, "preferred_lft", &w.preferred)
		case w.takeFlag(a):
		case a.since(604) && a.is("proto"):
			w.address.Origin = core.AddressOrigin(a.named(&a.files.AddressProtocols, "\"proto\" value is invalid\n"))
		default:
			a.is("local")
			if a.like("help") {
				a.notNative()
			}
			repeated := w.local.IsValid()
			w.local = w.takePrefix(a, func() { a.onceBare("local", repeated) })
			w.localWord = a.last
		}
	}
	if !w.device.Valid {
		a.fail(failf(statusFailed, "Not enough information: \"dev\" argument is required.\n"))
	} else if !w.local.IsValid() {
		a.notNative()
	}
	if label := w.address.Label; !a.since(517) && label != "" && label != w.device.Value && !strings.HasPrefix(label, w.device.Value+":") {
		a.fail(failf(statusFailed, "\"label\" (%s) must match \"dev\" (%s) or be prefixed by \"dev\" with a colon.\n", label, w.device.Value))
	}
	w.address.Prefix, w.address.Peer = w.local.Prefix, w.peer.Addr()
	if w.peer.Bits() > 0 {
		w.address.Prefix = netip.PrefixFrom(w.local.Addr(), w.peer.Bits())
	}
	return w
}

// takePrefix reports a repeated value before a malformed one, as ip does.
func (w *addressWords) takePrefix(a *args, rejectRepeat func()) prefix {
	if a.more() {
		a.last = a.peek()
		rejectRepeat()
	}
	p := a.prefix(w.family)
	if p.wildcard {
		a.notNative()
	}
	w.family = cmp.Or(w.family, p.family())
	return p
}

func (w *addressWords) takeBroadcast(a *args) {
	repeated := w.derivedBroadcast != "" || w.address.Broadcast.IsValid()
	if a.is("+", "-") {
		w.derivedBroadcast = a.last
	} else {
		w.address.Broadcast = a.addr(w.family)
		w.family = cmp.Or(w.family, core.FamilyOf(w.address.Broadcast))
	}
	a.once("broadcast", repeated)
}

func takeLifetime(a *args, key string, into *core.Optional[uint32]) {
	a.once(key, into.Valid)
	if a.is("forever") {
		*into = core.Some[uint32](forever)
	} else {
		*into = core.Some(uint32(a.number(32, key+" value")))
	}
}

func (w *addressWords) takeFlag(a *args) bool {
	flag, ok := printer.AddressFlagNamed(a.peekKeyword())
	switch {
	case !ok:
		return false
	case !flag.Settable:
		fmt.Fprintf(&w.warnings, "Warning: %s option is not mutable from userspace\n", flag.Word)
	case flag.IPv6Only && w.family != core.IPv6:
		fmt.Fprintf(&w.warnings, "Warning: %s option can be set only for IPv6 addresses\n", flag.Word)
	default:
		w.address.Flags |= flag.Bit
	}
	a.next()
	return true
}

// resolve finds the link, and then makes the checks that ip makes after that.
func (w *addressWords) resolve(s *session) (address core.Address, err error) {
	address = w.address
	address.LinkIndex, err = s.linkIndex(w.device.Value)
	if err != nil {
		return address, err
	}
	valid, preferred := w.valid.Or(forever), w.preferred.Or(forever)
	switch {
	case valid == 0:
		err = failf(statusFailed, "valid_lft is zero\n")
	case valid < preferred:
		err = failf(statusFailed, "preferred_lft is greater than valid_lft\n")
	case address.Flags&core.AddressAutoJoin != 0 && !address.Prefix.Addr().IsMulticast():
		err = failf(statusFailed, "autojoin needs multicast address\n")
	}
	address.ValidFor, address.PreferredFor = lifetime(valid), lifetime(preferred)
	return address, err
}

func lifetime(seconds uint32) core.Optional[time.Duration] {
	if seconds == forever {
		return core.Optional[time.Duration]{}
	}
	return core.Some(time.Duration(seconds) * time.Second)
}

func parsePutAddress(a *args, mode core.PutMode) (plan, error) {
	w := parseAddressWords(a)
	if w.derivedBroadcast != "" && a.err == nil {
		if w.family != core.IPv4 {
			a.fail(failf(statusFailed, "Broadcast can be set only for IPv4 addresses\n"))
		} else {
			w.address.Broadcast = derivedBroadcast(cmp.Or(w.peer.Prefix, w.local.Prefix), w.derivedBroadcast == "+")
		}
	}
	if local := w.local.Addr(); !w.scoped && local.Is4() && local.IsLoopback() {
		w.address.Scope = core.ScopeHost
	}
	return a.done(plan{warning: w.warnings.String(), change: func(s *session) (core.Change, error) {
		address, err := w.resolve(s)
		return core.PutAddress{Mode: mode, Address: address}, err
	}})
}

func derivedBroadcast(network netip.Prefix, highest bool) netip.Addr {
	if network.Bits() > 30 {
		return netip.Addr{}
	}
	addr := ipv4Bits(network.Masked().Addr())
	if highest {
		addr |= math.MaxUint32 >> network.Bits()
	}
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, addr)))
}

func parseDeleteAddress(a *args) (plan, error) {
	w := parseAddressWords(a)
	anyLength := w.family == core.IPv4 && !w.local.hasLength && !w.peer.IsValid()
	if anyLength {
		fmt.Fprintf(&w.warnings, `Warning: Executing wildcard deletion to stay compatible with old scripts.
         Explicitly specify the prefix length (%s/32) to avoid this warning.
         This special behaviour is likely to disappear in further releases,
         fix your scripts!
`, w.localWord)
	}
	return a.done(plan{warning: w.warnings.String(), change: func(s *session) (core.Change, error) {
		address, err := w.resolve(s)
		return core.DeleteAddress{Address: address, AnyLength: anyLength}, err
	}})
}
