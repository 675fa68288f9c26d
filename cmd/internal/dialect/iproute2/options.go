package iproute2

import (
	"slices"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

// options are the words before the object.
type options struct {
	family core.Family
	// linkFamily is set by -0, and family is then AnyFamily.
	linkFamily bool

	stats, details                    int // how often each was given
	oneline, brief, json, pretty      bool
	humanReadable, binaryUnits, force bool
	color                             colorMode
	namespace, batch                  core.Optional[string]
	// earlierNamespace is set if -netns was given twice. ip enters each in turn.
	earlierNamespace bool
}

type colorMode uint8

const (
	colorByDefault colorMode = iota
	colorNever
	colorOnTerminal
	colorAlways
)

// abbreviates is ip's way to match a word: any start of the keyword will do.
func abbreviates(word, keyword string) bool {
	return word != "" && strings.HasPrefix(keyword, word)
}

// optionNamed returns the first option, in ip's order, that word abbreviates.
func optionNamed(word string) string {
	switch word {
	case "-4", "-6", "-0", "-M", "-B", "-echo":
		return word
	}
	for _, option := range [...]string{
		"-loops", "-family", "-human-readable", "-iec", "-stats", "-statistics", "-details", "-resolve",
		"-oneline", "-timestamp", "-tshort", "-Version", "-force", "-batch", "-brief", "-json", "-pretty",
		"-rcvbuf", "-help", "-netns", "-Numeric", "-all",
	} {
		if abbreviates(word, option) {
			return option
		}
	}
	if name, when, _ := strings.Cut(word, "="); abbreviates(name, "-color") {
		return "-color=" + when
	}
	return ""
}

// parseOptions returns the options and the words after them.
func parseOptions(words []string) (options, []string, error) {
	var o options
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		word := words[0]
		words = words[1:]
		if word == "--" {
			break
		}
		if strings.HasPrefix(word, "--") {
			word = word[1:]
		}
		option, value := optionNamed(word), ""
		if option == "-family" || option == "-batch" || option == "-netns" {
			if len(words) == 0 {
				return o, nil, cli.NotNative(word) // ip prints its manual
			}
			value, words = words[0], words[1:]
		}
		if err := o.set(word, option, value); err != nil {
			return o, nil, err
		}
	}
	return o, words, nil
}

func (o *options) set(word, option, value string) error {
	switch option {
	case "-family":
		return o.setFamily(value)
	case "-4":
		return o.setFamily("inet")
	case "-6":
		return o.setFamily("inet6")
	case "-0":
		return o.setFamily("link")
	case "-human-readable":
		o.humanReadable = true
	case "-iec":
		o.binaryUnits = true
	case "-stats", "-statistics":
		o.stats++
	case "-details":
		o.details++
	case "-oneline":
		o.oneline = true
	case "-force":
		o.force = true
	case "-batch":
		o.batch = core.Some(value)
	case "-brief":
		o.brief = true
	case "-json":
		o.json = true
	case "-pretty":
		o.pretty = true
	case "-netns":
		o.earlierNamespace = o.namespace.Valid
		o.namespace = core.Some(value)
	case "-color=", "-color=always":
		o.color = colorAlways
	case "-color=auto":
		o.color = colorOnTerminal
	case "-color=never":
		o.color = colorNever
	default:
		if option == "" || strings.HasPrefix(option, "-color=") {
			return cli.Exitf(statusUsage, "Option \"%s\" is unknown, try \"ip -help\".\n", word)
		}
		return cli.NotNative(word)
	}
	return nil
}

// words are the options for a run of the system's ip that prints into a pipe.
func (o *options) words(colored bool) []string {
	words := slices.Concat(slices.Repeat([]string{"-stats"}, o.stats), slices.Repeat([]string{"-details"}, o.details))
	for _, option := range [...]struct {
		word  string
		given bool
	}{
		{"-4", o.family == core.IPv4}, {"-6", o.family == core.IPv6}, {"-0", o.linkFamily},
		{"-oneline", o.oneline}, {"-brief", o.brief}, {"-json", o.json}, {"-pretty", o.pretty},
		{"-human-readable", o.humanReadable}, {"-iec", o.binaryUnits}, {"-color=always", colored},
	} {
		if option.given {
			words = append(words, option.word)
		}
	}
	if name, ok := o.namespace.Get(); ok {
		words = append(words, "-netns", name)
	}
	return words
}

func (o *options) setFamily(name string) error {
	o.family, o.linkFamily = core.AnyFamily, false
	switch name {
	case "inet":
		o.family = core.IPv4
	case "inet6":
		o.family = core.IPv6
	case "link":
		o.linkFamily = true
	case "mpls", "bridge", "help":
		return cli.NotNative(name)
	default:
		return wrongArgument(name, "invalid protocol family")
	}
	return nil
}
