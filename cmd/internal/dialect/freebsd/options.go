// Package freebsd is FreeBSD's arp, ndp, ifconfig, netstat and route. It reads
// their command lines and asks the host; package printer words the answers.
package freebsd

import (
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/freebsd/printer"
	"github.com/ifkit/ifkit/cmd/internal/getopt"
)

// The statuses of sysexits(3) that the tools use.
const (
	statusUsage  = 64
	statusNoHost = 68
)

func newPrinter(env *cli.Env) *printer.Printer { return printer.New(env.Out, env.FreeBSD, env.Omit) }

// options reads the options of a tool that ifkit knows whole. The complaint is
// the C library's, which comes before the tool's usage.
func options(tool string, args []string, letters string) (given []getopt.Option, operands []string, complaint string) {
	given, operands, err := getopt.Syntax{Letters: letters}.Parse(args)
	if err != nil {
		complaint = tool + ": " + err.Complaint + "\n"
	}
	return given, operands, complaint
}

// someOptions leaves an option that is not listed to the system's tool.
func someOptions(args []string, letters string) (given []getopt.Option, operands []string, err error) {
	for _, arg := range args {
		if arg == "-" || len(arg) > 2 && strings.HasPrefix(arg, "--") {
			return nil, nil, cli.NotNative(arg)
		}
	}
	given, operands, wrong := getopt.Syntax{Letters: letters}.Parse(args)
	if wrong != nil {
		return nil, nil, cli.NotNative(wrong.Option)
	}
	return given, operands, nil
}

// takeLibxo sets the style from --libxo, which may stand anywhere,
// and returns the other arguments.
func takeLibxo(args []string, libxo *printer.Libxo) (rest []string, err error) {
	for i := 0; i < len(args); i++ {
		settings, found := strings.CutPrefix(args[i], "--libxo")
		switch {
		case !found:
			rest = append(rest, args[i])
			continue
		case settings == "" && i+1 < len(args):
			i++
			settings = args[i]
		case strings.HasPrefix(settings, "="):
			settings = settings[1:]
		case !strings.HasPrefix(settings, ":"):
			return nil, cli.NotNative(args[i])
		}
		if !libxo.Configure(settings) {
			return nil, cli.NotNative("--libxo " + settings)
		}
	}
	return rest, nil
}

// jailOption is how a usage line starts from 14 on.
func jailOption(p *printer.Printer) string {
	if p.Since(printer.Release14) {
		return "[-j jail] "
	}
	return ""
}
