package native

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// nonEmpty is a string flag that refuses "". That is usually an unset shell
// variable, and `--netns "$NS" ip link del eth0` must not fall back to the host.
type nonEmpty string

func textFlag(into *string) pflag.Value { return (*nonEmpty)(into) }

func (v *nonEmpty) String() string { return string(*v) }
func (v *nonEmpty) Type() string   { return "string" }

func (v *nonEmpty) Set(text string) error {
	if text == "" {
		return errors.New("it is empty")
	}
	*v = nonEmpty(text)
	return nil
}

// listFlag parses a flag that may be repeated, or hold several values between commas.
func listFlag[T any](into *[]T, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		for item := range strings.SplitSeq(text, ",") {
			value, err := parse(strings.TrimSpace(item))
			if err != nil {
				return err
			}
			*into = append(*into, value)
		}
		return nil
	}
}

func parseWord(text string) (string, error) {
	if text == "" {
		return "", errors.New("a value is empty")
	}
	return strings.ToLower(text), nil
}

// oneOf accepts any letter case.
func oneOf(text string, words ...string) (string, error) {
	if word := strings.ToLower(text); slices.Contains(words, word) {
		return word, nil
	}
	return "", fmt.Errorf("%q is not one of %s", text, strings.Join(words, ", "))
}

// given lists the flags that are set, in order.
func given(flags map[string]bool) []string {
	var names []string
	for name, set := range flags {
		if set {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
