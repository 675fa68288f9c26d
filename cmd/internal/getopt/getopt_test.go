package getopt

import (
	"fmt"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	bsd := Syntax{Letters: "ani:"}
	gnu := Syntax{GNU: true, Abbreviated: true, Letters: "ani:", Longs: []Long{{"all", 'a', false}, {"allow", 0, false}, {"device", 'i', true}}}
	spelledOut := gnu
	spelledOut.Abbreviated = false
	for _, c := range []struct {
		syntax     Syntax
		line, want string
	}{
		{bsd, "-an -i e0 host -a", "a n i=e0 [host -a]"},
		{bsd, "-nie0 -- -a", "n i=e0 [-a]"},
		{bsd, "- -a", "[- -a]"},
		{bsd, "-a -nz", "a n illegal option -- z"},
		{bsd, "--all", "illegal option -- -"},
		{bsd, "-:", "illegal option -- :"},
		{bsd, "-i", "option requires an argument -- i"},
		{gnu, "host -n other --dev=e0 -- -a", "n i=e0 [host other -a]"},
		{gnu, "--all --device -n", "a i=-n []"},
		{gnu, "--al", "unrecognized option '--al'"},
		{gnu, "--all=yes", "unrecognized option '--all=yes'"},
		{gnu, "--dev", "option '--device' requires an argument"},
		{gnu, "-z", "invalid option -- 'z'"},
		{gnu, "-ai", "a option requires an argument -- 'i'"},
		{spelledOut, "--dev e0", "unrecognized option '--dev'"},
	} {
		options, operands, err := c.syntax.Parse(strings.Fields(c.line))
		got := ""
		for _, o := range options {
			got += strings.TrimSuffix(string(o.Letter)+"="+o.Value, "=") + " "
		}
		if err != nil {
			got += err.Complaint
		} else {
			got += fmt.Sprint(operands)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.line, got, c.want)
		}
	}
}
