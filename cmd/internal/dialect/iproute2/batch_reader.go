package iproute2

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// batchLine is a command of a batch file, with the number of its last line.
type batchLine struct {
	plan
	number int
}

// readBatch parses a whole file, and fails at the first line that is wrong.
func (s *session) readBatch(file string) ([]batchLine, error) {
	lines, err := s.env.ReadLines(file)
	if _, unopened := errors.AsType[*fs.PathError](err); unopened {
		return nil, cli.Exitf(statusFailed, "Cannot open file \"%s\" for reading: %s\n", file, cli.Strerror(err))
	} else if err != nil {
		return nil, err
	}
	commands := make([]batchLine, 0, len(lines))
	cursor := &args{}
	var words []string
	for number := 0; number < len(lines); {
		text, used, err := joinContinued(lines[number:])
		number += used
		if err == nil {
			words, err = splitWords(words[:0], text)
		}
		var p plan
		if err == nil {
			if len(words) == 0 {
				continue
			}
			p, err = s.parseLine(cursor, words)
		}
		if err != nil {
			if _, malformed := errors.AsType[*cli.ExitError](err); malformed && strings.Contains(text, "\u00a0") {
				err = errors.New("a no-break space (U+00A0) does not separate words: replace it with a space")
			}
			return nil, badLine(file, number, err)
		}
		commands = append(commands, batchLine{p, number})
	}
	return commands, nil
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

// joinContinued returns the first command without comments, and how many lines
// it takes. As in ip, # starts a comment even between quotes.
func joinContinued(lines []string) (text string, used int, err error) {
	var joined []byte
	for i, line := range lines {
		line, _, commented := strings.Cut(line, "#")
		start, continued := strings.CutSuffix(strings.TrimRight(line, " \t"), `\`)
		if commented || !continued {
			if i > 0 {
				line = string(append(joined, line...))
			}
			return line, i + 1, nil
		}
		if joined = append(joined, start...); len(joined) > cli.MaxLineSize {
			return "", i + 1, fmt.Errorf("continued line is longer than %d KiB", cli.MaxLineSize>>10)
		}
	}
	return "", len(lines), failf(statusFailed, "Missing continuation line\n")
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
