package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/core"
)

// echoTool prints its arguments.
type echoTool struct{}

func (echoTool) Output(_ context.Context, args ...string) ([]byte, error) {
	return []byte(strings.Join(args, " ") + "\n"), nil
}

// linkEnv sends both streams to one place, which shows their order.
func linkEnv(stdin io.Reader) (*Env, *strings.Builder) {
	sent := new(strings.Builder)
	env := NewEnv(stdin, sent, sent)
	env.StandInFor(echoTool{})
	return env, sent
}

var manyRows = strings.Repeat("row\n", 100_000)

func TestWhichEndingsAreHandedOver(t *testing.T) {
	for _, c := range []struct {
		err  error
		want bool
	}{
		{nil, false}, {Exit(1), false}, {NotNative("word"), true}, {Syntax(Exit(1)), true}, {errors.New("ifkit's own"), true},
	} {
		env, _ := linkEnv(nil)
		env.Out.Str("not yet sent\n")
		if got := env.WantsHandOver(c.err); got != c.want {
			t.Errorf("%v: got %v, want %v", c.err, got, c.want)
		}
		env.Warnf("sent\n")
		if env.WantsHandOver(c.err) {
			t.Errorf("%v: handed over after output", c.err)
		}
		env, _ = linkEnv(nil)
		env.Commit()
		if env.WantsHandOver(c.err) {
			t.Errorf("%v: handed over after a change", c.err)
		}
		if NewEnv(nil, io.Discard, io.Discard).WantsHandOver(c.err) {
			t.Errorf("%v: handed over by ifkit's own name", c.err)
		}
	}
}

func TestAnOmissionInTheLastHeldRowHandsOver(t *testing.T) {
	env, sent := linkEnv(nil)
	env.Hold()
	_, _ = io.WriteString(env.Out, manyRows)
	env.Warnf("a warning\n")
	env.Omit("the last row")
	if _, err := io.WriteString(env.Out, manyRows); err == nil {
		t.Error("the listing was not told to stop")
	}
	if err := env.Apply(t.Context(), core.DeleteLink{Index: 1 << 30}); !errors.Is(err, errAbandoned) {
		t.Errorf("a change after the omission: got %v, want %v", err, errAbandoned)
	}
	if !env.WantsHandOver(nil) {
		t.Error("not handed over")
	}
	if sent.Len() > 0 {
		t.Errorf("got %d bytes of output, want none", sent.Len())
	}
}

func TestHeldOutputKeepsItsOrder(t *testing.T) {
	env, sent := linkEnv(nil)
	env.Hold()
	_, _ = io.WriteString(env.Out, manyRows)
	env.Out.Str("before\n")
	env.Warnf("warning\n")
	env.Out.Str("after\n")
	env.Release()
	_ = env.Out.Flush()
	if got, want := strings.TrimPrefix(sent.String(), manyRows), "before\nwarning\nafter\n"; got != want {
		t.Errorf("got %.80q, want %q", got, want)
	}
}

func TestALateRowIsAskedFor(t *testing.T) {
	env, sent := linkEnv(nil)
	_, _ = io.WriteString(env.Out, manyRows)
	for _, name := range []string{"odd", "plain", "odd"} {
		row := env.StartRow()
		env.Out.Str(name + "\n")
		if name == "odd" {
			env.Omit("a setting")
		}
		if env.NeedsAsking(row) {
			text, _ := env.Ask(t.Context(), "whole", name)
			env.ReplaceRow(row, text)
		}
	}
	_ = env.Out.Flush()
	if got, want := strings.TrimPrefix(sent.String(), manyRows), "whole odd\nplain\nwhole odd\n"; got != want {
		t.Errorf("got %.80q, want %q", got, want)
	}
	if got := env.Omitted(); len(got) > 0 {
		t.Errorf("got omissions %q, want none", got)
	}

	row := env.StartRow()
	_, _ = io.WriteString(env.Out, manyRows)
	env.Omit("the end of a long row")
	if env.NeedsAsking(row) {
		t.Error("a row that is partly sent would be printed twice")
	}
}

func TestInputReachesTheToolUntouched(t *testing.T) {
	pipe := strings.NewReader("line\n")
	env, _ := linkEnv(pipe)
	if _, err := env.Lines("-"); !env.WantsHandOver(err) {
		t.Errorf("a pipe: got %v, want a hand-over", err)
	}
	if got, want := pipe.Len(), len("line\n"); got != want {
		t.Errorf("the pipe has %d bytes left, want %d", got, want)
	}

	path := filepath.Join(t.TempDir(), "batch")
	if err := os.WriteFile(path, []byte("skipped\nline\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	_, _ = file.Seek(int64(len("skipped\n")), io.SeekStart)
	env, _ = linkEnv(file)
	if _, err := env.Lines("-"); err != nil {
		t.Fatal(err)
	}
	if err := env.Abandon(); err != nil {
		t.Fatal(err)
	}
	if got, _ := io.ReadAll(file); string(got) != "line\n" {
		t.Errorf("the tool would read %q, want %q", got, "line\n")
	}
}
