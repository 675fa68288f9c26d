//go:build linux || freebsd

package main

import (
	"bytes"
	"io"
	"regexp"
	"strings"
)

const (
	consoleBytesKept  = 16 << 10
	consoleLinesShown = 40
)

// A reply answers a prompt on the console, once: with keys, or by giving up.
type reply struct {
	prompt *regexp.Regexp
	keys   string
	fail   error
}

// A console takes the guest's console output, keeps the end of it for error
// messages, and answers prompts.
type console struct {
	keyboard io.Writer
	dialogue []reply
	abort    func(error)

	recent, unanswered []byte
}

// Write answers the first reply whose prompt has appeared. The replies before
// that one are dropped, so a guest may skip steps but never repeats one.
func (c *console) Write(p []byte) (int, error) {
	c.recent = keepEnd(append(c.recent, p...))
	c.unanswered = keepEnd(append(c.unanswered, p...))
	for i, r := range c.dialogue {
		if !r.prompt.Match(c.unanswered) {
			continue
		}
		c.dialogue, c.unanswered = c.dialogue[i+1:], nil
		if r.fail != nil {
			c.abort(r.fail)
		} else if _, err := io.WriteString(c.keyboard, r.keys); err != nil {
			c.abort(err)
		}
		break
	}
	return len(p), nil
}

func keepEnd(b []byte) []byte { return b[max(0, len(b)-consoleBytesKept):] }

// lastLines drops control characters, with which firmware resets a terminal.
func (c *console) lastLines() string {
	text := bytes.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, c.recent)
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(0, len(lines)-consoleLinesShown):], "\n")
}
