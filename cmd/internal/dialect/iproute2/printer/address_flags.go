package printer

import "github.com/ifkit/ifkit/core"

// AddressFlag is a word that selects addresses, or sets a flag of a new one.
type AddressFlag struct {
	Word               string
	Bit                core.AddressFlags
	Settable, IPv6Only bool
}

// addressFlags is in the order of printing.
var addressFlags = [...]AddressFlag{
	{Word: "secondary", Bit: core.AddressSecondary},
	{Word: "temporary", Bit: core.AddressSecondary, IPv6Only: true},
	{Word: "nodad", Bit: core.AddressNoDAD, Settable: true, IPv6Only: true},
	{Word: "optimistic", Bit: core.AddressOptimistic, Settable: true, IPv6Only: true},
	{Word: "dadfailed", Bit: core.AddressDADFailed},
	{Word: "home", Bit: core.AddressHome, Settable: true, IPv6Only: true},
	{Word: "deprecated", Bit: core.AddressDeprecated},
	{Word: "tentative", Bit: core.AddressTentative},
	{Word: "permanent", Bit: core.AddressPermanent},
	{Word: "mngtmpaddr", Bit: core.AddressManageTemporary, Settable: true, IPv6Only: true},
	{Word: "noprefixroute", Bit: core.AddressNoPrefixRoute, Settable: true},
	{Word: "autojoin", Bit: core.AddressAutoJoin, Settable: true},
	{Word: "stable-privacy", Bit: core.AddressStablePrivacy},
}

// AddressFlagNamed returns the flag that is typed and printed as word.
func AddressFlagNamed(word string) (AddressFlag, bool) {
	for _, flag := range &addressFlags {
		if flag.Word == word {
			return flag, true
		}
	}
	return AddressFlag{}, false
}
