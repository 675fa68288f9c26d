package nettools

import (
	"context"
	"errors"
	"io/fs"
	"net/netip"
	"syscall"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/nettools/printer"
	"github.com/ifkit/ifkit/core"
)

// The messages name the ioctls that net-tools uses, since scripts look for them.

func (c *arpCommand) set(ctx context.Context, operands []string) error {
	links, err := newLinkFinder(c.env)
	if err != nil {
		return err
	}
	entry, err := c.parseEntry(ctx, links, operands)
	if err != nil {
		return err
	}
	c.traceSet(&entry)
	change, err := entry.put(ctx, links)
	if err == nil {
		err = c.env.Apply(ctx, change)
	}
	if err != nil {
		return cli.Exitf(arpFailed, "SIOCSARP: %s\n", cli.Strerror(err))
	}
	return nil
}

func (c *arpCommand) traceSet(e *arpEntry) {
	if c.verbose && e.copiedFrom != "" {
		typeName, addr := printer.DescribeHardware(e.linkType, e.hardwareAddr)
		c.trace("arp: device `%s' has HW address %s `%s'.\n", e.copiedFrom, typeName, addr)
	}
	c.trace("arp: SIOCSARP()\n")
}

// put returns the change that sets the entry, or the error that the ioctl gives.
func (e *arpEntry) put(ctx context.Context, links *linkFinder) (change core.PutNeighbor, err error) {
	if e.partialMask || e.unpublishable && !e.published {
		return change, syscall.EINVAL
	}
	n := core.Neighbor{Addr: e.addr}
	if e.published && e.device == "" {
		n.LinkIndex, err = links.owner(ctx, e)
	} else {
		var link core.LinkRef
		link, err = links.linkFor(ctx, e)
		if err == nil && link.Type != e.linkType {
			err = syscall.EINVAL
		}
		n.LinkIndex = link.Index
	}
	switch {
	case e.published:
		n.Flags = core.NeighborProxy
	case e.temporary:
		n.State, n.HardwareAddr = core.NeighborStale, e.hardwareAddr
	default:
		n.State, n.HardwareAddr = core.NeighborPermanent, e.hardwareAddr
	}
	return core.PutNeighbor{Mode: core.Replace, Neighbor: n}, err
}

func (c *arpCommand) delete(ctx context.Context, operands []string) error {
	links, err := newLinkFinder(c.env)
	if err != nil {
		return err
	}
	var e arpEntry
	e.addr, err = c.parseHostOperand(ctx, operands)
	if err != nil {
		return err
	}
	if err := c.parseModifiers(ctx, &e, operands[1:]); err != nil {
		return err
	}
	for i := 1; i < len(operands); i++ {
		c.trace("args=%s\n", operands[i])
		if operands[i] == "dev" || operands[i] == "netmask" {
			i++
		}
	}
	for _, attempt := range []struct {
		name   string
		wanted bool
		remove func(context.Context, *linkFinder, *arpEntry) error
	}{
		{"dontpub", e.private || !e.published, c.deletePrivate},
		{"pub", e.published || !e.private, c.deletePublished},
	} {
		if !attempt.wanted {
			continue
		}
		c.trace("arp: SIOCDARP(%s)\n", attempt.name)
		if err := attempt.remove(ctx, links, &e); err == nil {
			return nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return cli.Exitf(arpFailed, "SIOCDARP(%s): %s\n", attempt.name, cli.Strerror(err))
		}
	}
	c.env.Out.Str("No ARP entry for ")
	c.env.Out.Name(operands[0])
	c.env.Out.Byte('\n')
	return cli.Exit(arpFailed)
}

func (c *arpCommand) deletePrivate(ctx context.Context, links *linkFinder, e *arpEntry) error {
	if e.partialMask || e.unpublishable {
		return syscall.EINVAL
	}
	link, err := links.linkFor(ctx, e)
	if err != nil {
		return err
	}
	// The ioctl removes an entry that arp does not list, but says that there was none.
	hidden := false
	filter := core.NeighborFilter{Family: core.IPv4, LinkIndex: link.Index, Within: netip.PrefixFrom(e.addr, e.addr.BitLen()), Proxy: core.Some(false)}
	for n, err := range links.host.Neighbors(ctx, filter) {
		hidden = err == nil && !inARPTable(&n)
		break
	}
	err = c.env.Apply(ctx, core.DeleteNeighbor{Neighbor: core.Neighbor{Addr: e.addr, LinkIndex: link.Index}})
	if err == nil && hidden {
		return fs.ErrNotExist
	}
	return err
}

func (c *arpCommand) deletePublished(ctx context.Context, links *linkFinder, e *arpEntry) error {
	if e.partialMask {
		return syscall.EINVAL
	}
	n := core.Neighbor{Addr: e.addr, Flags: core.NeighborProxy}
	if e.device != "" {
		link, err := links.linkFor(ctx, e)
		if err != nil {
			return err
		}
		n.LinkIndex = link.Index
	}
	return c.env.Apply(ctx, core.DeleteNeighbor{Neighbor: n})
}
