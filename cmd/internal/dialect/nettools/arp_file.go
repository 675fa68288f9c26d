package nettools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"net/netip"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

// etherLine is an entry of a file, and what became of it.
type etherLine struct {
	arpEntry
	number int
	err    error
}

// load sets the entries of a file, but none if any line is malformed.
func (c *arpCommand) load(ctx context.Context, path string) error {
	lines, err := c.env.Lines(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Op == "open" {
		return cli.Exitf(arpFailed, "arp: cannot open etherfile %s !\n", path)
	} else if _, notNative := errors.AsType[*cli.NotNativeError](err); notNative {
		return err
	} else if err != nil {
		return cli.Exitf(arpFailed, "arp: %v\n", err)
	}
	links, err := newLinkFinder(c.env)
	if err != nil {
		return err
	}
	entries, err := c.parseLines(ctx, links, path, lines)
	if err != nil {
		return err
	}
	c.setAll(ctx, links, entries)
	// As in net-tools, an entry that the kernel refuses leaves the status at 0.
	traced := 0
	for number, line := range lines {
		if c.verbose {
			for ; traced < number-1; traced++ {
				c.trace(">> \n") // a blank line after another
			}
			traced = number
			c.trace(">> %s\n", line)
		}
		if len(entries) == 0 || entries[0].number != number {
			continue
		}
		c.traceSet(&entries[0].arpEntry)
		if err := entries[0].err; err != nil {
			c.env.Warnf("SIOCSARP: %s\narp: cannot set entry on line %d of etherfile %s !\n", cli.Strerror(err), number, path)
		}
		entries = entries[1:]
	}
	return nil
}

func (c *arpCommand) parseLines(ctx context.Context, links *linkFinder, path string, lines iter.Seq2[int, string]) ([]etherLine, error) {
	var entries []etherLine
	for number, line := range lines {
		words := fieldsBeforeComment(line)
		if len(words) == 0 {
			continue
		}
		entry, err := c.parseLine(ctx, links, words)
		if exit, malformed := errors.AsType[*cli.ExitError](err); malformed {
			return nil, cli.Exitf(arpFailed, "%sarp: format error on line %d of etherfile %s !\narp: nothing was changed\n", exit.Message, number, path)
		} else if err != nil {
			return nil, fmt.Errorf("%s:%d: %w; nothing was changed", path, number, err)
		}
		entries = append(entries, etherLine{arpEntry: entry, number: number})
	}
	return entries, nil
}

func (c *arpCommand) parseLine(ctx context.Context, links *linkFinder, words []string) (arpEntry, error) {
	for i, word := range words {
		if last := len(word) - 1; last > 0 && word[0] == word[last] && (word[0] == '"' || word[0] == '\'') {
			words[i] = word[1:last]
		}
	}
	if len(words) < 2 {
		return arpEntry{}, cli.Exitf(arpFailed, "arp: need host name and hardware address\n")
	}
	// /etc/ethers has the hardware address first.
	if strings.Contains(words[0], ":") || !strings.Contains(words[1], ":") && isEthernetAddr(words[0]) && !isEthernetAddr(words[1]) {
		words[0], words[1] = words[1], words[0]
	}
	if _, err := netip.ParseAddr(words[0]); err != nil {
		if addr, numeric := parseNumericHost(words[0]); numeric {
			return arpEntry{}, cli.Exitf(arpFailed, "arp: %s would mean %v: write four decimal numbers with no leading zeros\n", words[0], addr)
		}
	}
	return c.parseEntry(ctx, links, words)
}

func isEthernetAddr(text string) bool {
	_, err := parseEthernetAddr(text, true)
	return err == nil
}

func (c *arpCommand) setAll(ctx context.Context, links *linkFinder, entries []etherLine) {
	const fewEntries = 64
	links.many = len(entries) > fewEntries
	changes := make([]core.Change, 0, len(entries))
	sent := make([]*etherLine, 0, len(entries))
	for i := range entries {
		entry := &entries[i]
		var change core.PutNeighbor
		change, entry.err = entry.put(ctx, links)
		if entry.err == nil {
			changes, sent = append(changes, change), append(sent, entry)
		}
	}
	for _, failure := range c.env.ApplyAll(ctx, changes...) {
		sent[failure.Position].err = failure.Err
	}
}
