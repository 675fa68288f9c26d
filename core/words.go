package core

import (
	"encoding/json"
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/internal/row"
)

type unsigned interface {
	~uint8 | ~uint16 | ~uint32 | ~uint64
}

// words spells the values of an enum, or the bits of a flag set. A value with
// no word is spelled as its number, so nothing a newer kernel sends is lost.
// It is a slice because a map would be built at the start of every process.
type words[T unsigned] []struct {
	value T
	word  string
}

func (w words[T]) spell(value T) string {
	for _, entry := range w {
		if entry.value == value {
			return entry.word
		}
	}
	if word, lent := row.LentWord[T](uint64(value)); lent {
		return word
	}
	return strconv.FormatUint(uint64(value), 10)
}

func (w words[T]) parse(into *T, what, text string) error {
	for _, entry := range w {
		if strings.EqualFold(entry.word, text) {
			*into = entry.value
			return nil
		}
	}
	if value, lent := row.LentValue[T](text); lent {
		*into = T(value)
		return nil
	}
	n, err := strconv.ParseUint(text, 10, bits.Len64(uint64(^T(0))))
	if err != nil {
		return fmt.Errorf("unknown %s %q", what, text)
	}
	*into = T(n)
	return nil
}

func (w words[T]) spellBits(set T) []string {
	spelled := make([]string, 0, bits.OnesCount64(uint64(set)))
	for ; set != 0; set &= set - 1 {
		spelled = append(spelled, w.spell(set&-set))
	}
	return spelled
}

func (w words[T]) joinBits(set T) string { return strings.Join(w.spellBits(set), ",") }

func (w words[T]) marshalBits(set T) ([]byte, error) { return json.Marshal(w.spellBits(set)) }

func (w words[T]) unmarshalBits(into *T, what string, data []byte) error {
	var spelled []string
	if err := json.Unmarshal(data, &spelled); err != nil {
		return err
	}
	*into = 0
	for _, word := range spelled {
		var bit T
		if err := w.parse(&bit, what, word); err != nil {
			return err
		}
		*into |= bit
	}
	return nil
}

// knownBits passes over the words that it does not know.
func (w words[T]) knownBits(spelled []string) (set T) {
	for _, word := range spelled {
		var bit T
		if w.parse(&bit, "", word) == nil {
			set |= bit
		}
	}
	return set
}
