package apply

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/snapshotfile"
)

const (
	maxSize = 1 << 30 // as of a snapshot
	maxRows = 2_000_000
)

// File is what a host should be: a whole snapshot, or some rows.
type File struct {
	name string
	rows *core.Snapshot
	// whole is set for a snapshot, in which an absent field is empty.
	whole bool
	has   core.Objects
	// sources has an entry for each row of a file that is not whole.
	sources  map[core.Objects][]source
	warnings []string
}

// source is where and how a row is written.
type source struct {
	line           int
	given, details given
}

// invalid is a mistake in a file. It matches fs.ErrInvalid.
type invalid struct{ text string }

func (e invalid) Error() string { return e.text }

func (invalid) Is(target error) bool { return target == fs.ErrInvalid }

func (f *File) errorf(format string, args ...any) error {
	if f.name == "" {
		return invalid{fmt.Sprintf(format, args...)}
	}
	return invalid{f.name + ": " + fmt.Sprintf(format, args...)}
}

// blame gives a mistake the place of its row.
func (f *File) blame(k kind.Any, position int, err *fieldError) error {
	_, plural := k.Names()
	err = err.inside(fmt.Sprintf("%s[%d]", plural, position))
	if f.whole {
		return f.errorf("%v", err)
	}
	return f.errorf("line %d: %v", f.source(k, position).line, err)
}

func (f *File) source(k kind.Any, position int) source {
	if f.whole {
		return source{}
	}
	return f.sources[k.Object()][position]
}

// Whole returns a snapshot as a file. It does not change the snapshot.
func Whole(s *core.Snapshot) *File {
	f := &File{rows: s, whole: true}
	for _, k := range kind.All {
		if s.Contents.Has(k.Object()) {
			f.has |= k.Object()
		}
	}
	return f
}

// IsWhole reports whether the file is a snapshot.
func (f *File) IsWhole() bool { return f.whole }

// Read reads a snapshot or some rows. Its errors start with the name, if there is one.
func Read(name string, in io.Reader) (*File, error) {
	f := &File{name: name, rows: new(core.Snapshot), sources: map[core.Objects][]source{}}
	data, err := f.readText(in)
	if err != nil {
		return nil, err
	}
	start := bytes.IndexByte(data, '{')
	top := value{bytes.TrimSpace(data), start}
	for member := range top.members() {
		if strings.EqualFold(member.string(), "format") {
			return readSnapshot(name, top)
		}
	}
	return f, f.decode(data, top)
}

// readText returns a JSON object whose syntax is sound.
func (f *File) readText(in io.Reader) ([]byte, error) {
	tooLarge := f.errorf("larger than the limit of %d MiB", maxSize>>20)
	var size int64
	if file, ok := in.(fs.File); ok {
		info, err := file.Stat()
		if err == nil {
			size = info.Size()
		}
	}
	if size > maxSize {
		return nil, tooLarge
	}
	text := bufio.NewReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	opening, _ := text.Peek(text.Size()) // an error comes again below
	opening = bytes.TrimSpace(opening)
	if len(opening) > 0 && opening[0] != '{' {
		return nil, f.errorf(`want a JSON object, such as {"links": […]}, not %.20q`, opening)
	}
	var data bytes.Buffer
	data.Grow(int(size) + bytes.MinRead)
	if _, err := data.ReadFrom(io.LimitReader(text, maxSize+1)); err != nil {
		return nil, err
	}
	switch all := data.Bytes(); {
	case len(all) > maxSize:
		return nil, tooLarge
	case len(bytes.TrimSpace(all)) == 0:
		return nil, f.errorf("the file is empty")
	case !json.Valid(all):
		err := json.Unmarshal(all, new(struct{}))
		syntax, _ := errors.AsType[*json.SyntaxError](err)
		line := lineAt(all, int(syntax.Offset)-1)
		if json.Valid(all[:syntax.Offset-1]) {
			return nil, f.errorf(`line %d: text after the end; all rows go into one object, such as {"links": […]}`, line)
		}
		return nil, f.errorf("line %d: %v", line, err)
	case !utf8.Valid(all):
		return nil, f.errorf("the file is not UTF-8")
	case bytes.TrimSpace(all)[0] != '{':
		return nil, f.errorf("want a JSON object")
	}
	return data.Bytes(), nil
}

func lineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte{'\n'}) }

func readSnapshot(name string, top value) (*File, error) {
	s, err := snapshotfile.Read(name, bytes.NewReader(top.text))
	if err != nil {
		return nil, invalid{strings.TrimPrefix(err.Error(), ": ")}
	}
	f := Whole(s)
	f.name = name
	const mostWarnings = 20
	findUnknown(top, reflect.TypeFor[core.Snapshot](), "", func(path string) {
		if path == "format" || path == "version" || len(f.warnings) == mostWarnings {
			return
		}
		if warning := fmt.Sprintf("unknown field %.80q is not applied", path); !slices.Contains(f.warnings, warning) {
			f.warnings = append(f.warnings, warning)
		}
	})
	return f, nil
}

func (f *File) decode(data []byte, top value) error {
	line, counted, rows := 1, 0, 0
	for member, list := range top.members() {
		name := member.string()
		at := slices.IndexFunc(kind.All[:], func(k kind.Any) bool {
			_, plural := k.Names()
			return strings.EqualFold(name, plural)
		})
		refuse := func(format string, args ...any) error {
			return f.errorf("line %d: %s", lineAt(data, list.offset), fmt.Sprintf(format, args...))
		}
		_, isHeader := layoutOf(reflect.TypeFor[core.Snapshot]()).positions[name]
		switch {
		case at < 0 && (isHeader || name == "version"):
			return refuse(`%q belongs to a snapshot's header, and the file has no "format"`, name)
		case at < 0:
			return refuse("%v", unknownField(name, layoutOf(reflect.TypeFor[core.Snapshot]())))
		case f.has&kind.All[at].Object() != 0:
			return refuse("%s: it is given twice", name)
		case list.text[0] != '[':
			return refuse("%s: want an array, not %.40s", name, list.text)
		}
		k, count := kind.All[at], 0
		for range list.elements() {
			count++
		}
		rows += count
		if rows > maxRows {
			return refuse("more than the limit of %d million rows", maxRows/1_000_000)
		}
		f.has |= k.Object()
		into := k.List(f.rows)
		var sources []source
		for element := range list.elements() {
			line, counted = line+bytes.Count(data[counted:element.offset], []byte{'\n'}), element.offset
			position := into.Len()
			if position == into.Cap() {
				more := min(max(4*position, 8192), count-position) // not all at once: a tiny row may prove to be a mistake
				into.Grow(more)
				sources = slices.Grow(sources, more)
			}
			into.SetLen(position + 1)
			d := decoder{details: given{of: layoutOf(reflect.TypeFor[core.LinkDetails]())}}
			stated, err := d.decodeObject(element, into.Index(position))
			if err == nil && stated.bits == 0 {
				err = &fieldError{offset: element.offset, err: errors.New("the row is empty")}
			}
			if err != nil {
				return f.errorf("line %d: %v", lineAt(data, err.offset), err.inside(fmt.Sprintf("%s[%d]", strings.ToLower(name), position)))
			}
			sources = append(sources, source{line, stated, d.details})
		}
		f.sources[k.Object()] = sources
	}
	return nil
}
