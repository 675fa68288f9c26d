package iproute2

import (
	"fmt"
	"io"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

func TestBatchReadsWhatPeopleType(t *testing.T) {
	want := [][]core.Change{{
		core.PutAddress{Address: core.Address{LinkIndex: 2, Prefix: netip.MustParsePrefix("2001:db8::a/64"), Scope: core.ScopeLink, Flags: core.AddressNoDAD}},
		core.SetLink{Index: 3, Up: core.Some(false), Alias: core.Some("Rack 7")},
	}}
	for _, file := range []string{
		"address add 2001:db8::a/64 dev eth0 scope link nodad\nlink set UP down alias 'Rack 7'\n",
		"\ufeff# title\r\n\r\n\taddr add 2001:DB8::A/64 \\\r\n dev eth0\tscope link nodad # why\r\nl s UP down alias \"Rack 7\"",
		"ADDR ADD 2001:DB8::A/64 DEV eth0 SCOPE LINK NODAD\nLink Set Dev UP Down Alias 'Rack 7'\n",
	} {
		if got := runIP(t, testSnapshot(), file, "-batch", "-"); got.err != nil || !reflect.DeepEqual(got.applied, want) {
			t.Errorf("%q: got %+v", file, got)
		}
	}
}

func TestBatchWithABadLineRunsNothing(t *testing.T) {
	for bad, message := range map[string]string{
		"address add 10.0.0.256 dev eth0": `rather than "10.0.0.256"`,
		"address add 10.0.0.1":            `"dev" argument is required`,
		"link set eth0 dynamic on":        `"dynamic" is not supported`,
		"link set eth0 alias 'open":       "Unterminated quoted string",
		`link set eth0 \`:                 "Missing continuation line",
		"link\u00a0show":                  "no-break space",
		"nothing":                         `Object "nothing" is unknown`,
	} {
		got := runIP(t, testSnapshot(), "link show\nlink set eth0 up\n"+bad+"\n", "-force", "-batch", "-")
		if text := fmt.Sprint(got.err); !strings.Contains(text, message) || !strings.Contains(text, "-:3") || got.applied != nil || got.stdout != "" {
			t.Errorf("%s: got %+v", bad, got)
		}
	}
}

func TestBatchLimitsAContinuedLine(t *testing.T) {
	file := strings.Repeat(strings.Repeat(" ", cli.MaxLineSize/2)+"x\\\n", 3) + "x\n"
	if got := runIP(t, testSnapshot(), file, "-batch", "-"); !strings.Contains(fmt.Sprint(got.err), "-:2: continued line is longer than 64 KiB") {
		t.Errorf("got %v", got.err)
	}
}

func TestBatchGathersWritesUntilNamesChange(t *testing.T) {
	const add = "address add 10.0.0.1/8 dev eth0\n"
	got := runIP(t, testSnapshot(), add+add+"link set UP name x\n"+add+"link show\n"+strings.Repeat(add, mostGathered+1), "-batch", "-")
	var sizes []int
	for _, changes := range got.applied {
		sizes = append(sizes, len(changes))
	}
	if want := []int{3, 1, mostGathered, 1}; got.err != nil || !reflect.DeepEqual(sizes, want) {
		t.Errorf("applied %v changes at a time, want %v; error %v", sizes, want, got.err)
	}
}

func TestWhatIsNotUnderstoodIsNotNative(t *testing.T) {
	for _, command := range []string{
		"", "-r a", "-V", "-B l", "-f mpls r", "-batch", "-", "m", "ru save", "netns", "addrl", "a help", "a save", "l prop", "l set h",
		"a add 10.0.0.1 dev eth0 anycast 10.0.0.2", "a add dev eth0", "a add default dev eth0", "a flush up", "a flush master eth0",
		"a s label [[:digit:]]", "l set eth0 b ff:ff:ff:ff:ff:ff", "l set eth0 mtu -1", "l set eth0 address 02-00-00-00-00-01",
		"l set eth0 type vlan id 6", "l set group 1 up", "l add x type can", "l add x type vlan id 5 egress-qos-map 1:2",
		"l add x type vxlan id 1 id 2", "l add x type bridge vlan_p 802.1q", "l add x type veth y", "l del eth0 up",
	} {
		if got := runIP(t, testSnapshot(), "", strings.Fields(command)...); !isNotNative(got.err) || got.applied != nil || got.stdout != "" {
			t.Errorf("ip %s: got %+v", command, got)
		}
	}
}

func BenchmarkBatch(b *testing.B) {
	var file strings.Builder
	for i := range 50000 {
		fmt.Fprintf(&file, "neigh add 10.0.%d.%d lladdr 02:00:00:00:%02x:%02x dev eth0 nud permanent\n", i>>8, i&255, i>>8, i&255)
	}
	b.ReportAllocs()
	for b.Loop() {
		env, _ := testEnv(testSnapshot(), file.String(), io.Discard)
		if err := Run(b.Context(), env, []string{"-batch", "-"}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestALongBatchRunsEachLineOnce(t *testing.T) {
	const lines = mostPlansKept + 3
	var file strings.Builder
	for i := range lines {
		fmt.Fprintf(&file, "link set eth0 \\\n mtu %d\n\n", i+1)
	}
	got := runIP(t, testSnapshot(), file.String(), "-batch", "-")
	changes := slices.Concat(got.applied...)
	if len(changes) != lines {
		t.Fatalf("got %d changes (%v), want %d", len(changes), got.err, lines)
	}
	for i, change := range changes {
		if link, _ := change.(core.SetLink); int(link.MTU.Value) != i+1 {
			t.Fatalf("change %d: got %v, want MTU %d", i, change, i+1)
		}
	}
}
