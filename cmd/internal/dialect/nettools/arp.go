package nettools

import (
	"context"
	"strings"

	"github.com/pborman/getopt/v2"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// The statuses of arp.
const (
	arpMisused = 3
	arpFailed  = 255
)

var arpOptions = []option{
	{'a', "all", false}, {'d', "delete", false}, {'f', "file", false}, {'s', "set", false},
	{'e', "", false}, {'n', "numeric", false}, {'v', "verbose", false}, {'D', "use-device", false},
	{'i', "device", true}, {'H', "hw-type", true}, {'t', "", true}, {'A', "protocol", true}, {'p', "", true},
	{'N', "symbolic", false}, {'V', "version", false}, {'h', "help", false}, {'?', "", false},
}

// arpCommand is one run of arp.
type arpCommand struct {
	env *cli.Env

	action                  rune // the last of -a, -d, -f and -s
	all, table              bool
	numeric, verbose        bool
	hardwareAddrNamesDevice bool
	device                  string
	hardware                *hardware // nil unless chosen
}

// ARP lists and changes the ARP table.
func ARP(ctx context.Context, env *cli.Env, args []string) error {
	c := &arpCommand{env: env}
	operands, err := c.parse(args)
	switch {
	case err != nil:
		return err
	case c.action == 's':
		return c.set(ctx, operands)
	case c.action == 'd':
		return c.delete(ctx, operands)
	case len(operands) > 1:
		return cli.NotNative(operands[1])
	case c.action == 'f':
		return c.load(ctx, append(operands, "/etc/ethers")[0])
	}
	return c.show(ctx, operands)
}

func (c *arpCommand) parse(args []string) (operands []string, err error) {
	options, operands, bad := parseOptions(arpOptions, true, args)
	if bad != nil {
		return nil, badARPOption(bad)
	}
	for _, o := range options {
		switch o.short {
		case 'a', 'd', 'f', 's':
			c.action, c.all = o.short, c.all || o.short == 'a'
		case 'e':
			c.table = true
		case 'n':
			c.numeric = true
		case 'v':
			c.verbose = true
		case 'D':
			c.hardwareAddrNamesDevice = true
		case 'i':
			c.device = clip(o.value, maxLinkName)
		case 'H', 't':
			if c.hardware = hardwareNamed(o.value); c.hardware == nil {
				return nil, invalid(o.value, arpFailed, "arp: %s: unknown hardware type.\n", o.value)
			}
		case 'A', 'p':
			if o.value == "inet6" {
				return nil, cli.Exitf(arpFailed, "arp: inet6: kernel only supports 'inet'.\n")
			} else if o.value != "inet" {
				return nil, cli.NotNative(o.value)
			}
		default:
			return nil, cli.NotNative(o.word)
		}
	}
	if c.hardware != nil && !c.hardware.hasARP {
		return nil, cli.Exitf(arpFailed, "arp: %s: hardware type without ARP support.\n", c.hardware.name)
	}
	c.table = c.table || c.action == 0
	return operands, nil
}

func badARPOption(bad *optionError) error {
	isLong, letter := strings.HasPrefix(bad.word, "--"), strings.TrimPrefix(bad.cause.Name, "-")
	switch missing := bad.cause.ErrorCode == getopt.MissingParameter; {
	case missing && isLong:
		return invalid(bad.word, arpMisused, "arp: option '%s' requires an argument\n", bad.word)
	case missing:
		return invalid(bad.word, arpMisused, "arp: option requires an argument -- '%s'\n", letter)
	case isLong:
		return invalid(bad.word, arpMisused, "arp: unrecognized option '%s'\n", bad.word)
	}
	return invalid(bad.word, arpMisused, "arp: invalid option -- '%s'\n", letter)
}

// trace reports a step of a write, for -v.
func (c *arpCommand) trace(format string, args ...any) {
	if c.verbose {
		c.env.Warnf(format, args...)
	}
}
