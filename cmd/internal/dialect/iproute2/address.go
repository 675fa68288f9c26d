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
