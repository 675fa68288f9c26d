package wire

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/testkit/fakelinux"
)

func detailsOf(d *Decoder, b fakelinux.Builder, attrs ...[]byte) (*core.LinkDetails, error) {
	var link core.Link
	d.With = core.WithDetails
	_, err := d.Link(slices.Concat(b.Link(1, false)[:linkHeaderLen], b.Text(linkName, "x"), slices.Concat(attrs...)), &link)
	return link.Details, err
}

func TestLinkDetails(t *testing.T) {
	inBothOrders(t, func(t *testing.T, d *Decoder, b fakelinux.Builder) {
		vlan := b.Attr(2, b.Attr(5, []byte{0x88, 0xa8}), b.Attr(1, b.U16(260)), b.Attr(2, b.U32(1, 3)), b.Attr(4, b.Attr(1, b.U32(1, 2))), b.Attr(99, b.U32(1)))
		port := b.Attr(5, b.Attr(1, []byte{9}), b.Attr(13, []byte{0x80, 0, 2, 0, 0, 0, 0, 1}), b.Attr(34, b.U32(0)))
		got, err := detailsOf(d, b,
			b.Attr(50, b.U32(68)), b.Attr(34, []byte{0xab, 1}), b.Attr(14, make([]byte, 24), b.U16(300), []byte{0, 0}),
			b.Attr(26, b.Attr(2, b.Attr(8, []byte{0})), b.Attr(10, b.Attr(8, []byte{1}))),
			b.Attr(linkInfo, b.Text(1, "vlan"), vlan, b.Text(4, "bridge"), port))
		want := &core.LinkDetails{
			Device: core.Settings{
				{Name: "min_mtu", Number: 68}, {Name: "port_id", Text: "ab01"}, {Name: "irq", Number: 300}, {Name: "ipv6_addr_gen_mode", Text: "none"},
			},
			Kind: core.Settings{
				{Name: "protocol", Text: "802.1ad"}, {Name: "id", Number: 260}, {Name: "reorder_header", Number: 1}, {Name: "gvrp"},
				{Name: "ingress_qos", Text: "1:2"},
			},
			Port: core.Settings{{Name: "state", Number: 9}, {Name: "designated_root", Text: "8000.02:00:00:00:00:01"}},
		}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("error %v\n%s", err, diff)
		}

		if got, err := detailsOf(d, b, b.Attr(linkInfo, b.Text(1, "gre"), vlan)); err != nil || got.Omitted != "gre settings" {
			t.Errorf("an unknown kind gives %+v, %v", got, err)
		}
		short := b.Attr(2, b.Attr(4, b.Attr(1, b.U32(1))))
		if _, err := detailsOf(d, b, b.Attr(linkInfo, b.Text(1, "vlan"), short)); !errors.Is(err, ErrMalformed) {
			t.Errorf("a short value gives %v", err)
		}
	})
}

func TestEncodedSettingsDecodeToThemselves(t *testing.T) {
	b := fakelinux.Builder{Order: binary.NativeEndian}
	for kind, want := range map[string]core.Settings{
		"vlan":    {{Name: "id", Number: 5}, {Name: "protocol", Text: "802.1Q"}, {Name: "reorder_header"}, {Name: "mvrp", Number: 1}},
		"macvlan": {{Name: "mode", Text: "bridge"}, {Name: "no_promiscuous", Number: 1}, {Name: "no_destination", Number: 1}},
		"bridge":  {{Name: "multicast_query_interval", Number: 1 << 40}, {Name: "group_address", Text: "01:80:c2:00:00:08"}},
		"vxlan": {
			{Name: "remote", Text: "2001:db8::1"}, {Name: "local", Text: "192.0.2.1"}, {Name: "remote_port", Number: 4789},
			{Name: "source_port_min", Number: 300}, {Name: "source_port_max", Number: 400}, {Name: "flow_label", Number: 0x12345},
			{Name: "group_policy", Number: 1},
		},
	} {
		attrs, err := EncodeKindSettings(kind, want)
		if err != nil {
			t.Fatal(err)
		}
		var data []byte
		for _, attr := range attrs {
			data = append(data, b.Attr(attr.Type, attr.Value)...)
		}
		got, err := detailsOf(&Decoder{Order: NativeOrder()}, b, b.Attr(linkInfo, b.Text(1, kind), b.Attr(2, data)))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got.Kind); diff != "" {
			t.Errorf("%s:\n%s", kind, diff)
		}
	}
}

func TestEncodingRefusesWhatItWouldLose(t *testing.T) {
	for _, c := range []struct {
		settings core.Settings
		want     error
	}{
		{core.Settings{{Name: "vni"}}, errors.ErrUnsupported},
		{core.Settings{{Name: "ingress_qos", Text: "1:2"}}, errors.ErrUnsupported},
		{core.Settings{{Name: ""}}, errors.ErrUnsupported},
		{core.Settings{{Name: "id", Number: 1 << 16}}, fs.ErrInvalid},
		{core.Settings{{Name: "id", Text: "five"}}, fs.ErrInvalid},
		{core.Settings{{Name: "id", Number: 1}, {Name: "id", Number: 2}}, fs.ErrInvalid},
	} {
		if _, err := EncodeKindSettings("vlan", c.settings); !errors.Is(err, c.want) {
			t.Errorf("%+v: got %v, want %v", c.settings, err, c.want)
		}
	}
}

func TestEverySettingIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	fields := slices.Concat(deviceFields, vlanFields, macvlanFields, vxlanFields, tunFields, vrfFields, bridgeFields, bridgePortFields, bondFields, bondPortFields)
	for i := 0; i < len(fields); i++ {
		fields = append(fields, fields[i].inner...)
		if name := fields[i].name; name != "" && !strings.Contains(string(page), "`"+name+"`") {
			t.Errorf("docs/settings.md lacks %s", name)
		}
	}
}
