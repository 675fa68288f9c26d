package wire

import (
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"net/netip"
	"slices"
	"strconv"
	"sync"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/setting"
)

// detailsReader decodes lists of settings into room of its own, so that each
// list that it returns is allocated once and at its exact size.
type detailsReader struct {
	order        netlink.Order
	device, list core.Settings
	// unknown is set by an attribute or a flag that no table has.
	unknown bool
	// devices are the latest distinct lists. Most links of a large host have one of a few.
	devices    [8]core.Settings
	nextDevice int
}

var detailsReaders sync.Pool

// linkDetails walks the attributes of the decoded link l again, for its details.
func (d *Decoder) linkDetails(body []byte, l *core.Link) (*core.LinkDetails, error) {
	const info = 18 // IFLA_LINKINFO
	r, _ := detailsReaders.Get().(*detailsReader)
	if r == nil {
		r = new(detailsReader)
	}
	defer detailsReaders.Put(r)
	r.order, r.device = netlink.Order(d.Order), r.device[:0]

	details := new(core.LinkDetails)
	attrs := r.order.Attrs(body)
	for attrs.Next() {
		if attrs.Type == info {
			attrs.Fail(r.readKindAndPort(attrs.Nested(), l, details))
		} else if int(attrs.Type) < len(deviceAttrs) && deviceAttrs[attrs.Type] != nil {
			r.device = r.appendAttr(r.device, &attrs, deviceAttrs[attrs.Type])
		}
	}
	details.Device = r.sharedDevice()
	return details, attrs.Err
}

func (r *detailsReader) sharedDevice() core.Settings {
	for _, recent := range &r.devices {
		if slices.Equal(recent, r.device) {
			return recent
		}
	}
	list := exactCopy(r.device)
	r.devices[r.nextDevice] = list
	r.nextDevice = (r.nextDevice + 1) % len(r.devices)
	return list
}

func exactCopy(list core.Settings) core.Settings {
	if len(list) == 0 {
		return nil
	}
	return append(make(core.Settings, 0, len(list)), list...)
}

func (r *detailsReader) readKindAndPort(attrs netlink.Attrs, l *core.Link, details *core.LinkDetails) error {
	const (
		data     = 2 // IFLA_INFO_DATA
		portData = 5 // IFLA_INFO_SLAVE_DATA
	)
	for attrs.Next() {
		switch attrs.Type {
		case data:
			details.Kind = r.readList(&attrs, kindDriver(l.Kind), l.Kind, details)
		case portData:
			details.Port = r.readList(&attrs, portDriver(l.MasterKind), l.MasterKind, details)
		}
	}
	return attrs.Err
}

// readList names in details.Omitted what it cannot read.
func (r *detailsReader) readList(nest *netlink.Attrs, known *driver, kind string, details *core.LinkDetails) core.Settings {
	if known == nil || known.attrs == nil {
		if len(nest.Data) > 0 {
			details.Omitted = kind + setting.Unread
		}
		return nil
	}
	r.unknown = false
	r.list = r.appendNest(r.list[:0], nest, known.attrs)
	if r.unknown && details.Omitted == "" {
		details.Omitted = setting.Partly + kind + setting.Unread
	}
	return exactCopy(r.list)
}

func (r *detailsReader) appendNest(list core.Settings, nest *netlink.Attrs, table attrTable) core.Settings {
	attrs := nest.Nested()
	for attrs.Next() {
		if int(attrs.Type) < len(table) && table[attrs.Type] != nil {
			list = r.appendAttr(list, &attrs, table[attrs.Type])
		} else {
			r.unknown = true
		}
	}
	nest.Fail(attrs.Err)
	return list
}

// appendAttr appends what the current attribute holds.
func (r *detailsReader) appendAttr(list core.Settings, attrs *netlink.Attrs, fields []field) core.Settings {
	var knownBits uint32
	for i := range fields {
		f := &fields[i]
		knownBits |= f.mask
		switch {
		case f.form == formIgnored:
		case f.form == formNest:
			list = r.appendNest(list, attrs, f.inner)
		case f.setting.Repeats:
			items := attrs.Nested()
			for items.Next() {
				list = r.appendText(list, &items, f)
			}
			attrs.Fail(items.Err)
		case f.form.isNumber():
			list = r.appendNumber(list, attrs, f)
		default:
			list = r.appendText(list, attrs, f)
		}
	}
	if fields[0].form == formMasked && attrs.Uint32()&^knownBits != 0 {
		r.unknown = true
	}
	return list
}

func (r *detailsReader) appendNumber(list core.Settings, a *netlink.Attrs, f *field) core.Settings {
	if !a.Holds(int(f.offset) + f.form.size()) {
		return list
	}
	var n uint64
	switch data := a.Data[f.offset:]; f.form {
	case formUint8, formAsked:
		n = uint64(data[0])
	case formUint16:
		n = uint64(r.order.Uint16(data))
	case formUint32:
		n = uint64(r.order.Uint32(data))
	case formUint64:
		n = r.order.Uint64(data)
	case formBig16:
		n = uint64(binary.BigEndian.Uint16(data))
	case formBig32:
		n = uint64(binary.BigEndian.Uint32(data))
	case formBig64:
		n = binary.BigEndian.Uint64(data)
	case formMasked:
		if r.order.Uint32(data[4:])&f.mask == 0 {
			return list
		}
		n = uint64(r.order.Uint32(data))
	default: // formPresence
		n = 1
	}
	if f.mask != 0 {
		n = (n & uint64(f.mask)) >> bits.TrailingZeros32(f.mask)
	}
	if f.setting.Type == setting.Switch {
		n = min(n, 1)
	}
	if n == 0 && f.sparse {
		return list
	}
	for _, w := range f.words {
		if w.number == n {
			return append(list, core.Setting{Name: f.setting.Name, Text: w.text})
		}
	}
	return append(list, core.Setting{Name: f.setting.Name, Number: n})
}

func (r *detailsReader) appendText(list core.Settings, a *netlink.Attrs, f *field) core.Settings {
	var text string
	switch f.form {
	case formHex:
		text = hex.EncodeToString(a.Data)
	case formMAC:
		text = core.HardwareAddr(a.Data).String()
	case formIPv4, formIPv6:
		size := 4
		if f.form == formIPv6 {
			size = 16
		}
		addr, _ := netip.AddrFromSlice(leadingBytes(a, size))
		if f.sparse && addr.IsUnspecified() {
			return list
		}
		text = addr.String()
	case formBridgeID:
		id := leadingBytes(a, 8)
		text = hex.EncodeToString(id[:2]) + "." + core.HardwareAddr(id[2:]).String()
	case formPair:
		pair := leadingBytes(a, 8)
		text = strconv.FormatUint(uint64(r.order.Uint32(pair)), 10) + ":" + strconv.FormatUint(uint64(r.order.Uint32(pair[4:])), 10)
	default: // formText
		text = a.String()
	}
	return append(list, core.Setting{Name: f.setting.Name, Text: text})
}

// leadingBytes returns the first bytes of the value, or zeros if it is too short.
func leadingBytes(a *netlink.Attrs, size int) []byte {
	if !a.Holds(size) {
		return make([]byte, size)
	}
	return a.Data[:size]
}
