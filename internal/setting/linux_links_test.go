package setting

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryLinkDefinitionIsInATable(t *testing.T) {
	files, err := filepath.Glob("linux_link_*.go")
	if err != nil {
		t.Fatal(err)
	}
	declared := 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		declared += strings.Count(string(source), "= Definition{")
	}
	listed := map[*Definition]bool{}
	for _, table := range linuxLinks {
		names := map[string]bool{}
		for _, definition := range table.Settings {
			if names[definition.Name] {
				t.Errorf("%+v has %s twice", table.Group, definition.Name)
			}
			names[definition.Name], listed[definition] = true, true
		}
	}
	if len(listed) != declared {
		t.Errorf("the tables have %d definitions, want all %d", len(listed), declared)
	}
}

// A setting of a later release is judged by its name, and ip names a link only for such a name.
func TestNamesOfLinkSettingsTellTimersAndIndexes(t *testing.T) {
	for _, table := range linuxLinks {
		for _, d := range table.Settings {
			if strings.HasSuffix(d.Name, "_timer") && d.Role != Volatile {
				t.Errorf("%+v: %s has role %d, want Volatile", table.Group, d.Name, d.Role)
			}
			if d.Type == LinkIndex && !strings.HasSuffix(d.Name, "_index") {
				t.Errorf("%+v: %s is a link's index, and should end in _index", table.Group, d.Name)
			}
		}
	}
}

// isAbout reports whether a heading of docs/settings.md is about the group.
func isAbout(heading string, group Group) bool {
	switch group.Place {
	case OfDevice:
		return heading == "Every link"
	case OfPort:
		return heading == "Ports of a "+group.Kind
	}
	return slices.Contains(strings.Split(heading, ", "), group.Kind)
}

func TestEveryLinkSettingIsDocumentedWithItsRole(t *testing.T) {
	page, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	roleWords := [...]string{Configured: "set", Fixed: "fixed", Reported: "read", Volatile: "volatile"}
	quoted := regexp.MustCompile("`([^`]+)`")
	for _, table := range linuxLinks {
		roles, inSection := map[string]string{}, false
		for line := range strings.Lines(string(page)) {
			if line[0] == '#' {
				inSection = isAbout(strings.Trim(line, "# \n"), table.Group)
			}
			if cells := strings.Split(line, "|"); inSection && len(cells) == 5 {
				for _, name := range quoted.FindAllStringSubmatch(cells[1], -1) {
					roles[name[1]] = strings.TrimSpace(cells[3])
				}
			}
		}
		for _, d := range table.Settings {
			if got, want := roles[d.Name], roleWords[d.Role]; got != want {
				t.Errorf("%+v: the page gives %s the role %q, want %q", table.Group, d.Name, got, want)
			}
		}
	}
}
