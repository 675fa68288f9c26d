package ifkit_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
)

func TestPlanFileAsPeopleTypeIt(t *testing.T) {
	const clean = `{"links": [{"name": "br1", "kind": "bridge", "flags": ["up"], "mac": "02:00:00:0a:0b:0c"}],
"addresses": [{"link": "br1", "prefix": "2001:db8:a::1/64"}]}`
	r := newRouter(t)
	asJSON := func(file string) string {
		text, err := json.Marshal(r.plan(file, ifkit.PlanOptions{}))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	want := asJSON(clean)
	for name, file := range map[string]string{
		"CRLF":       strings.ReplaceAll(clean, "\n", "\r\n") + "\r\n",
		"BOM":        "\ufeff" + clean,
		"UTF-16":     "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"spacing":    "\n\n" + strings.NewReplacer(" ", "\t", ",", " ,\n\n").Replace(clean),
		"no spacing": strings.ReplaceAll(clean, " ", ""),
		"escapes":    strings.NewReplacer("links", `l\u0069nks`, "name", `\u004eame`, "/64", `\/64`).Replace(clean),
		"dashes":     strings.Replace(clean, "02:00:00:0a:0b:0c", "02-00-00-0A-0B-0C", 1),
		"dots":       strings.Replace(clean, "02:00:00:0a:0b:0c", "0200.000a.0b0c", 1),
		"case":       strings.NewReplacer("links", "Links", "name", "NAME", "bridge", "Bridge", "up", "UP", "db8:a:", "DB8:000A:").Replace(clean),
	} {
		if got := asJSON(file); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestPlanFileMistakes(t *testing.T) {
	r := newRouter(t)
	link := func(fields string) string {
		return `{"links": [{"name": "ok", "kind": "bridge"},` + "\n{" + fields + "}]}"
	}
	route := func(fields string) string { return `{"routes": [{` + fields + "}]}" }
	for file, want := range map[string]string{
		"":                           "the file is empty",
		"[]":                         "want a JSON object",
		"{\n\"links\": [,]}":         "line 2: invalid character",
		`{"link": []}`:               `unknown field "link"; did you mean "links"?`,
		`{"links": [], "links": []}`: "links: it is given twice",
		`{"links": [{}]}`:            "links[0]: the row is empty",
		`{"system": "linux"}`:        "belongs to a snapshot's header",

		link(`"name": "eth0", "mut": 9000`):                                                  `line 2: links[1]: unknown field "mut"; did you mean "mtu"?`,
		link(`"name": "eth0", "mtu": "9000"`):                                                `line 2: links[1].mtu: want a whole number`,
		link(`"name": "eth0", "mtu": 1, "mtu": 2`):                                           `links[1].mtu: it is given twice`,
		link(`"name": "eth0", "mtu": null`):                                                  `links[1].mtu: it cannot be cleared`,
		link(`"name": "eth0", "flags": ["upp"]`):                                             `links[1].flags: unknown link flag "upp"`,
		link(`"name": "eth0", "state": "up"`):                                                `links[1].state: only the kernel sets it`,
		link(`"name": "eth0", "mac": "01:00:5e:00:00:01"`):                                   `links[1].mac: 01:00:5e:00:00:01 is not a unicast address`,
		link(`"name": "eth0", "master": "br9"`):                                              `links[1].master: the host has no link "br9"`,
		link(`"name": "eth0", "kind": "bridge"`):                                             `"eth0" is physical`,
		link(`"name": "ok"`):                                                                 `links[1].name: "ok" is in the file twice`,
		link(`"name": "br0", "alt_names": ["wan"]`):                                          `links[1].alt_names: "wan" is taken`,
		link(`"name": "br0", "alt_names": ["v10"]`):                                          `links[1].alt_names: "v10" is taken`,
		link(`"name": "eth1"`):                                                               `links[1].name: the host has no link "eth1"`,
		link(`"name": "x", "kind": "brige"`):                                                 `links[1].kind: ifkit cannot make "x"`,
		link(`"name": "sixteen-bytes-xx", "kind": "ifb"`):                                    `is longer than 15 bytes`,
		link(`"name": "x", "kind": "vlan", "parent": "eth0"`):                                `links[1].details.kind: a VLAN needs`,
		link(`"name": "br0", "kind": "ifb"`):                                                 `needs --prune`,
		link(`"name": "br0", "details": {"kinds": []}`):                                      `links[1].details: unknown field "kinds"`,
		link(`"name": "br0", "details": {"kind": [{"name": "stp", "number": 1}]}`):           `links[1].details.kind[0]: a bridge has no such setting`,
		link(`"name": "br0", "details": {"kind": [{"name": "vlan_protocol", "text": "x"}]}`): `links[1].details.kind: `,

		`{"addresses": [{"link": "eth0", "prefix": "10.0.0.1"}]}`:                                                   `addresses[0].prefix: want an address and a length`,
		`{"name": "a"}` + "\n" + `{"name": "b"}`:                                                                    `line 2: text after the end`,
		route(`"destination": "10.0.0.0/8", "gateway": "192.0.2.1/24"`):                                             `routes[0].gateway: want an IP address without`,
		`{"addresses": [{"link_index": 2, "prefix": "10.0.0.1/8"}]}`:                                                `addresses[0].link: links are known by name`,
		`{"addresses": [{"link": "eth0", "prefix": "10.0.0.1/8"}, {"link": "eth0", "prefix": "10.0.0.1/8"}]}`:       `addresses[1]: address 10.0.0.1/8 on "eth0" is in the file twice`,
		`{"rules": [{"family": "ipv4", "table": 5}]}`:                                                               `rules[0].priority: a rule needs one`,
		route(`"destination": "10.0.0.1/8", "link": "eth0"`):                                                        `routes[0].destination: 10.0.0.1/8 has host bits set`,
		route(`"destination": "10.0.0.0/8", "link": "p1"`):                                                          `routes[0].link: "p1" is down`,
		route(`"destination": "10.0.0.0/8", "nexthop_id": 9`):                                                       `routes[0].nexthop_id: there is no next-hop object 9`,
		route(`"destination": "::/0", "gateway": "2001:db8::8"}, {"destination": "::/0", "gateway": "2001:db8::9"`): `routes[1].destination: an earlier row leads to ::/0 too`,
		route(`"destination": "10.0.0.0/8"`):                                                                        `routes[0].gateway: a new route needs`,
		`{"links": [` + strings.Repeat("1,", 2_000_000) + "1]}":                                                     "more than the limit of 2 million rows",
	} {
		_, err := r.host.PlanFile(t.Context(), strings.NewReader(file), ifkit.PlanOptions{})
		if !errors.Is(err, fs.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s: got %v, want %q", file, err, want)
		}
	}
}

type endlessZeros struct{}

func (endlessZeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestPlanFileRefusesAForeignStreamAtItsStart(t *testing.T) {
	stream := &io.LimitedReader{R: endlessZeros{}, N: 1 << 20}
	if _, err := newRouter(t).host.PlanFile(t.Context(), stream, ifkit.PlanOptions{}); err == nil || stream.N == 0 {
		t.Errorf("got %v with %d bytes unread, want an early error", err, stream.N)
	}
}

func TestPlanFileWithAHeader(t *testing.T) {
	r := newRouter(t)
	var stored bytes.Buffer
	if err := ifkit.WriteSnapshot(&stored, r.snapshot()); err != nil {
		t.Fatal(err)
	}
	plan := r.plan(strings.Replace(stored.String(), `"alias":"uplink"`, `"colour":"red"`, 1), prune)
	if got, want := briefSteps(plan), "~eth0"; got != want { // the absent alias is empty
		t.Errorf("got %q, want %q", got, want)
	}
	if want := `unknown field "links.colour" is not applied`; !slices.Contains(plan.Warnings, want) {
		t.Errorf("warnings: got %q, want %q", plan.Warnings, want)
	}

	for name, spoil := range map[string]func(*core.Snapshot){
		"of another system": func(s *core.Snapshot) { s.System = core.FreeBSD },
		"not consistent":    func(s *core.Snapshot) { s.Consistent = false },
	} {
		s := r.snapshot()
		spoil(s)
		if _, err := r.host.Plan(t.Context(), s, prune); !errors.Is(err, fs.ErrInvalid) {
			t.Errorf("a snapshot %s: got %v, want %v", name, err, fs.ErrInvalid)
		}
	}
}
