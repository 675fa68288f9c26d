// Package getopt reads options as the C libraries of the classic tools do.
package getopt

import (
	"fmt"
	"strings"
)

// Long is an option such as --numeric.
type Long struct {
	Name string
	// Letter is the short option that means the same, or 0.
	Letter   byte
	HasValue bool
}

// Syntax is a tool's options.
type Syntax struct {
	// Letters is as in getopt(3): a colon follows each letter that takes a value.
	Letters string
	Longs   []Long
	// GNU lets options follow operands, and words mistakes as glibc does.
	// Otherwise the first operand ends the options, as on FreeBSD.
	GNU bool
	// Abbreviated lets any unambiguous start stand for a long option. Set it
	// only if Longs has all of the real tool's.
	Abbreviated bool
}

// Option is an option as it was given.
type Option struct {
	Letter byte
	// Long is the whole name, if the long spelling was used.
	Long  string
	Value string
	// Word is the argument that holds the option, such as "-rn".
	Word string
}

// Error is an option that is unknown or misused.
type Error struct {
	// Word is the argument that holds the option.
	Word string
	// Option is the option alone, such as "-z".
	Option string
	// Complaint is what the C library prints after the tool's name.
	Complaint string
}

func (e *Error) Error() string { return e.Complaint }

// Parse returns the options in order, and the operands. With an error it
// returns the options before the wrong one, as a tool would have acted on them.
func (s Syntax) Parse(args []string) ([]Option, []string, *Error) {
	p := parser{Syntax: s, rest: args}
	var operands []string
	for len(p.rest) > 0 {
		word := p.take()
		var err *Error
		switch {
		case word == "--":
			return p.options, append(operands, p.rest...), nil
		case len(word) < 2 || word[0] != '-':
			operands = append(operands, word)
			if !s.GNU {
				return p.options, append(operands, p.rest...), nil
			}
		case word[1] == '-' && (s.GNU || len(s.Longs) > 0):
			err = p.long(word)
		default:
			err = p.cluster(word)
		}
		if err != nil {
			return p.options, nil, err
		}
	}
	return p.options, operands, nil
}

type parser struct {
	Syntax
	rest    []string
	options []Option
}

func (p *parser) take() string {
	word := p.rest[0]
	p.rest = p.rest[1:]
	return word
}

// cluster reads a word of short options. One with a value takes the rest of it.
func (p *parser) cluster(word string) *Error {
	for i := 1; i < len(word); i++ {
		letter := word[i : i+1]
		option := Option{Letter: word[i], Word: word}
		switch {
		case letter == ":" || !strings.Contains(p.Letters, letter):
			if p.GNU {
				return &Error{word, "-" + letter, "invalid option -- '" + letter + "'"}
			}
			return &Error{word, "-" + letter, "illegal option -- " + letter}
		case !strings.Contains(p.Letters, letter+":"):
		case i+1 < len(word):
			option.Value, i = word[i+1:], len(word)
		case len(p.rest) > 0:
			option.Value = p.take()
		case p.GNU:
			return &Error{word, "-" + letter, "option requires an argument -- '" + letter + "'"}
		default:
			return &Error{word, "-" + letter, "option requires an argument -- " + letter}
		}
		p.options = append(p.options, option)
	}
	return nil
}

func (p *parser) long(word string) *Error {
	typed, value, hasValue := strings.Cut(word, "=")
	long, found := p.findLong(typed[2:])
	switch {
	case !found || hasValue && !long.HasValue:
		return &Error{word, typed, fmt.Sprintf("unrecognized option '%s'", word)}
	case hasValue || !long.HasValue:
	case len(p.rest) == 0:
		return &Error{word, typed, fmt.Sprintf("option '--%s' requires an argument", long.Name)}
	default:
		value = p.take()
	}
	p.options = append(p.options, Option{long.Letter, long.Name, value, word})
	return nil
}

func (p *parser) findLong(typed string) (match Long, found bool) {
	matches := 0
	for _, long := range p.Longs {
		if long.Name == typed {
			return long, true
		}
		if p.Abbreviated && strings.HasPrefix(long.Name, typed) {
			match = long
			matches++
		}
	}
	return match, matches == 1
}
