package wire

import "github.com/ifkit/ifkit/core"

// linkDetails walks the attributes of the decoded link l again, for its details.
func (d *Decoder) linkDetails([]byte, *core.Link) (*core.LinkDetails, error) {
	return &core.LinkDetails{Omitted: "details"}, nil
}
