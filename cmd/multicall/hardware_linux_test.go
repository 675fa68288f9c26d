package multicall

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ifkit/ifkit"
	linux "github.com/ifkit/ifkit/backend_linux"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/testkit/fakelinux"
)

// hardwareKernel has what no lab can make: a card with two virtual functions, a
// card with none, a representor, and links with several XDP programs and with a
// mode of a later kernel. No program has these IDs.
func hardwareKernel() *fakelinux.Kernel {
	b := fakelinux.Builder{Order: binary.NativeEndian}
	attrs := [][]byte{
		b.Functions(2), b.Functions(0), b.Attr(21, b.U32(8)),
		b.Attr(43, b.Attr(6, b.U32(4000000001)), b.Attr(7, b.U32(4000000002)), b.Attr(2, []byte{4})),
		slices.Concat(b.Attr(43, b.Attr(5, b.U32(4000000003)), b.Attr(2, []byte{9}), b.Attr(4, b.U32(4000000003))), b.Attr(17, []byte{2})),
		b.Functions(1000),
	}
	return &fakelinux.Kernel{Links: len(attrs), LinkAttrs: func(index int, withFunctions bool) []byte {
		if isXDP := index == 4 || index == 5; !isXDP && !withFunctions {
			return nil
		}
		return attrs[index-1]
	}}
}

func listAs(t *testing.T, release profile.Profile, k *fakelinux.Kernel, line string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	env := cli.NewEnv(strings.NewReader(""), &stdout, &stderr)
	env.Options, env.IPRoute2 = []ifkit.Option{backend.Use(linux.OpenOn(k.Dial))}, release
	if status := Run(t.Context(), env, strings.Fields(line)); status != 0 {
		t.Fatalf("%s: got status %d, want 0: %s", line, status, &stderr)
	}
	return stdout.String()
}

// The files equal what iproute2 5.15 and 7.1 print when they are fed these messages.
func TestVirtualFunctionsAndXDPPrograms(t *testing.T) {
	for file, options := range map[string]string{"hardware.txt": "-s", "hardware.jsonl": "-s -j"} {
		got := ""
		for index := 1; index <= 5; index++ {
			got += listAs(t, profile.IPRoute2(701), hardwareKernel(), "ip "+options+" link show "+fakelinux.LinkName(index))
		}
		want, err := os.ReadFile(filepath.Join("testdata", file))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), got); diff != "" {
			t.Errorf("ip %s link: -want +got:\n%s", options, diff)
		}
	}
}

func TestWhichListingsShowVirtualFunctions(t *testing.T) {
	for line, want := range map[string]int{
		"ip link": 1002, "ip -o link": 1002, "ip link show v6": 1000, "ip -d address": 1002,
		"ip address": 0, "ip -br link": 0, "ip link show novf": 0,
	} {
		if got := strings.Count(listAs(t, profile.IPRoute2(615), hardwareKernel(), line), "    vf "); got != want {
			t.Errorf("%s: got %d functions, want %d", line, got, want)
		}
	}
	if got := listAs(t, profile.OwnIPRoute2, hardwareKernel(), "ip -j link show v2"); strings.Contains(got, "vfinfo_list") {
		t.Errorf("by ifkit's own name: got %s, want no empty list", got)
	}
}
