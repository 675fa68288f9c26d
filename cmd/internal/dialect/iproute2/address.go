package iproute2

import (
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

func parseAddress(a *args) (plan, error) {
	switch {
	case !a.more():
		return parseListing(a, false)
	case a.verb("add"):
		return parsePutAddress(a, core.Create)
	case a.verb("change") || a.is("chg"):
		return parsePutAddress(a, core.Update)
	case a.verb("replace"):
		return parsePutAddress(a, core.Replace)
	case a.verb("delete"):
		return parseDeleteAddress(a)
	case a.verb("list", "show", "lst"):
		return parseListing(a, false)
	case a.verb("flush"):
		return parseFlushAddresses(a)
	case a.verb("save", "showdump", "restore"):
		return plan{}, cli.NotNative(a.last)
	}
	return a.unknownCommand("address")
}

// addressFlag is a word that selects addresses, or sets a flag of a new one.
type addressFlag struct {
	word               string
	bit                core.AddressFlags
	settable, ipv6Only bool
}

// addressFlags is in the order of printing.
var addressFlags = [...]addressFlag{
	{word: "secondary", bit: core.AddressSecondary},
	{word: "temporary", bit: core.AddressSecondary, ipv6Only: true},
	{word: "nodad", bit: core.AddressNoDAD, settable: true, ipv6Only: true},
	{word: "optimistic", bit: core.AddressOptimistic, settable: true, ipv6Only: true},
	{word: "dadfailed", bit: core.AddressDADFailed},
	{word: "home", bit: core.AddressHome, settable: true, ipv6Only: true},
	{word: "deprecated", bit: core.AddressDeprecated},
	{word: "tentative", bit: core.AddressTentative},
	{word: "permanent", bit: core.AddressPermanent},
	{word: "mngtmpaddr", bit: core.AddressManageTemporary, settable: true, ipv6Only: true},
	{word: "noprefixroute", bit: core.AddressNoPrefixRoute, settable: true},
	{word: "autojoin", bit: core.AddressAutoJoin, settable: true},
	{word: "stable-privacy", bit: core.AddressStablePrivacy},
}

func addressFlagNamed(word string) (addressFlag, bool) {
	for _, flag := range &addressFlags {
		if flag.word == word {
			return flag, true
		}
	}
	return addressFlag{}, false
}
