package iproute2

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/internal/blocks"
)

// batchLine is a command of a batch file, with the number of its last line.
type batchLine struct {
	plan
	number int
	text   string
}

// mostWords is how many words of a line ip takes.
const mostWords = 511

// readBatch parses a whole file, and fails at the first line that is wrong.
func (s *session) readBatch(file string) (*blocks.Queue[batchLine], error) {
	lines, err := s.env.Lines(file)
	if _, unopened := errors.AsType[*fs.PathError](err); unopened {
		return nil, cli.Exitf(statusFailed, "Cannot open file \"%s\" for reading: %s\n", file, cli.Strerror(err))
	} else if err != nil {
		return nil, nothingChanged(err)
	}
	reader := batchReader{session: s}
	for number, line := range lines {
		if err := reader.add(number, line); err != nil {
			return nil, nothingChanged(badLine(file, number, err))
		}
	}
	if reader.continuedAt != 0 {
		return nil, nothingChanged(badLine(file, reader.continuedAt, failf(statusFailed, "Missing continuation line\n")))
	}
	return &reader.commands, nil
}

// nothingChanged adds what a user of ip does not expect: that the lines before
// the wrong one were not run.
func nothingChanged(err error) error {
	if exit, ok := errors.AsType[*cli.ExitError](err); ok {
		return cli.Exitf(exit.Status, "%sNothing was changed.\n", exit.Message)
	}
	return fmt.Errorf("%w; nothing was changed", err)
}

// batchReader turns lines into commands.
type batchReader struct {
	*session
	commands blocks.Queue[batchLine]
	// continued is the command so far, if line continuedAt ended in a backslash.
	continued   []byte
	continuedAt int

	// These are reused for each line.
	cursor args
	words  []string
}

// add reads one line. As in ip, # starts a comment even between quotes.
func (r *batchReader) add(number int, line string) (err error) {
	line, _, commented := strings.Cut(line, "#")
	if start, continues := strings.CutSuffix(strings.TrimRight(line, " \t"), `\`); continues && !commented {
		r.continued, r.continuedAt = append(r.continued, start...), number
		if len(r.continued) > cli.MaxLineSize {
			return fmt.Errorf("continued line is longer than %d KiB", cli.MaxLineSize>>10)
		}
		return nil
	}
	if r.continuedAt != 0 {
		line = string(append(r.continued, line...))
		r.continued, r.continuedAt = r.continued[:0], 0
	}
	r.words, err = splitWords(r.words[:0], line)
	if err != nil || len(r.words) == 0 {
		return err
	}
	p, err := r.parseLine(&r.cursor, r.words)
	if err != nil {
		if _, malformed := errors.AsType[*cli.ExitError](err); malformed && strings.Contains(line, "\u00a0") {
			return errors.New("a no-break space (U+00A0) does not separate words: replace it with a space")
		}
		return err
	}
	// In a batch, ip's listings depend on those before them. And one that came
	// after a write could no longer be handed over.
	if r.env.CanHandOver() && (p.run != nil && isListing(r.words) || len(r.words) > mostWords) {
		return cli.NotNative(r.words[0])
	}
	r.commands.Add(&batchLine{p, number, line})
	return nil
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
