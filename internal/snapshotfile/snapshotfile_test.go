package snapshotfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/ifkit/ifkit/core"
)

// stored returns a file that a real host wrote. Never change these: users have their like.
func stored(t testing.TB, system string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/v1-" + system + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func mustRead(t *testing.T, text string) *core.Snapshot {
	t.Helper()
	snapshot, err := Read("file", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func written(t *testing.T, snapshot *core.Snapshot) string {
	t.Helper()
	var text strings.Builder
	if err := Write(&text, snapshot); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func tree(t *testing.T, text string) map[string]any {
	t.Helper()
	var members map[string]any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&members); err != nil {
		t.Fatal(err)
	}
	return members
}

func difference(want, got *core.Snapshot) string {
	return cmp.Diff(want, got, cmpopts.EquateComparable(core.Encapsulation{}, netip.Addr{}, netip.Prefix{}))
}

func TestVersion1FilesOpenWhole(t *testing.T) {
	for _, system := range []string{"linux", "freebsd"} {
		text := stored(t, system)
		// Whatever the file holds must still be there when it is written again.
		want, got := tree(t, text), tree(t, written(t, mustRead(t, text)))
		delete(want, "version")
		delete(got, "version")
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", system, diff)
		}
	}
	names := map[string]bool{}
	for _, link := range mustRead(t, stored(t, "linux")).Links {
		names[link.Name], names[link.Alias] = true, true
	}
	if !names["a\xff\x1bb"] || !names[`=to "rack" \x41, 2`] {
		t.Errorf("odd names were misread: %v", names)
	}
}

// fill gives every field, however deep, a value of its own.
func fill(v reflect.Value, next *uint8, suffix string) {
	*next = *next%100 + 1
	switch at := v.Addr().Interface().(type) {
	case *netip.Addr:
		*at = netip.AddrFrom4([4]byte{192, 0, 2, *next})
	case *netip.Prefix:
		*at = netip.PrefixFrom(netip.AddrFrom16([16]byte{0x20, 1, 15: *next}), 64)
	case *time.Time:
		*at = time.Unix(1e9, int64(*next)).UTC()
	case *time.Duration:
		*at = time.Duration(*next) * 1001 * time.Millisecond
	case *core.HardwareAddr:
		*at = core.HardwareAddr(`\x41` + string([]byte{0xff, *next}))
	case *core.System:
		*at = core.FreeBSD
	case *core.Encapsulation:
		*at = core.NewEncapsulation("mpls", core.Settings{{Name: "label", Number: uint64(*next)}, {Name: "mode", Text: "encap"}})
	case *core.Contents:
		*at = core.Contents{Objects: core.AllObjects, With: core.WithStats, Revision: 1}
	case *string:
		*at = fmt.Sprint(*next, suffix)
	case *bool:
		*at = true
	default:
		switch {
		case v.CanInt():
			v.SetInt(int64(*next))
		case v.CanUint():
			v.SetUint(1<<v.Type().Bits() - uint64(*next))
		case v.Kind() == reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem(), next, suffix)
		case v.Kind() == reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			fill(v.Index(0), next, suffix)
		default:
			for _, field := range v.Fields() {
				fill(field, next, suffix)
			}
		}
	}
}

func filled(suffix string) *core.Snapshot {
	snapshot := new(core.Snapshot)
	fill(reflect.ValueOf(snapshot).Elem(), new(uint8), suffix)
	return snapshot
}

func TestEveryFieldSurvives(t *testing.T) {
	want := filled("\xff\x1b\"\\x41\ufffd")
	if diff := difference(want, mustRead(t, written(t, want))); diff != "" {
		t.Error(diff)
	}
}

type file struct {
	header
	core.Snapshot
}

func TestTheJSONIsWhatTheStandardEncoderWrites(t *testing.T) {
	sparse := &core.Snapshot{Links: make([]core.Link, 1), Addresses: make([]core.Address, 1), Neighbors: make([]core.Neighbor, 1), Routes: make([]core.Route, 1)}
	for _, snapshot := range []*core.Snapshot{filled("é\"\n"), sparse, mustRead(t, stored(t, "freebsd"))} {
		standard, err := json.Marshal(file{header{format, version}, *snapshot})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(tree(t, string(standard)), tree(t, written(t, snapshot))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAFileOpensHoweverItWasSaved(t *testing.T) {
	text := stored(t, "linux")
	sorted, _ := json.MarshalIndent(tree(t, text), "", "\t")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, variant := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"UTF-16":       utf16,
		"sorted keys":  string(sorted),
		"new fields":   strings.ReplaceAll(strings.Replace(text, `"system"`, `"later":[{}],"system"`, 1), `"mtu":1500`, `"later":1,"mtu":1500`),
	} {
		if diff := difference(mustRead(t, text), mustRead(t, variant)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	text := stored(t, "linux")
	edited := func(old, replacement string) string { return strings.Replace(text, old, replacement, 1) }
	for _, c := range [][2]string{
		{"", "is empty"},
		{"1: lo: <LOOPBACK>", "not an ifkit snapshot"},
		{`[{"ifindex":1}]`, "not an ifkit snapshot"},
		{`{"version":1,"links":[]}`, "not an ifkit snapshot"},
		{edited(format, "other"), "not an ifkit snapshot"},
		{edited(`"version":1`, `"version":2`)[:100], "needs a newer ifkit"},
		{edited(`"version":1`, `"version":"1"`), "not valid"},
		{edited(`"version":1,`, ""), "no version"},
		{edited(`"routes"`, `"other"`), `no "routes"`},
		{edited(`"linux"`, `"plan9"`), "unknown system"},
		{edited(`{"index":1,`, `{},{"index":1,`), "links[0]"},
		{edited(`{"index":1,`, `{"index":1,,`), "line 3"},
		{edited(`"state":"unknown"`, `"state":"o\u001bd"`), `links[0]: unknown link state "o\x1bd"`},
		{edited(`"address":"2001:db8::1"`, `"address":"fe80::1%\u001b"`), "has a zone"},
		{edited(`"lo"`, "\"l\xe9\""), "not UTF-8"},
		{text + text, "damaged"},
	} {
		if _, err := Read("file", strings.NewReader(c[0])); err == nil || !strings.HasPrefix(err.Error(), "file: ") || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.50q: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestEveryCutIsCalledTruncated(t *testing.T) {
	text := strings.TrimSpace(written(t, filled("網\xff")))
	for size := 1; size < len(text); size++ {
		if _, err := Read("file", strings.NewReader(text[:size])); err == nil || err.Error() != "file: the snapshot is truncated" {
			t.Fatalf("cut after %q: got %v", text[max(0, size-20):size], err)
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(e)}, len(p))), nil
}

func TestLimits(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.json")
	if err := os.WriteFile(path, []byte(stored(t, "linux")), 0o600); err != nil || os.Truncate(path, maxSize+1) != nil {
		t.Fatal("cannot make a sparse file", err)
	}
	if _, err := ReadFile(path); err == nil || !strings.Contains(err.Error(), "large.json: larger than a snapshot's limit of 1024 MiB") {
		t.Errorf("a large file: %v", err)
	}
	if _, err := Read("zeros", endless(0)); err == nil || !strings.Contains(err.Error(), "not an ifkit snapshot") {
		t.Errorf("endless zeros: %v", err)
	}
	if _, err := Read("values", io.MultiReader(strings.NewReader(stored(t, "linux")), endless(','))); err == nil || !strings.Contains(err.Error(), "64 million values") {
		t.Errorf("endless values: %v", err)
	}
}

func FuzzRead(f *testing.F) {
	var small strings.Builder
	if err := Write(&small, filled("\xff")); err != nil {
		f.Fatal(err)
	}
	f.Add(small.String())
	f.Add(`{"routes":[],"neighbors":[],"addresses":[],"links":[],"main_table":0,"system":"linux","version":1,"format":"ifkit-snapshot"}`)
	f.Fuzz(func(t *testing.T, text string) {
		if snapshot, err := Read("file", strings.NewReader(text)); err == nil {
			once := written(t, snapshot)
			if again := mustRead(t, once); len(again.Links) != len(snapshot.Links) || len(again.Routes) != len(snapshot.Routes) {
				t.Errorf("rows were lost in %s", once)
			}
		}
	})
}
