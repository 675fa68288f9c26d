package native

import (
	"strings"
	"testing"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
)

func TestATableDropsColumnsToFitATerminal(t *testing.T) {
	for _, c := range []struct {
		line         string
		width        int
		header, note string
	}{
		{"links", 100, "NAME INDEX STATE KIND MTU MAC VLAN_ID VNI", ""},
		{"links", 60, "NAME STATE KIND MTU MAC VLAN_ID VNI", "(no room for index)"},
		{"links", 21, "NAME STATE VLAN_ID", "(no room for index, kind, mtu, mac, vni)"},
		{"links -o name,index,mac", 10, "NAME INDEX MAC", ""},
		{"links eth0 -o +index", 20, "NAME INDEX STATE", "(no room for kind, mtu, mac)"},
		{"links --csv", 10, "name,index,state,kind,mtu,mac", ""},
		{"neighbors", 50, "ADDRESS MAC LINK STATE", ""},
	} {
		got := runOn(t, ifkit.FromSnapshot(router()), onTerminal(c.width, 24), strings.Fields(c.line)...).stdout
		header, _, _ := strings.Cut(got, "\n")
		header = strings.Join(strings.Fields(header), " ")
		if header != c.header {
			t.Errorf("%s in %d columns: got %q, want %q", c.line, c.width, header, c.header)
		}
		if _, note, _ := strings.Cut(got, "("); strings.Join(strings.Fields(note), " ") != strings.TrimPrefix(c.note, "(") {
			t.Errorf("%s in %d columns: got the note %q, want %q", c.line, c.width, note, c.note)
		}
	}
}

func TestAPipeGetsEveryColumnWhateverTheTerminal(t *testing.T) {
	narrowPipe := func(env *cli.Env) {
		onTerminal(20, 5)(env)
		env.Out.Terminal = false
	}
	for _, line := range []string{"links", "neighbors", "", "find eth0", "links --help"} {
		got := runOn(t, ifkit.FromSnapshot(router()), narrowPipe, strings.Fields(line)...)
		if want := runOnSnapshot(t, router(), line); got.stdout != want.stdout {
			t.Errorf("%s: got\n%s\nwant\n%s", line, got.stdout, want.stdout)
		}
	}
}

func TestHelpFitsATerminalAndLosesNoWord(t *testing.T) {
	names := []string{"help"}
	for _, command := range Commands(cli.NewEnv(nil, nil, nil), nil).Commands() {
		names = append(names, "help "+command.Name())
	}
	for _, name := range names {
		for _, width := range []int{50, 80} {
			got := runOn(t, ifkit.FromSnapshot(router()), onTerminal(width, 24), strings.Fields(name)...)
			if want := runOnSnapshot(t, router(), name); got.words() != want.words() {
				t.Errorf("%s: got the words\n%s\nwant\n%s", name, got.words(), want.words())
			}
			for paragraph := range strings.SplitSeq(got.stdout, "\n\n") {
				for line := range strings.Lines(paragraph) {
					if len(line) > width+1 && !strings.HasPrefix(paragraph, "Examples:") && !strings.HasPrefix(paragraph, "Usage:") {
						t.Errorf("%s: got %q, want at most %d columns", name, line, width)
					}
				}
			}
		}
	}
}

func TestAllColumnsNeedNoVendorFiles(t *testing.T) {
	empty := t.TempDir()
	without := func(env *cli.Env) {
		env.Getenv = func(name string) string { return map[string]string{"IFKIT_IEEE_DATA": empty}[name] }
	}
	host := stage(t, router())
	for _, listing := range []string{"links", "neighbors", "fdb"} {
		host.run(t, without, listing+" -o all").expect(t, listing, 0, "VENDOR")
		host.run(t, without, listing+" -o all --vendor").expect(t, listing, 2, "no list of vendors")
		host.run(t, without, listing+" -o vendor").expect(t, listing, 2, "no list of vendors")
	}
}
