package native

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/changes"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
)

// eventRow is a line of watch, or of diff.
type eventRow struct {
	core.Event
	Notice      changes.Notice    `json:"notice,omitzero"`
	PreviousMAC core.HardwareAddr `json:"previous_mac,omitzero"`
}

// addOnlyFlag leaves objects 0 for all kinds.
func addOnlyFlag(command *cobra.Command, objects *core.Objects) {
	kinds := []string{"links", "addrs", "neighbors", "routes"}
	command.Flags().Func("only", "only these `KINDS` of row: "+strings.Join(kinds, ", "), listFlag(new([]string), func(text string) (string, error) {
		switch strings.ToLower(text) {
		case "links", "link":
			*objects |= core.LinkObjects
		case "addrs", "addr", "addresses", "address":
			*objects |= core.AddressObjects
		case "neighbors", "neighbor", "neighbours", "neighbour", "neigh":
			*objects |= core.NeighborObjects
		case "routes", "route":
			*objects |= core.RouteObjects
		default:
			return oneOf(text, kinds...)
		}
		return text, nil
	}))
	completeFlag(command, "only", completeList(kinds))
}

func isAbout(e *core.Event, objects core.Objects) bool {
	return objects == 0 || e.Object()&objects != 0
}

// printEvent prints one line, such as "~ link     eth0: mtu 1500 -> 9000".
func (a *app) printEvent(describer *changes.Describer, row *eventRow) error {
	mark, color := "=", table.Plain
	switch row.Type {
	case core.EventAdded:
		mark, color = "+", table.Green
	case core.EventRemoved:
		mark, color = "-", table.Red
	case core.EventChanged:
		mark, color = "~", table.Yellow
	}
	kind, text := describer.Describe(&row.Event)
	a.paint(color, fmt.Sprintf("%s %-8s", mark, kind))
	out := a.env.Out
	out.Byte(' ')
	out.Buf = escape.AppendText(out.Buf, text)
	switch row.Notice {
	case changes.NewNeighbor:
		a.paint(table.Bold, "  [new neighbour]")
	case changes.MovedMAC:
		a.paint(table.Bold+";"+table.Red, fmt.Sprintf("  [moved from %s]", row.PreviousMAC))
	}
	out.Byte('\n')
	return out.EndRow()
}
