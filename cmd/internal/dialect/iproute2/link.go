package iproute2

import "github.com/ifkit/ifkit/cmd/internal/cli"

func parseLink(a *args) (plan, error) {
	switch {
	case !a.more():
		return parseListing(a, true)
	case a.verb("add"):
		return parseAddLink(a)
	case a.verb("set", "change"):
		return parseSetLink(a)
	case a.verb("replace"):
	case a.verb("delete"):
		return parseDeleteLink(a)
	case a.verb("show", "lst", "list"):
		return parseListing(a, true)
	case a.verb("xstats", "afstats"):
	case a.verb("property"):
		return parseLinkProperty(a)
	default:
		return a.unknownCommand("link")
	}
	return plan{}, cli.NotNative(a.last)
}
