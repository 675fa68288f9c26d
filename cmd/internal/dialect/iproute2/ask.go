package iproute2

import (
	"bytes"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// startRow marks a row that the system's ip may have to print. In JSON, call it
// before the row is opened.
func (s *session) startRow() cli.Row { return s.env.StartRow() }

// replaceRow puts what the system's ip prints for a command in place of a whole
// row that NeedsAsking. If ip fails, the row and its omission stay.
func (s *session) replaceRow(row cli.Row, command ...string) {
	text, err := s.env.Ask(s.ctx, append(s.words(s.colored()), command...)...)
	if err != nil {
		return
	}
	if s.json {
		elements, ok := arrayElements(text)
		if !ok {
			return
		}
		text = elements
		if bytes.HasPrefix(s.env.RowText(row), []byte(",")) {
			text = append([]byte(","), elements...)
		}
	}
	s.env.ReplaceRow(row, text)
}

// arrayElements strips the brackets from a JSON array that is not empty.
func arrayElements(array []byte) ([]byte, bool) {
	inside, opened := bytes.CutPrefix(bytes.TrimSpace(array), []byte("["))
	inside, closed := bytes.CutSuffix(inside, []byte("]"))
	inside = bytes.TrimSpace(inside)
	return inside, opened && closed && len(inside) > 0
}
