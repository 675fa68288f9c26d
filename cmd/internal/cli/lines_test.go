package cli

import (
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func readLines(in io.Reader) ([]string, error) {
	return NewEnv(in, io.Discard, io.Discard).ReadLines("-")
}

func TestReadLinesAsPeopleSaveThem(t *testing.T) {
	want := []string{"a\xff b", "", "c"}
	for _, text := range []string{"a\xff b\n\nc\n", "\ufeffa\xff b\r\n\r\nc"} {
		if got, err := readLines(strings.NewReader(text)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: %q, %v", text, got, err)
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestReadLinesRefusesByLine(t *testing.T) {
	longest := strings.Repeat("x", MaxLineSize)
	if _, err := readLines(strings.NewReader("a\n" + longest + "\r\n")); err != nil {
		t.Errorf("a line at the limit: %v", err)
	}
	for _, c := range []struct {
		in   io.Reader
		want string
	}{
		{strings.NewReader("a\n" + longest + "x\nb\n"), "-:2: line is longer than 64 KiB"},
		{strings.NewReader("a\n" + longest + "x"), "-:2: line is longer than 64 KiB"},
		{endless('x'), "-:1: line is longer than 64 KiB"},
		{strings.NewReader("a\nb\x00\n"), "-:2: NUL"},
		{strings.NewReader("a\rb\r"), "-:1: NUL or carriage return"},
	} {
		if _, err := readLines(c.in); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestBlankLinesTakeNoMemory(t *testing.T) {
	allocated := func(blanks int) uint64 {
		env := NewEnv(strings.NewReader("first\n"+strings.Repeat("\n \t\r\n", blanks/2)+"last\n"), io.Discard, io.Discard)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		lines, err := env.Lines("-")
		runtime.ReadMemStats(&after)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := maps.Collect(lines), map[int]string{1: "first", 2: "", blanks + 2: "last"}; !maps.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		return after.TotalAlloc - before.TotalAlloc
	}
	if few, many := allocated(100), allocated(1_000_000); many > 2*few {
		t.Errorf("got %d bytes for a million blank lines, want about the %d of a hundred", many, few)
	}
}
