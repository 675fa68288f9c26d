package ifkit

import (
	"context"
	"slices"

	"github.com/ifkit/ifkit/core"
)

// GroupMembers returns the names of the links in one of FreeBSD's interface
// groups. A kernel gives them in the order in which they joined it, and a
// snapshot in the order of its links. A group that does not exist has none.
func (h *Host) GroupMembers(ctx context.Context, group string) ([]string, error) {
	type keepsGroups interface {
		GroupMembers(ctx context.Context, group string) ([]string, error)
	}
	if kernel, ok := h.backend.(keepsGroups); ok {
		return kernel.GroupMembers(ctx, group)
	}
	var members []string
	for link, err := range h.Links(ctx, core.LinkFilter{With: core.WithDetails}) {
		if err != nil {
			return nil, err
		}
		if group == "all" || link.Details != nil && slices.Contains(link.Details.Groups, group) {
			members = append(members, link.Name)
		}
	}
	return members, nil
}
