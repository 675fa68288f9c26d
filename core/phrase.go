package core

import (
	"fmt"
	"strings"
)

// phrase builds the text of a change from the fields that are set.
type phrase []string

func (p phrase) with(present bool, words ...any) phrase {
	if !present {
		return p
	}
	for _, word := range words {
		p = append(p, fmt.Sprint(word))
	}
	return p
}

func (p phrase) String() string { return strings.Join(p, " ") }

func onOrOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
