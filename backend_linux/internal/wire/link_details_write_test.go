package wire

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
	"github.com/ifkit/ifkit/internal/testkit/fakelinux"
)

var inAnyOrder = cmpopts.SortSlices(func(a, b core.Setting) bool { return a.Name+a.Text < b.Name+b.Text })

// asRead decodes the attributes of a list as if the kernel had sent them.
func asRead(t *testing.T, group setting.Group, attrs []byte) core.Settings {
	t.Helper()
	b := fakelinux.Builder{Order: binary.NativeEndian}
	switch group.Place {
	case setting.OfKind:
		attrs = b.Attr(18, b.Text(1, group.Kind), b.Attr(2, attrs))
	case setting.OfPort:
		attrs = b.Attr(18, b.Text(4, group.Kind), b.Attr(5, attrs))
	}
	details, err := detailsOf(&Decoder{Order: NativeOrder()}, b, attrs)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Concat(details.Device, details.Kind, details.Port)
}

func allFields(table attrTable) (all []*field) {
	for _, fields := range table {
		for i := range fields {
			all = append(all, allFields(fields[i].inner)...)
			if fields[i].setting != nil {
				all = append(all, &fields[i])
			}
		}
	}
	return all
}

func TestEveryDefinitionHasAFieldAndEveryFieldADefinition(t *testing.T) {
	for _, table := range setting.LinuxLinkTables() {
		var wired []*setting.Definition
		for _, f := range allFields(driverOf(table.Group).attrs) {
			wired = append(wired, f.setting)
			if !slices.Contains(table.Settings, f.setting) {
				t.Errorf("%+v: %s is decoded, but not in the group's table of definitions", table.Group, f.setting.Name)
			}
		}
		for _, definition := range table.Settings {
			if !slices.Contains(wired, definition) {
				t.Errorf("%+v: no attribute holds %s", table.Group, definition.Name)
			}
		}
	}
}

func TestEveryFieldGivesItsDefinitionsType(t *testing.T) {
	for _, table := range setting.LinuxLinkTables() {
		for _, f := range allFields(driverOf(table.Group).attrs) {
			var fitting []setting.Type
			switch {
			case f.words != nil:
				fitting = []setting.Type{setting.Word}
			case f.form == formPresence, f.form == formAsked, f.form == formMasked, f.mask != 0 && f.mask&(f.mask-1) == 0:
				fitting = []setting.Type{setting.Switch}
			case f.form == formUint32 && strings.HasSuffix(f.setting.Name, "_index") && f.setting != &setting.ERSPANIndex:
				fitting = []setting.Type{setting.LinkIndex}
			case f.form.isNumber():
				fitting = []setting.Type{setting.Number, setting.Switch}
			case f.form == formIPv4, f.form == formIPv6:
				fitting = []setting.Type{setting.Address}
			case f.form == formMAC:
				fitting = []setting.Type{setting.MAC}
			default:
				fitting = []setting.Type{setting.Text}
			}
			if !slices.Contains(fitting, f.setting.Type) {
				t.Errorf("%+v: %s has type %d, want one of %v", table.Group, f.setting.Name, f.setting.Type, fitting)
			}
		}
	}
}

func sampleOf(f *field) core.Setting {
	s := core.Setting{Name: f.setting.Name}
	switch {
	case f.words != nil:
		s.Text = f.words[len(f.words)-1].text
	case f.setting.Type == setting.Switch:
		s.Number = 1
	case f.form.isNumber() && (f.form.size() == 1 || f.mask == trafficClassMask):
		s.Number = 0xa5
	case f.form.isNumber():
		s.Number = 0x1234
	default:
		s.Text = map[form]string{
			formHex: "0102030405060708", formMAC: "01:80:c2:00:00:08", formIPv4: "192.0.2.1", formIPv6: "2001:db8::1", formPair: "1:2",
		}[f.form]
	}
	return s
}

func TestEveryWritableSettingDecodesToItself(t *testing.T) {
	for _, table := range setting.LinuxLinkTables() {
		for _, f := range allFields(driverOf(table.Group).attrs) {
			// The kernel reports the last in another form than it takes.
			if f.setting.Role >= setting.Reported || f.form == formAsked {
				continue
			}
			want := sampleOf(f)
			read := asRead(t, table.Group, EncodeSettings(table.Group, core.Settings{want}))
			got := slices.DeleteFunc(read, func(s core.Setting) bool { return s == core.Setting{Name: s.Name} })
			if diff := cmp.Diff(core.Settings{want}, got); diff != "" {
				t.Errorf("%+v (-want +got):\n%s", table.Group, diff)
			}
		}
	}
}

func TestANewLinkRefusesWhatItWouldLose(t *testing.T) {
	for _, c := range []struct {
		kind     string
		parent   int
		settings core.Settings
		want     error
	}{
		{"vlan", 1, core.Settings{{Name: "vni"}}, errors.ErrUnsupported},
		{"vlan", 1, core.Settings{{Name: ""}}, errors.ErrUnsupported},
		{"can", 0, core.Settings{{Name: "bitrate", Number: 1}}, errors.ErrUnsupported},
		{"ipip", 0, core.Settings{{Name: "isatap", Number: 1}}, errors.ErrUnsupported},
		{"gre", 0, core.Settings{{Name: "erspan_index", Number: 1}}, errors.ErrUnsupported},
		{"vlan", 1, core.Settings{{Name: "id", Number: 1 << 16}}, fs.ErrInvalid},
		{"vlan", 1, core.Settings{{Name: "id", Text: "5"}}, fs.ErrInvalid},
		{"vlan", 1, core.Settings{{Name: "gvrp", Number: 2}}, fs.ErrInvalid},
		{"vlan", 1, core.Settings{{Name: "protocol", Text: "802.1Q", Number: 1}}, fs.ErrInvalid},
		{"vlan", 1, core.Settings{{Name: "ingress_qos", Text: "1"}}, fs.ErrInvalid},
		{"vlan", 1, core.Settings{{Name: "id", Number: 1}, {Name: "id", Number: 2}}, fs.ErrInvalid},
		{"gre", 0, core.Settings{{Name: "remote", Text: "2001:db8::1"}}, fs.ErrInvalid},
		{"gre", 0, core.Settings{{Name: "remote", Number: 5}}, fs.ErrInvalid},
		{"vxlan", 0, core.Settings{{Name: "remote", Text: "fe80::1%eth0"}}, fs.ErrInvalid},
		{"ip6gre", 0, core.Settings{{Name: "flow_label", Number: 1 << 20}}, fs.ErrInvalid},
		{"vxlan", 2, core.Settings{{Name: "underlay_index", Number: 3}}, fs.ErrInvalid},
		{"bridge", 2, nil, fs.ErrInvalid},
	} {
		if _, err := EncodeNewLink(c.kind, c.parent, c.settings); !errors.Is(err, c.want) {
			t.Errorf("%s on %d with %+v: got %v, want %v", c.kind, c.parent, c.settings, err, c.want)
		}
	}
}

func TestANewLinksSettingsAreCompleted(t *testing.T) {
	for _, c := range []struct {
		kind        string
		parent      int
		given, want core.Settings
	}{
		{"vxlan", 2, nil, core.Settings{{Name: "underlay_index", Number: 2}}},
		{"vxlan", 2, core.Settings{{Name: "underlay_index", Number: 2}}, core.Settings{{Name: "underlay_index", Number: 2}}},
		{"bridge", 0, core.Settings{{Name: "bridge_id", Text: "x"}, {Name: "gc_timer", Number: 5}, {Name: "priority"}}, core.Settings{{Name: "priority"}}},
		{"gre", 0, core.Settings{{Name: "input_key"}}, core.Settings{{Name: "input_key"}, {Name: "input_keyed", Number: 1}}},
		{"gre", 0, core.Settings{{Name: "input_key"}, {Name: "input_keyed"}}, core.Settings{{Name: "input_key"}, {Name: "input_keyed"}}},
		{"geneve", 0, core.Settings{{Name: "ttl", Number: 9}, {Name: "ttl_inherit"}}, core.Settings{{Name: "ttl", Number: 9}}},
		{
			"macsec", 1, core.Settings{{Name: "sci", Text: "0200000000a10003"}, {Name: "icv_length", Number: 16}, {Name: "send_sci"}},
			core.Settings{{Name: "icv_length", Number: 16}, {Name: "send_sci"}, {Name: "port", Number: 3}},
		},
		{"bond", 0, core.Settings{{Name: "lacp_rate", Text: "slow"}}, core.Settings{{Name: "lacp_rate", Text: "slow"}}},
		{
			"bond", 0, core.Settings{{Name: "lacp_rate", Text: "fast"}, {Name: "packets_per_port", Number: 1}, {Name: "up_delay"}},
			core.Settings{{Name: "lacp_rate", Text: "fast"}},
		},
	} {
		got, err := EncodeNewLink(c.kind, c.parent, c.given)
		if err != nil {
			t.Fatalf("%s with %+v: %v", c.kind, c.given, err)
		}
		if diff := cmp.Diff(c.want, got.Settings); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.kind, diff)
		}
	}
}

func TestAnUpdateKeepsWhatItDoesNotList(t *testing.T) {
	ttl, remote, id := core.Setting{Name: "ttl", Number: 9}, core.Setting{Name: "remote", Text: "192.0.2.1"}, core.Setting{Name: "id", Number: 5}
	for _, c := range []struct {
		kind                  string
		current, wanted, want core.Settings
		wantErr               error
	}{
		{kind: "gre", current: core.Settings{{Name: "ttl"}, remote}, wanted: core.Settings{ttl}, want: core.Settings{ttl, remote}},
		{kind: "gre", current: core.Settings{ttl, remote}, wanted: core.Settings{ttl}},
		{kind: "gre", current: core.Settings{ttl}, wanted: core.Settings{{Name: "remote"}, {Name: "underlay_index"}}},
		{kind: "gre", current: core.Settings{remote}, wanted: core.Settings{{Name: "remote"}}, want: core.Settings{{Name: "remote", Text: "0.0.0.0"}}},
		{kind: "vxlan", current: core.Settings{id, {Name: "ttl"}, remote}, wanted: core.Settings{id, ttl}, want: core.Settings{ttl}},
		{kind: "vxlan", current: core.Settings{id}, wanted: core.Settings{{Name: "id", Number: 6}}, wantErr: errors.ErrUnsupported},
		{kind: "bridge", current: core.Settings{{Name: "root_port"}}, wanted: core.Settings{{Name: "root_port", Number: 1}}, wantErr: errors.ErrUnsupported},
		{
			kind: "macvlan", current: core.Settings{{Name: "no_promiscuous", Number: 1}, {Name: "no_destination"}},
			wanted: core.Settings{{Name: "no_destination", Number: 1}}, want: core.Settings{{Name: "no_promiscuous", Number: 1}, {Name: "no_destination", Number: 1}},
		},
		{
			kind: "macsec", current: core.Settings{{Name: "icv_length", Number: 16}, {Name: "window", Number: 3}},
			wanted: core.Settings{{Name: "encrypt", Number: 1}}, want: core.Settings{{Name: "encrypt", Number: 1}, {Name: "window", Number: 3}},
		},
		{
			kind: "vlan", current: core.Settings{{Name: "egress_qos", Text: "1:2"}},
			wanted: core.Settings{{Name: "egress_qos", Text: "3:4"}}, want: core.Settings{{Name: "egress_qos", Text: "1:0"}, {Name: "egress_qos", Text: "3:4"}},
		},
	} {
		got, err := SettingsToSend(setting.Group{Place: setting.OfKind, Kind: c.kind}, c.wanted, c.current)
		if !errors.Is(err, c.wantErr) {
			t.Errorf("%s, %+v: got error %v, want %v", c.kind, c.wanted, err, c.wantErr)
		}
		if diff := cmp.Diff(c.want, got, inAnyOrder); diff != "" {
			t.Errorf("%s, %+v (-want +got):\n%s", c.kind, c.wanted, diff)
		}
	}
}
