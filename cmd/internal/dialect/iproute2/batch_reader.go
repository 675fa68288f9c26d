package iproute2

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// batchReader turns lines into commands.
type batchReader struct {
	*session
	// continued is the command so far, if line continuedAt ended in a backslash.
	continued   []byte
	continuedAt int

	// These are of the latest command.
	command command
	cursor  args
	words   []string
}

// add reads one line, and reports whether that completes a command. As in ip,
// # starts a comment even between quotes.
func (r *batchReader) add(number int, line string) (whole bool, err error) {
	line, _, commented := strings.Cut(line, "#")
	if start, continues := strings.CutSuffix(strings.TrimRight(line, " \t"), `\`); continues && !commented {
		r.continued, r.continuedAt = append(r.continued, start...), number
		if len(r.continued) > cli.MaxLineSize {
			return false, fmt.Errorf("continued line is longer than %d KiB", cli.MaxLineSize>>10)
		}
		return false, nil
	}
	if r.continuedAt != 0 {
		line = string(append(r.continued, line...))
		r.continued, r.continuedAt = r.continued[:0], 0
	}
	r.words, err = splitWords(r.words[:0], line)
	if err != nil || len(r.words) == 0 {
		return false, err
	}
	p, err := r.parseLine(&r.cursor, r.words)
	if err == nil {
		r.command = command{batchLine{number, line}, p}
		return true, nil
	}
	if _, malformed := errors.AsType[*cli.ExitError](err); malformed && strings.Contains(line, "\u00a0") {
		err = errors.New("a no-break space (U+00A0) does not separate words: replace it with a space")
	}
	return false, err
}

// isListing is for a command that is not a single change.
func isListing(words []string) bool {
	if len(words) < 2 {
		return true
	}
	verb := strings.ToLower(words[1])
	return slices.ContainsFunc([]string{"show", "list", "lst", "get"}, func(listing string) bool { return abbreviates(verb, listing) })
}

// parseLine lets keywords be in any case only if ip would reject the line, so
// that a link named UP stays a link.
func (s *session) parseLine(cursor *args, words []string) (plan, error) {
	*cursor = args{session: s, words: words}
	p, exactErr := parseCommand(cursor)
	if exactErr == nil {
		return p, nil
	}
	*cursor = args{session: s, words: words, anyCase: true}
	p, err := parseCommand(cursor)
	if _, notNative := errors.AsType[*cli.NotNativeError](exactErr); notNative && err != nil {
		return p, exactErr
	}
	return p, err
}

func badLine(file string, number int, err error) error {
	exit, ok := errors.AsType[*cli.ExitError](err)
	if !ok {
		return fmt.Errorf("%s:%d: %w", file, number, err)
	}
	return cli.Exitf(exit.Status, "%sCommand failed %s:%d\n", exit.Message, file, number)
}

// splitWords appends the words of a line. A quote counts only at a word's start.
func splitWords(words []string, line string) ([]string, error) {
	for at := 0; at < len(line); {
		switch c := line[at]; c {
		case ' ', '\t':
			at++
		case '"', '\'':
			length := strings.IndexByte(line[at+1:], c)
			if length < 0 {
				return nil, failf(statusFailed, "Unterminated quoted string\n")
			}
			words = append(words, line[at+1:at+1+length])
			at += length + 2
		default:
			start := at
			for at < len(line) && line[at] != ' ' && line[at] != '\t' {
				at++
			}
			words = append(words, line[start:at])
		}
	}
	return words, nil
}
