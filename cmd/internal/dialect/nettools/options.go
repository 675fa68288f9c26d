package nettools

import (
	"errors"
	"slices"
	"strings"

	"github.com/pborman/getopt/v2"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// option is one spelling or two of a command-line option.
type option struct {
	short    rune
	long     string
	hasValue bool
}

// given is an option as the user gave it.
type given struct {
	option
	word  string
	value string
}

// recorder is a getopt.Value that keeps the order of options, which matters.
type recorder struct {
	option
	set *getopt.Set
	all *[]given
}

func (r recorder) String() string { return "" }

func (r recorder) Set(value string, _ getopt.Option) error {
	word := r.set.Arg(0)
	// The library takes --x for -x, and --flag=value. C's getopt takes neither.
	if name, _, valued := strings.Cut(word, "="); strings.HasPrefix(word, "--") && (name[2:] != r.long || valued && !r.hasValue) {
		return errors.ErrUnsupported
	}
	*r.all = append(*r.all, given{r.option, word, value})
	return nil
}

// optionError is a word that is not among a tool's options, or is misused.
type optionError struct {
	word  string
	cause *getopt.Error
}

// parseOptions reads options before and after operands, as GNU's getopt does.
// Only a complete list of options can tell what an abbreviation stands for.
func parseOptions(options []option, complete bool, args []string) (all []given, operands []string, _ *optionError) {
	set := getopt.New()
	for _, o := range options {
		if flag := set.FlagLong(recorder{o, set, &all}, o.long, o.short); !o.hasValue {
			flag.SetFlag()
		}
	}
	// The library skips a first word, so each round starts on the last one done.
	for args = slices.Concat([]string{"tool"}, args); len(args) > 1; {
		err := set.Getopt(args, nil)
		rest := set.Args()
		if cause, failed := errors.AsType[*getopt.Error](err); failed {
			whole := unabbreviate(options, rest[0])
			if !complete || whole == rest[0] {
				return nil, nil, &optionError{rest[0], cause}
			}
			args = args[len(args)-len(rest)-1:]
			args[1] = whole
			continue
		}
		if len(rest) == 0 || set.State() == getopt.DashDash {
			return all, append(operands, rest...), nil
		}
		operands, args = append(operands, rest[0]), rest
	}
	return all, operands, nil
}

// unabbreviate spells out the one long option that begins as word does.
func unabbreviate(options []option, word string) string {
	name, _, _ := strings.Cut(word, "=")
	prefix, isLong := strings.CutPrefix(name, "--")
	var matches []string
	for _, o := range options {
		if o.long != "" && strings.HasPrefix(o.long, prefix) {
			matches = append(matches, o.long)
		}
	}
	if !isLong || len(matches) != 1 {
		return word
	}
	return "--" + matches[0] + word[len(name):]
}

// invalid hands the command over if it may be, since the system's tool could be
// newer. Otherwise it ends the command as net-tools does.
func invalid(word string, status int, format string, args ...any) error {
	return errors.Join(cli.NotNative(word), cli.Exitf(status, format, args...))
}
