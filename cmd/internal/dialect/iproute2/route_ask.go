package iproute2

import (
	"bytes"
	"encoding/json"
	"net/netip"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

// systemRoutes puts the system's row in place of a route that ifkit cannot
// print, once it is too late to hand the listing of one table over.
//
// ip cannot ask the kernel for one route: it reads the whole table each time. So
// it is run once, and each such route is looked up in what it printed. A route
// is known by its destination and source, and by its place among the routes that
// share those, which the kernel lists together.
type systemRoutes struct {
	*session
	command []string

	// key is that of the last route that was printed, and repeat counts those before it with that key.
	key    routeKey
	repeat int

	asked bool
	// rows starts at the first row of the last key that was looked up.
	rows [][]byte
}

type routeKey struct{ destination, source netip.Prefix }

// follow must see every route that is printed, before its row ends.
func (t *systemRoutes) follow(r *core.Route, row cli.Row) {
	if key := (routeKey{r.Destination, r.Source}); key == t.key {
		t.repeat++
	} else {
		t.key, t.repeat = key, 0
	}
	if t.env.NeedsAsking(row) {
		t.replace(row)
	}
}

// replace leaves the row, and its omission, if ip fails or no longer has the route.
func (t *systemRoutes) replace(row cli.Row) {
	if !t.asked {
		t.asked = true
		if text, err := t.env.Ask(t.ctx, append(t.words(t.colored()), t.command...)...); err == nil {
			t.rows = splitRouteRows(text, t.json)
		}
	}
	family := core.FamilyOf(t.key.destination.Addr())
	for first := range t.rows {
		if keyOfRow(t.rows[first], family) != t.key {
			continue
		}
		t.rows = t.rows[first:]
		if t.repeat < len(t.rows) && keyOfRow(t.rows[t.repeat], family) == t.key {
			var separator []byte
			if t.json {
				separator, _, _ = bytes.Cut(t.env.RowText(row), []byte("{"))
			}
			t.env.ReplaceRow(row, append(bytes.Clone(separator), t.rows[t.repeat]...))
		}
		return
	}
}

// splitRouteRows gives none for JSON that is not valid.
func splitRouteRows(text []byte, isJSON bool) (rows [][]byte) {
	if isJSON {
		var elements []json.RawMessage
		_ = json.Unmarshal(text, &elements) // it checks the whole text before it stores any
		for _, element := range elements {
			rows = append(rows, element)
		}
		return rows
	}
	start, end := 0, 0
	for line := range bytes.Lines(text) {
		end += len(line)
		if end == len(text) || text[end] != '\t' { // a tab continues the row
			rows, start = append(rows, text[start:end]), end
		}
	}
	return rows
}

// keyOfRow reads the start of a row in text or JSON: its first prefix is the
// destination, which "from" and the source may follow.
func keyOfRow(row []byte, family core.Family) (key routeKey) {
	sourceIsNext := false
	for word := range bytes.FieldsFuncSeq(row, func(c rune) bool { return strings.ContainsRune(" \n{\",\x1b", c) }) {
		if word[0] == '[' { // the rest of a colour's escape sequence
			_, word, _ = bytes.Cut(word, []byte("m"))
		}
		if len(word) == 0 || string(word) == ":" {
			continue
		}
		p, isPrefix := parsePrefix(string(word), family)
		switch {
		case sourceIsNext:
			key.source = p.Prefix
			return key
		case !key.destination.IsValid() && isPrefix:
			key.destination = p.Prefix
		case !key.destination.IsValid():
		case string(word) == "from":
			sourceIsNext = true
		default:
			return key
		}
	}
	return key
}
