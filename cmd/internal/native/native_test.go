package native

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/snapshotfile"
)

const (
	linuxFile   = "../../../internal/snapshotfile/testdata/v1-linux.json"
	freebsdFile = "../../../internal/snapshotfile/testdata/v1-freebsd.json"
)

type fakeDNS struct{}

func (fakeDNS) LookupAddr(_ context.Context, addr string) ([]string, error) {
	return map[string][]string{"192.0.2.1": {"gate.example."}}[addr], nil
}

func (fakeDNS) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	return map[string][]netip.Addr{"gate.example": {netip.MustParseAddr("192.0.2.1")}}[host], nil
}

// fakeTools has one tool, which prints what it was given.
func fakeTools() []cli.Tool {
	return []cli.Tool{{Name: "arp", Summary: "A tool", Linked: true, Run: func(_ context.Context, env *cli.Env, args []string) error {
		host, err := env.Host()
		if err == nil {
			_, err = fmt.Fprintln(env.Out, host.System(), env.Style, env.MainTable(host), args)
		}
		return errors.Join(err, cli.Exit(7))
	}}, {Name: "unlinked"}}
}

type outcome struct {
	stdout, stderr string
	status         int
}

func runOn(t testing.TB, host ifkit.Option, adjust func(*cli.Env), args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	env := cli.NewEnv(strings.NewReader(""), &stdout, &stderr)
	defer env.Close()
	env.Options, env.DNS = []ifkit.Option{host}, fakeDNS{}
	env.Getenv = func(name string) string { return map[string]string{"IFKIT_IEEE_DATA": "testdata"}[name] }
	if adjust != nil {
		adjust(env)
	}
	err := Run(t.Context(), env, fakeTools(), args)
	exit, ok := errors.AsType[*cli.ExitError](err)
	_ = env.Out.Flush()
	if !ok && err != nil {
		t.Fatalf("%q ended without a status: %v", args, err)
	} else if !ok {
		exit = new(cli.ExitError)
	}
	return outcome{stdout.String(), stderr.String() + exit.Message, exit.Status}
}

func load(t testing.TB, path string) *core.Snapshot {
	t.Helper()
	snapshot, err := snapshotfile.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

// run runs a command line on the stored Linux host.
func run(t testing.TB, line string) outcome {
	t.Helper()
	return runOn(t, ifkit.FromSnapshot(load(t, linuxFile)), nil, strings.Fields(line)...)
}

func TestListings(t *testing.T) {
	for _, c := range [][2]string{
		{"links -o name", `a\xff\x1bb br0 eth0 lo vlan2 vlan10 vx0 網卡`},
		{"links -o name vlan* upl*", "eth0 vlan2 vlan10"},
		{"links -o name uplink", "eth0"},
		{`links -o name a\xff\x1bb ?卡 v[!l]0`, `a\xff\x1bb vx0 網卡`},
		{"links -o name nothing*", ""},
		{"links -o NAME --state UP", "eth0 lo"},
		{"links -o name --kind bridge,vxlan --kind loopback --sort -mtu,-name", "lo vx0 br0"},
		{"links -o name --mac 001B.213C.4D5E", "eth0"},
		{"links -o name --mac 0-1b-21", "eth0"},
		{"links -o name --master br0", "vlan2"},
		{"links -o name,addresses --prefix 198.51.100.0/24", "br0 198.51.100.1/24"},
		{"links -o parent,parent_netns,vendor eth0 --csv", ",web,Example Cards"},
		{"links -o alias vlan2 --csv", `"\x3dto ""rack"" \x5cx41, 2"`},
		{"addrs -o address -4 eth0", "192.0.2.2 192.0.2.3"},
		{"addrs -o prefix -6 --prefix 2001:db8::/32,192.0.2.0/24", "2001:db8::2/64"},
		{"addrs -o prefix --state tentative,dadfailed", ""},
		{"neighbors -o address", "192.0.2.1 192.0.2.9 192.0.2.77 2001:db8::1"},
		{"neighbors -o address --state permanent,stale", "192.0.2.9 2001:db8::1"},
		{"neighbors -o hostname,vendor --mac 70b3d5f2f001 --csv", "gate.example,Example Gateways ,Example Gateways"},
		{"routes -o destination,gateway --prefix 10.0.0.0/8", "10.0.0.0/8 192.0.2.1,198.51.100.9 10.9.0.0/16 -"},
		{"routes -o destination br0 -4", "10.0.0.0/8 198.51.100.0/24"},
		{"routes -o destination --state linkdown -4", "198.51.100.0/24"},
		{"routes -o destination --protocol dhcp", "0.0.0.0/0"},
		{"routes -o destination --table 7", "172.16.0.0/12"},
		{"routes -o destination --table all --gateway 2001:db8::1", "172.16.0.0/12 ::/0"},
		{"--from " + freebsdFile + " --fib 1 routes -o destination,link --prefix 172.16.0.0/12", "172.16.0.0/12 vlan2"},
	} {
		got := run(t, c[0]+" -H")
		if strings.Join(strings.Fields(got.stdout), " ") != c[1] || got.status != 0 {
			t.Errorf("%s: got %+v, want %q", c[0], got, c[1])
		}
	}
}

func TestTheUsualColumnsStay(t *testing.T) {
	for line, want := range map[string]string{
		"links":              "name,index,state,kind,mtu,mac",
		"links -ad -o +type": "name,index,state,kind,mtu,mac,parent,parent_netns,master,alias,addresses,type",
		"addrs eth0":         "link,prefix,scope,state,valid_for",
		"addrs":              "link,prefix,scope,state,valid_for,peer",
		"routes":             "destination,gateway,link,type,protocol,metric,state",
		"neighbors -r":       "address,mac,link,state,age,expires,flags,hostname",
		"routes --table all": "table,destination,gateway,link,type,protocol,metric,state",
	} {
		if got, _, _ := strings.Cut(run(t, line+" --csv").stdout, "\n"); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestStatusesAndMessages(t *testing.T) {
	for _, c := range []struct {
		line   string
		status int
		text   string
	}{
		{"", 0, "Default     via 192.0.2.1 on eth0"},
		{"version", 0, "ifkit "},
		{"lnks", 2, "did you mean links?"},
		{"links eth9", 1, `no link named "eth9"`},
		{"neighbors 192.0.2.1", 1, "use --prefix"},
		{"links eth[", 2, "invalid pattern"},
		{"links -o colour", 2, `unknown column "colour"; there are`},
		{"links --sort size", 2, `unknown column "size"`},
		{"links --state sleepy", 2, "not one of up, down"},
		{"links --mac zz", 2, "invalid hardware address"},
		{"addrs --prefix 10.0.0.0/33", 2, "not an address or a prefix"},
		{"links --json --csv", 2, "exclude each other"},
		{"links --json -o name", 2, "JSON has every field"},
		{"--json snapshot", 2, "unknown flag: --json"},
		{"--fib 1 routes", 2, "--fib is for FreeBSD"},
		{"--netns= arp", 2, "it is empty"},
		{"--netns x arp", 2, "needs a live host"},
		{"--all-netns arp", 2, "--all-netns is for links"},
		{"--from a --jail b links", 2, "exclude each other"},
		{"--from native_test.go links", 2, "native_test.go: not an ifkit snapshot"},
		{"--from " + linuxFile + " watch", 2, "does not change"},
		{"--style FreeBSD arp -an --json --help", 7, "linux freebsd 254 [-an --json --help]"},
		{"--from " + freebsdFile + " --fib=2 arp", 7, "freebsd  2 []"},
		{"find", 2, "missing argument"},
		{"find nobody", 1, `nothing is known of "nobody"`},
		{"find -n gate.example", 1, "nothing is known"},
		{"find gate.example", 0, "2001:db8::1  70:b3:d5:f2:f0:01"},
		{"find 70-B3-D5-F2-F0-01", 0, "192.0.2.1: on eth0 (route 192.0.2.0/24, table 254)"},
		{"find 8.8.8.8", 0, "8.8.8.8: via 192.0.2.1 on eth0 (route 0.0.0.0/0"},
		{"find eth0:1", 0, "192.0.2.3/24"},
		{"find uplink", 0, "192.0.2.77"},
		{"check", 1, "gateway 198.51.100.9 on br0 is unreachable"},
		{"check --prometheus", 0, "\nifkit_check_status 1\n"},
		{"check --warning 101", 3, "from 1 to 100"},
		{"--netns= check", 3, "it is empty"},
		{"check --oops", 3, "unknown flag"},
		{"diff " + linuxFile, 0, ""},
		{"diff " + linuxFile + " " + freebsdFile, 1, "+ link     bridge0: "},
		{"diff - -", 2, "only one snapshot"},
		{"diff absent.json", 2, "absent.json: no such file"},
		{"completion tcsh", 2, "not one of bash, zsh, fish"},
		{"completion fish", 0, "complete -c ifkit"},
		{"__complete links -o name,m", 0, "name,mtu\nname,mac\nname,master\n"},
		{"__complete arp -i vl", 0, "vlan2\nvlan10\n"},
	} {
		if got := run(t, c.line); got.status != c.status || !strings.Contains(got.stdout+got.stderr, c.text) {
			t.Errorf("%q: got %+v; want status %d and %q", c.line, got, c.status, c.text)
		}
	}
}

func TestCompletionOffersNoNameThatAShellWouldRun(t *testing.T) {
	host := &core.Snapshot{System: core.Linux}
	for i, name := range []string{"$(id)", "`id`", "a;b", "a\x1b", "a\xff", "-x", "a*", "a'b", "eth0.1", "網卡"} {
		host.Links = append(host.Links, core.Link{Index: i + 1, Name: name})
	}
	if got, _, _ := strings.Cut(runOn(t, ifkit.FromSnapshot(host), nil, "__complete", "links", "").stdout, ":"); got != "eth0.1\n網卡\n" {
		t.Errorf("got %q", got)
	}
}

func TestColour(t *testing.T) {
	for _, c := range []struct {
		terminal      bool
		noColor, flag string
		want          bool
	}{{true, "", "auto", true}, {true, "1", "auto", false}, {false, "", "auto", false}, {false, "1", "always", true}, {true, "", "never", false}} {
		got := runOn(t, ifkit.FromSnapshot(load(t, linuxFile)), func(env *cli.Env) {
			env.Out.Terminal, env.Getenv = c.terminal, func(name string) string { return map[string]string{"NO_COLOR": c.noColor}[name] }
		}, "links", "--color", c.flag)
		if strings.Contains(got.stdout, "\x1b") != c.want {
			t.Errorf("%+v: got %q", c, got.stdout)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestLostOutputIsTroubleAndNotADifference(t *testing.T) {
	got := runOn(t, ifkit.FromSnapshot(load(t, linuxFile)), func(env *cli.Env) { env.Out = output.NewWriter(fullDisk{}) }, "diff", freebsdFile)
	if got.status != statusTrouble {
		t.Errorf("got %+v", got)
	}
}

// readManual returns docs/commands.md, and the pages that its table of commands links to.
func readManual(t *testing.T) string {
	t.Helper()
	read := func(page string) string {
		text, err := os.ReadFile(filepath.Join("../../../docs", page))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	manual := read("commands.md")
	for _, link := range regexp.MustCompile(`(?m)^\| \[.*?\]\((\w+\.md)`).FindAllStringSubmatch(manual, -1) {
		manual += read(link[1])
	}
	return manual
}

func TestEveryCommandHasHelpAndAManualEntry(t *testing.T) {
	manual := readManual(t)
	for _, command := range Commands(cli.NewEnv(nil, nil, nil), nil).Commands() {
		if help := run(t, command.Name()+" --help"); help.status != 0 || !strings.Contains(help.stdout, "Examples:") {
			t.Errorf("%s: %+v", command.Name(), help)
		}
		words := []string{"ifkit " + command.Name()}
		for word := range strings.FieldsSeq(command.Flags().FlagUsages() + command.InheritedFlags().FlagUsages()) {
			if strings.HasPrefix(word, "--") {
				words = append(words, word)
			}
		}
		if _, columns, listed := strings.Cut(command.Long, "Columns:"); listed {
			words = append(words, strings.FieldsFunc(columns, func(r rune) bool { return strings.ContainsRune(",. \n", r) })...)
		}
		for _, word := range words {
			if !strings.Contains(manual, word) {
				t.Errorf("docs/commands.md and the pages that it links to lack %q of %s", word, command.Name())
			}
		}
	}
}

func TestInstallLinksOverwritesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "links")
	for range 2 {
		got := run(t, "install-links "+dir)
		if entries, _ := os.ReadDir(dir); got.status != 0 || len(entries) != 1 || entries[0].Type() != os.ModeSymlink {
			t.Fatalf("got %+v and %v", got, entries)
		}
	}
	dir = t.TempDir()
	if err := os.Symlink("dangling", filepath.Join(dir, "arp")); err != nil {
		t.Fatal(err)
	}
	got := run(t, "install-links "+dir)
	if target, _ := os.Readlink(filepath.Join(dir, "arp")); got.status != statusTrouble || target != "dangling" {
		t.Errorf("got %+v, and a link to %s", got, target)
	}
}

func FuzzArguments(f *testing.F) {
	for _, line := range []string{
		"", "--json", "links v* -a -s -o +alias,vendor --sort -mtu --csv", "addrs -4 --prefix 10.0.0.0/8 --state tentative --jsonl",
		"neighbors --mac 0:1b:21 -r -j", "routes --table all --gateway ::/0 --protocol 3 -o all", "find fe80::1%eth0", "watch --only links [",
		"check --warning 1 --prometheus", "--style linux --fib 1 arp -a", "__complete links --sort -", "help links",
	} {
		f.Add(line)
	}
	host := ifkit.FromSnapshot(load(f, linuxFile))
	f.Fuzz(func(t *testing.T, line string) {
		for _, word := range []string{"from", "output", "snapshot", "diff", "install-links", "unlinked", "apply", "top"} {
			if strings.Contains(line, word) {
				t.Skip("it would name a file, or never end")
			}
		}
		got := runOn(t, host, nil, strings.Split(line, " ")...)
		if strings.Contains(got.stdout, "a\xff\x1b") && !strings.Contains(line, "\xff") {
			t.Errorf("a name was printed raw: %q", got.stdout)
		}
	})
}
