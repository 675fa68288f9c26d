package snapshotfile

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/ifkit/ifkit/core"
)

func TestAFileOpensHoweverItArrives(t *testing.T) {
	text := written(t, filled("網\xff"))
	got, err := Read("file", iotest.OneByteReader(strings.NewReader(text)))
	if err != nil {
		t.Fatal(err)
	}
	if diff := difference(mustRead(t, text), got); diff != "" {
		t.Error(diff)
	}
}

func TestTheRowsAreWhatTheStandardDecoderReads(t *testing.T) {
	for _, text := range []string{written(t, filled("é\"\n")), stored(t, "freebsd")} {
		var want file
		if err := json.Unmarshal([]byte(text), &want); err != nil {
			t.Fatal(err)
		}
		if diff := difference(&want.Snapshot, mustRead(t, text)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestTheWordsOfALaterReleaseAreKept(t *testing.T) {
	text := stored(t, "linux")
	for _, edit := range [][2]string{
		{`"state":"unknown"`, `"state":"asleep"`}, {`"type":"loopback"`, `"type":"quantum"`}, {`"lower_up"]`, `"lower_up","shiny"]`},
		{`"protocol":"kernel"`, `"protocol":"ovn2"`}, {`"flags":["permanent"]`, `"flags":["permanent","leased"]`},
	} {
		later := strings.Replace(text, edit[0], edit[1], 1)
		if again := written(t, mustRead(t, later)); later == text || !strings.Contains(again, edit[1]) {
			t.Errorf("%s was not kept", edit[1])
		}
		if events := core.Diff(mustRead(t, text), mustRead(t, later)); len(events) == 0 {
			t.Errorf("%s: got no difference from %s", edit[1], edit[0])
		}
	}
}

func routeFile(t testing.TB, routes int) string {
	s := &core.Snapshot{System: core.Linux, Routes: make([]core.Route, routes)}
	for i := range s.Routes {
		s.Routes[i] = core.Route{
			Destination: netip.PrefixFrom(netip.AddrFrom4([4]byte{10, byte(i >> 16), byte(i >> 8), byte(i)}), 32), Table: 254, Type: core.RouteUnicast,
			NextHop: core.NextHop{Gateway: netip.AddrFrom4([4]byte{192, 0, 2, 1}), LinkIndex: 2, LinkName: "eth0"},
		}
	}
	var text strings.Builder
	if err := Write(&text, s); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestALargeFileIsNeverHeldWhole(t *testing.T) {
	const routes = 50_000
	text := routeFile(t, routes)
	d := newDecoder(strings.NewReader(text))
	if err := d.explain(d.decodeFile()); err != nil || d.routes.Len() != routes {
		t.Fatalf("got %d routes and %v, want %d", d.routes.Len(), err, routes)
	}
	if cap(d.Text) > len(text)/10 {
		t.Errorf("got a window of %d bytes on a file of %d, want a small one", cap(d.Text), len(text))
	}
	broken := strings.Replace(text, `"10.0.195.0/32"`, `"10.0.195.0/32",`, 1)
	want := fmt.Sprint("line ", 1+strings.Count(text[:strings.Index(text, "10.0.195.0/")], "\n"), ":")
	if _, err := Read("file", strings.NewReader(broken)); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error in %s", err, want)
	}
}

func BenchmarkReadRoutes(b *testing.B) {
	text := routeFile(b, 100_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, _, err := ReadCompact("file", strings.NewReader(text)); err != nil {
			b.Fatal(err)
		}
	}
}
