package native

import (
	"context"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
)

// onFreeBSD returns the parts if the host needs them to tell what Linux always
// does. There they cost requests for each link, and for each IPv6 address.
func onFreeBSD(host *ifkit.Host, parts core.LinkParts) core.LinkParts {
	if host.System() == core.FreeBSD {
		return parts
	}
	return 0
}

// hasDetails is false of a recording that holds only the tables.
func (s *source) hasDetails(ctx context.Context, host *ifkit.Host) bool {
	if !s.ownKernel && host.System() == core.FreeBSD {
		for _, err := range host.Links(ctx, core.LinkFilter{Index: 1, With: core.WithBriefDetails}) {
			return err == nil
		}
	}
	return true
}
