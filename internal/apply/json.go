package apply

import (
	"bytes"
	"encoding/json"
	"iter"
)

// value is a part of a JSON text whose syntax is known to be sound. Package json
// hides repeated members and null, and is slow to give tokens, so the text is
// split here and that package reads only the leaves.
type value struct {
	text []byte
	// offset is where the part starts in the file.
	offset int
}

func (v value) isNull() bool { return v.text[0] == 'n' }

// elements yields an array's elements, or an object's names and values by turns.
func (v value) elements() iter.Seq[value] {
	return func(yield func(value) bool) {
		for at := 1; at < len(v.text)-1; {
			switch v.text[at] {
			case ' ', '\t', '\r', '\n', ',', ':':
				at++
				continue
			}
			end := at + lengthOfValue(v.text[at:])
			if !yield(value{v.text[at:end], v.offset + at}) {
				return
			}
			at = end
		}
	}
}

// members yields an object's names, each a string, with their values.
func (v value) members() iter.Seq2[value, value] {
	return func(yield func(value, value) bool) {
		name, isName := value{}, true
		for element := range v.elements() {
			if isName {
				name = element
			} else if !yield(name, element) {
				return
			}
			isName = !isName
		}
	}
}

// spelling returns what stands between a string's quotes, escapes included.
func (v value) spelling() []byte { return v.text[1 : len(v.text)-1] }

// string returns the text of a value that is a string.
func (v value) string() string {
	if bytes.IndexByte(v.text, '\\') < 0 {
		return string(v.spelling())
	}
	var text string
	_ = json.Unmarshal(v.text, &text) // its syntax is sound
	return text
}

func lengthOfValue(text []byte) int {
	if first := text[0]; first != '{' && first != '[' && first != '"' {
		return bytes.IndexAny(text, ",]} \t\r\n")
	}
	depth, inString := 0, false
	for at := 0; ; at++ {
		switch c := text[at]; {
		case c == '\\':
			at++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
		if depth == 0 && !inString {
			return at + 1
		}
	}
}
