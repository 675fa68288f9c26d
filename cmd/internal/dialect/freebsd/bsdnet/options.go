// Package bsdnet is FreeBSD's wording of ifconfig, netstat and route.
package bsdnet

import (
	"errors"
	"strings"

	"github.com/pborman/getopt/v2"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// The statuses of sysexits(3) that the tools use.
const (
	statusUsage  = 64
	statusNoHost = 68
)

type option struct {
	letter byte
	value  string
}

// parseOptions reads the leading options as getopt(3) does. One that is not
// listed is left to the system's tool, which may be newer than ifkit.
func parseOptions(args []string, switches, withValue string) (options []option, rest []string, err error) {
	for _, arg := range args {
		// The library would take --a for -a.
		if arg == "-" || len(arg) > 2 && strings.HasPrefix(arg, "--") {
			return nil, nil, cli.NotNative(arg)
		}
	}
	set := getopt.New()
	for _, letter := range switches {
		set.Bool(letter)
	}
	for _, letter := range withValue {
		set.String(letter, "")
	}
	err = set.Getopt(append([]string{""}, args...), func(o getopt.Option) bool {
		options = append(options, option{o.ShortName()[0], o.String()})
		return true
	})
	if refused, ok := errors.AsType[*getopt.Error](err); ok {
		return nil, nil, cli.NotNative(refused.Name)
	}
	return options, set.Args(), err
}
