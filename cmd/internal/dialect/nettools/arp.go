package nettools

import (
	"context"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/nettools/printer"
	"github.com/ifkit/ifkit/cmd/internal/getopt"
)

// The statuses of arp.
const (
	arpMisused = 3
	arpFailed  = 255
)

var arpSyntax = getopt.Syntax{GNU: true, Abbreviated: true, Letters: "adfsenvDi:H:t:A:p:NVh?", Longs: []getopt.Long{
	{Name: "all", Letter: 'a'}, {Name: "delete", Letter: 'd'}, {Name: "file", Letter: 'f'}, {Name: "set", Letter: 's'},
	{Name: "numeric", Letter: 'n'}, {Name: "verbose", Letter: 'v'}, {Name: "use-device", Letter: 'D'},
	{Name: "device", Letter: 'i', HasValue: true}, {Name: "hw-type", Letter: 'H', HasValue: true}, {Name: "protocol", Letter: 'A', HasValue: true},
	{Name: "symbolic", Letter: 'N'}, {Name: "version", Letter: 'V'}, {Name: "help", Letter: 'h'},
}}

// arpCommand is one run of arp.
type arpCommand struct {
	env *cli.Env

	action                  byte // the last of -a, -d, -f and -s
	all, table              bool
	numeric, verbose        bool
	hardwareAddrNamesDevice bool
	device                  string
	hardware                *printer.Hardware // nil unless chosen
}

// ARP lists and changes the ARP table.
func ARP(ctx context.Context, env *cli.Env, args []string) error {
	c := &arpCommand{env: env}
	return env.LeaveFailure(c.run(ctx, args))
}

func (c *arpCommand) run(ctx context.Context, args []string) error {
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
	options, operands, bad := arpSyntax.Parse(args)
	if bad != nil {
		return nil, invalid(arpMisused, "arp: %s\n", bad.Complaint)
	}
	for _, o := range options {
		switch o.Letter {
		case 'a', 'd', 'f', 's':
			c.action, c.all = o.Letter, c.all || o.Letter == 'a'
		case 'e':
			c.table = true
		case 'n':
			c.numeric = true
		case 'v':
			c.verbose = true
		case 'D':
			c.hardwareAddrNamesDevice = true
		case 'i':
			c.device = printer.ClipLinkName(o.Value)
		case 'H', 't':
			c.hardware = printer.HardwareNamed(o.Value)
			if c.hardware == nil {
				return nil, invalid(arpFailed, "arp: %s: unknown hardware type.\n", o.Value)
			}
		case 'A', 'p':
			if o.Value == "inet6" {
				return nil, cli.Exitf(arpFailed, "arp: inet6: kernel only supports 'inet'.\n")
			} else if o.Value != "inet" {
				return nil, cli.NotNative(o.Value)
			}
		default:
			return nil, cli.NotNative(o.Word)
		}
	}
	if c.hardware != nil && !c.hardware.HasARP {
		return nil, cli.Exitf(arpFailed, "arp: %s: hardware type without ARP support.\n", c.hardware.Name)
	}
	c.table = c.table || c.action == 0
	return operands, nil
}

// trace reports a step of a write, for -v.
func (c *arpCommand) trace(format string, args ...any) {
	if c.verbose {
		c.env.Warnf(format, args...)
	}
}
