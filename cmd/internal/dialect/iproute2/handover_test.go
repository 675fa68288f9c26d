package iproute2

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// scriptedIP gives one answer, and notes what it was asked.
type scriptedIP struct {
	answer string
	asked  []string
}

func (ip *scriptedIP) Output(_ context.Context, args ...string) ([]byte, error) {
	ip.asked = append(ip.asked, strings.Join(args, " "))
	return []byte(ip.answer), nil
}

func batchFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "batch")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWhatALinkHandsOver(t *testing.T) {
	const write = "address add 10.0.0.1/8 dev eth0\n"
	for _, c := range []struct {
		release profile.Version
		line    string
		want    bool
	}{
		{601, "address", false}, {601, "-d link", false}, {601, "address add 10.0.0.1/8 dev eth0:1", false},
		{601, "adress", true}, {601, "-z", true}, {601, "-n nope -n blue link", true}, {601, "address add 10.0.0.256 dev eth0", true}, {601, "link show nope", true},
		{601, "address del 10.0.0.1 dev nope", true}, {601, "monitor link", true},
		{601, "link show master nope nomaster", true}, {601, "neigh show master nope master eth0", true}, {601, "-batch -", true},
		{601, "route show vrf nope table 7", true}, {601, "route show vrf nope vrf eth0", true}, {601, "route get 10.0.0.1 vrf nope vrf eth0", true},
		{601, "link add m0 link eth0 type macvlan nopromisc", true}, {601, "link add m0 link eth0 type macvlan mode passthru nopromisc", false},
		{601, "-batch " + batchFile(t, write+"address flush dev eth0 scope host\n"), false},
		{601, "-force -batch " + batchFile(t, write+"adress\n"), true},
		{601, "-batch " + batchFile(t, write+"link show\n"), true},
		{9900, "link", false}, {9900, "-d link", true},
	} {
		env, host := testEnv(testSnapshot(), write, io.Discard)
		env.IPRoute2 = profile.IPRoute2(c.release)
		env.StandInFor(new(scriptedIP))
		err := Run(t.Context(), env, strings.Fields(c.line))
		if got := env.WantsHandOver(err); got != c.want {
			t.Errorf("ip %v %s: got hand-over %v, want %v (%v)", c.release, c.line, got, c.want, err)
		}
		if c.want && host.applied != nil {
			t.Errorf("ip %s: applied %v before the hand-over", c.line, host.applied)
		}
	}
}

func TestGrammarFollowsTheRelease(t *testing.T) {
	for _, c := range []struct {
		line          string
		since         profile.Version
		before, after string // a part of the error, or nothing for none
	}{
		{"link show nomaster", 516, `"nomaster" does not exist`, ""},
		{"neigh show nomaster", 516, "prefix is expected", ""},
		{"neigh add 10.0.0.1 dev eth0 managed", 516, "garbage", ""},
		{"address add 10.0.0.1/8 dev eth0 label other", 517, "must match", ""},
		{"address add 10.0.0.1/8 dev eth0 proto 99", 604, "garbage", ""},
		{"address show proto 99", 604, "garbage", ""},
		{"link show novf", 610, `"novf" does not exist`, ""},
		{"link show down", 613, `"down" does not exist`, ""},
		{"link show eth0 eth1", 613, "is a garbage", "is garbage"},
		{"neigh add 10.0.0.1 dev eth0 extern_valid", 617, "garbage", ""},
	} {
		for release, want := range map[profile.Version]string{c.since - 1: c.before, c.since: c.after} {
			env, _ := testEnv(testSnapshot(), "", io.Discard)
			env.IPRoute2 = profile.IPRoute2(release)
			err := Run(t.Context(), env, strings.Fields(c.line))
			if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("ip %v %s: got %v, want %q", release, c.line, err, want)
			}
		}
	}
}

func TestTheToolsRowTakesItsPlace(t *testing.T) {
	for _, c := range []struct{ options, answer, asked, want string }{
		{"-d -s -s -4 -c", "row\n", "-stats -stats -details -4 -color=always link", "row\nrow\n"},
		{"-j -n blue", `[{"a":1}]` + "\n", "-json -netns blue link", `[{"a":1},{"a":1}]` + "\n"},
		{"-j -p", "[ {\n        \"a\": 1\n    } ]\n", "-json -pretty link", "[ {\n        \"a\": 1\n    },{\n        \"a\": 1\n    } ]\n"},
	} {
		var stdout strings.Builder
		env, _ := testEnv(testSnapshot(), "", &stdout)
		ip := &scriptedIP{answer: c.answer}
		env.StandInFor(ip)
		env.Commit()
		o, _, _ := parseOptions(strings.Fields(c.options))
		s := newSession(t.Context(), env, o)
		s.print.OpenList()
		for range 2 {
			row := s.startRow()
			s.print.OpenRow()
			env.Omit("something")
			s.print.CloseRow()
			s.replaceRow(row, "link")
		}
		s.print.CloseList()
		_ = env.Out.Flush()
		if got := stdout.String(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.options, got, c.want)
		}
		if got := ip.asked[0]; got != c.asked {
			t.Errorf("%s: asked %q, want %q", c.options, got, c.asked)
		}
	}
}

func TestTheColourDefaultIsTheBuilds(t *testing.T) {
	for _, c := range []struct {
		release  profile.Version
		line     string
		terminal bool
		want     bool
	}{
		{615, "link", true, true}, {615, "link", false, false}, {615, "-c=never link", true, false}, {615, "-j link", true, false},
		{606, "link", true, false}, {615, "link set eth0 up", true, false},
	} {
		env, _ := testEnv(testSnapshot(), "", io.Discard)
		asked := false
		env.IPRoute2, env.Out.Terminal = profile.IPRoute2(c.release), c.terminal
		env.ColorsByDefault = func(context.Context) (bool, error) {
			asked = true
			return true, nil
		}
		if err := Run(t.Context(), env, strings.Fields(c.line)); err != nil {
			t.Fatal(err)
		}
		if got := strings.Contains(string(env.Out.Buf), "\x1b["); got != c.want {
			t.Errorf("%+v: got colour %v", c, got)
		}
		if asked != c.want {
			t.Errorf("%+v: got a second process %v", c, asked)
		}
	}
}

func TestARefusalNamesItsCommand(t *testing.T) {
	got := runIP(t, testSnapshot(), "", "address", "add", "10.0.0.1", "dev", "eth0", "anycast", "10.0.0.2").err
	if refusal, _ := errors.AsType[*cli.NotNativeError](got); fmt.Sprint(refusal) != `"anycast" is not supported in "ip address add"` {
		t.Errorf("got %v, want the word and the command", got)
	}
}

// namingHost has links l1 to lN, and counts the names that it gives out.
type namingHost struct {
	recordingHost
	links, given int
}

func (h *namingHost) NameSource() core.NameSource {
	give := func(index int) core.LinkRef {
		h.given++
		return core.LinkRef{Index: index, Name: fmt.Sprint("l", index)}
	}
	return core.NameSource{
		SingleLookups: 2,
		ByName: func(_ context.Context, name string) (core.LinkRef, error) {
			index, _ := strconv.Atoi(name[1:])
			return give(index), nil
		},
		All: func(context.Context) iter.Seq2[core.LinkRef, error] {
			return func(yield func(core.LinkRef, error) bool) {
				for index := 1; index <= h.links && yield(give(index), nil); index++ {
				}
			}
		},
	}
}

func TestABatchOfRenamesIsLinear(t *testing.T) {
	namesRead := func(links int) int {
		var file strings.Builder
		for first := 1; first <= links; first += 5 {
			for index := first; index < first+5; index++ {
				fmt.Fprintf(&file, "link set l%d up\n", index)
			}
			fmt.Fprintf(&file, "link set l%d name r%[1]d\n", first)
		}
		env, stored := testEnv(testSnapshot(), file.String(), io.Discard)
		host := &namingHost{recordingHost: *stored, links: links}
		env.Options = []ifkit.Option{backend.Use(host)}
		if err := Run(t.Context(), env, []string{"-batch", "-"}); err != nil {
			t.Fatal(err)
		}
		return host.given
	}
	if small, large := namesRead(100), namesRead(1000); large > 11*small {
		t.Errorf("got %d names read for 1,000 links, want about ten times the %d for 100", large, small)
	}
}

// choosyHost declines any neighbour, as a backend does what it cannot encode.
type choosyHost struct {
	recordingHost
	made []core.Change
}

func (h *choosyHost) Apply(_ context.Context, changes []core.Change, keepGoing bool) (failures []*core.ChangeError) {
	for position, change := range changes {
		if _, declined := change.(core.PutNeighbor); !declined {
			h.made = append(h.made, change)
			continue
		}
		failures = append(failures, &core.ChangeError{Position: position, Err: errors.ErrUnsupported})
		if !keepGoing {
			break
		}
	}
	return failures
}

func TestAChangeThatTheBackendDeclinesIsTheTools(t *testing.T) {
	const declined, made = "neigh add 10.0.0.2 dev eth0", "address add 10.0.0.1/8 dev eth0\n"
	file := batchFile(t, made+declined+"\n"+made)
	for _, line := range []string{declined, "-batch " + file, "-force -batch " + file} {
		env, stored := testEnv(testSnapshot(), "", io.Discard)
		host, ip := &choosyHost{recordingHost: *stored}, new(scriptedIP)
		env.Options = []ifkit.Option{backend.Use(host)}
		env.StandInFor(ip)
		err := Run(t.Context(), env, strings.Fields(line))
		got := fmt.Sprintf("hand-over %v, %d made, asked %q", env.WantsHandOver(err), len(host.made), ip.asked)
		want := fmt.Sprintf("hand-over false, 2 made, asked [%q]", declined)
		if line == declined {
			want = "hand-over true, 0 made, asked []"
		}
		if got != want {
			t.Errorf("ip %s: got %s (%v), want %s", line, got, err, want)
		}
	}
}
