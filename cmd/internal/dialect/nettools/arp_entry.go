package nettools

import (
	"context"
	"errors"
	"io/fs"
	"net/netip"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/nettools/printer"
	"github.com/ifkit/ifkit/core"
)

// arpEntry is what the operands of -s or -d, or a line of a file, describe.
type arpEntry struct {
	addr         netip.Addr
	hardwareAddr core.HardwareAddr
	linkType     core.LinkType
	copiedFrom   string // the link whose hardware address it is, with -D
	device       string

	temporary bool
	// An entry can be both, for -d: published or else private.
	published, private bool
	// partialMask and unpublishable are modifiers that the kernel may refuse.
	partialMask, unpublishable bool
}

// parseModifiers reads the words after the addresses.
func (c *arpCommand) parseModifiers(ctx context.Context, e *arpEntry, words []string) error {
	for ; len(words) > 0; words = words[1:] {
		word := words[0]
		if c.action == 'f' {
			word = strings.ToLower(word)
		}
		if (word == "dev" || word == "netmask") && len(words) < 2 {
			return invalid(arpMisused, "arp: %s needs a value\n", word)
		}
		switch word {
		case "temp":
			e.temporary = true
		case "pub":
			e.published = true
		case "priv":
			e.private, e.published = true, e.published && c.action == 'd'
		case "dontpub":
			e.unpublishable = true
		case "trail", "auto": // The kernel ignores both.
		case "dev":
			words = words[1:]
			c.device = printer.ClipLinkName(words[0]) // for a file's later lines too, as in net-tools
		case "netmask":
			words = words[1:]
			mask, err := parseHost(ctx, c.env, words[0])
			if err != nil {
				return err
			}
			if mask.IsUnspecified() {
				return cli.NotNative("netmask " + words[0]) // It sets the proxy_arp sysctl.
			}
			e.partialMask = e.partialMask || mask != netip.AddrFrom4([4]byte{255, 255, 255, 255})
		default:
			return invalid(arpMisused, "arp: unknown keyword %q\n", words[0])
		}
	}
	e.device = c.device
	return nil
}

func (c *arpCommand) parseHostOperand(ctx context.Context, words []string) (netip.Addr, error) {
	if len(words) == 0 {
		return netip.Addr{}, cli.Exitf(arpFailed, "arp: need host name\n")
	}
	return parseHost(ctx, c.env, words[0])
}

// parseEntry reads HOST HWADDR and modifiers.
func (c *arpCommand) parseEntry(ctx context.Context, links *linkFinder, words []string) (e arpEntry, err error) {
	e.addr, err = c.parseHostOperand(ctx, words)
	if err != nil {
		return e, err
	}
	switch {
	case len(words) < 2:
		err = cli.Exitf(arpFailed, "arp: need hardware address\n")
	case c.hardwareAddrNamesDevice:
		err = c.copyHardwareAddr(ctx, links, &e, words[1])
	case c.hardware != nil && c.hardware.LinkType != core.LinkTypeEthernet:
		err = cli.NotNative(c.hardware.Name)
	default:
		e.linkType = core.LinkTypeEthernet
		e.hardwareAddr, err = parseEthernetAddr(words[1], c.action == 'f')
	}
	if err == nil {
		err = c.parseModifiers(ctx, &e, words[2:])
	}
	return e, err
}

func (c *arpCommand) copyHardwareAddr(ctx context.Context, links *linkFinder, e *arpEntry, name string) error {
	const mostBytes = 14 // that net-tools can pass to the kernel
	link, err := links.withHardwareAddr(ctx, linkOfLabel(printer.ClipLinkName(name)))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return cli.Exitf(arpFailed, "arp: cant get HW-Address for `%s': No such device.\n", name)
	case err != nil:
		return err
	case c.hardware != nil && c.hardware.LinkType != link.Type:
		return cli.Exitf(arpFailed, "arp: protocol type mismatch.\n")
	case len(link.HardwareAddr) > mostBytes:
		return cli.NotNative(name)
	}
	e.hardwareAddr, e.linkType, e.copiedFrom = link.HardwareAddr, link.Type, name
	return nil
}

// parseEthernetAddr takes dashes and dots only in a file, since net-tools does not.
func parseEthernetAddr(text string, inFile bool) (core.HardwareAddr, error) {
	const size = 6
	addr, err := core.ParseHardwareAddr(text)
	if err == nil && len(addr) == size && (inFile || !strings.ContainsAny(text, "-.")) {
		return addr, nil
	}
	afterDigits := strings.TrimLeft(text, "0123456789abcdefABCDEF:")
	// net-tools makes up what a short address lacks, and ignores what follows a whole one.
	digits := text[:len(text)-len(afterDigits)]
	if !inFile && (afterDigits == "" || len(digits)-strings.Count(digits, ":") >= 2*size) {
		return "", cli.NotNative(text)
	}
	return "", cli.Exitf(arpFailed, "arp: invalid hardware address\n")
}
