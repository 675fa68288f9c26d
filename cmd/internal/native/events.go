package native

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/stations"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/wording"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
)

// eventRow is a line of watch, or of diff.
type eventRow struct {
	core.Event
	Sighting    stations.Sighting `json:"notice,omitzero"`
	PreviousMAC core.HardwareAddr `json:"previous_mac,omitzero"`
}

// addOnlyFlag leaves objects 0 for all kinds.
func addOnlyFlag(command *cobra.Command, objects *core.Objects) {
	names := wording.Names(core.AllObjects)
	command.Flags().Func("only", "only these `KINDS` of row: "+strings.Join(names, ", "), listFlag(new([]string), func(text string) (string, error) {
		for _, k := range wording.Kinds() {
			if slices.Contains(k.Spellings, strings.ToLower(text)) {
				*objects |= k.Object
				return text, nil
			}
		}
		return oneOf(text, names...)
	}))
	completeFlag(command, "only", completeList(names))
}

// orAll returns the kinds that the flag stands for.
func orAll(objects core.Objects) core.Objects { return cmp.Or(objects, core.AllObjects) }

// printEvent prints one line, such as "~ link     eth0: mtu 1500 -> 9000".
func (a *app) printEvent(describer *wording.Describer, row *eventRow) error {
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
	switch row.Sighting {
	case stations.NewNeighbor:
		a.paint(table.Bold, "  [new neighbour]")
	case stations.MovedMAC:
		a.paint(table.Bold+";"+table.Red, fmt.Sprintf("  [moved from %s]", row.PreviousMAC))
	}
	out.Byte('\n')
	return out.EndRow()
}
