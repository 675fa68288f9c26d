package multicall

import (
	"strings"
	"testing"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

func runByOwnName(t *testing.T, style string, args ...string) (stdout, stderr string, status int) {
	var out, messages strings.Builder
	env := cli.NewEnv(strings.NewReader(""), &out, &messages)
	env.Getenv = func(name string) string { return map[string]string{cli.StyleVariable: style}[name] }
	status = Run(t.Context(), env, args)
	return out.String(), messages.String(), status
}

func TestEachToolListsWhatIsNative(t *testing.T) {
	for _, style := range []string{"linux", "freebsd"} {
		for _, tool := range tools() {
			stdout, stderr, status := runByOwnName(t, style, tool.Name, "--help")
			if status != 0 {
				t.Errorf("%s on %s: got status %d (%s), want 0", tool.Name, style, status, stderr)
			}
			if !strings.Contains(stdout, " "+tool.Name) {
				t.Errorf("%s on %s: got %q, want its commands", tool.Name, style, stdout)
			}
		}
	}
}

func TestARefusalNamesObjectWordAndRemedy(t *testing.T) {
	_, stderr, _ := runByOwnName(t, "", "ip", "address", "save")
	for _, want := range []string{`"save" is not supported`, `"ip address"`, "install-links", "--help"} {
		if !strings.Contains(stderr, want) {
			t.Errorf("got %q, want %s in it", stderr, want)
		}
	}
}

func TestAWrongStyleVariableIsNamed(t *testing.T) {
	if _, stderr, _ := runByOwnName(t, "iproute3", "ip", "link"); !strings.Contains(stderr, `IFKIT_STYLE="iproute3"`) {
		t.Errorf("got %q, want the variable and its value", stderr)
	}
}
