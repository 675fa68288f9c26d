package wire

import (
	"encoding/binary"
	"math"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/setting"
)

const (
	seg6Header = 1 // SEG6_IPTUNNEL_SRH: the mode, and then a segment routing header
	seg6Source = 2 // SEG6_IPTUNNEL_SRC
)

// The segment routing header of RFC 8754: 8 bytes, the segments from the last
// to the first, and then options.
const (
	srhFixedLen    = 8
	srhRoutingType = 4
	srhFlagHMAC    = 1 << 3 // SR6_FLAG1_HMAC
	srhOptionHMAC  = 5      // SR6_TLV_HMAC
	srhHMACLen     = 40     // its type, its length, 2 reserved bytes, a key's ID and a digest
)

func decodeSeg6(attrs *Attrs) (settings core.Settings, whole bool) {
	var source netip.Addr
	for attrs.Next() {
		switch {
		case attrs.Type == seg6Source:
			source = attrs.Addr(familyIPv6)
		case attrs.Type == seg6Header && attrs.Holds(4+srhFixedLen):
			settings, whole = decodeSegments(attrs.order.Uint32(attrs.Data), attrs.Data[4:])
		default:
			return nil, false
		}
	}
	return withSpecified(settings, setting.EncapSource, source), whole
}

// decodeSegments takes only a header that segmentHeader would write again.
func decodeSegments(mode uint32, srh []byte) (settings core.Settings, whole bool) {
	end := srhFixedLen + 16*(int(srh[4])+1)
	if mode >= uint32(len(setting.Seg6Modes)) || len(srh) < end {
		return nil, false
	}
	settings = withText(settings, setting.EncapMode, setting.Seg6Modes[mode])
	var segments []netip.Addr
	for at := end - 16; at >= srhFixedLen; at -= 16 {
		segment := netip.AddrFrom16([16]byte(srh[at:]))
		segments, settings = append(segments, segment), withText(settings, setting.EncapSegment, segment.String())
	}
	var keyID uint32
	if len(srh) == end+srhHMACLen {
		keyID = binary.BigEndian.Uint32(srh[end+4:])
	}
	// The first byte is the next header's type, which the kernel sets in each packet.
	return withNonZero(settings, setting.EncapHMACKey, uint64(keyID)), slices.Equal(srh[1:], segmentHeader(segments, keyID)[1:])
}

func segmentHeader(segments []netip.Addr, hmacKeyID uint32) []byte {
	last := uint8(len(segments) - 1)
	srh := []byte{2: srhRoutingType, 3: last, 4: last, srhFixedLen - 1: 0}
	for _, segment := range slices.Backward(segments) {
		srh = append(srh, segment.AsSlice()...)
	}
	if hmacKeyID != 0 {
		option := [srhHMACLen]byte{srhOptionHMAC, srhHMACLen - 2}
		binary.BigEndian.PutUint32(option[4:], hmacKeyID)
		srh = append(srh, option[:]...)
		srh[5] = srhFlagHMAC
	}
	srh[1] = uint8(len(srh)/8 - 1)
	return srh
}

func encodeSeg6(b *netlink.Builder, settings core.Settings) (err error) {
	mode, keyID := -1, uint32(0)
	var segments []netip.Addr
	var addr netip.Addr
	for _, s := range settings {
		switch s.Name {
		case setting.EncapMode.Name:
			mode = slices.Index(setting.Seg6Modes[:], s.Text)
		case setting.EncapSource.Name:
			addr, err = settingAddr(s, core.IPv6)
			b.Addr(seg6Source, addr)
		case setting.EncapSegment.Name:
			addr, err = settingAddr(s, core.IPv6)
			segments = append(segments, addr)
		case setting.EncapHMACKey.Name:
			keyID, err = uint32(s.Number), needBits(s, 32)
		}
		if err != nil {
			return err
		}
	}
	if mode < 0 || len(segments) == 0 {
		return unwritable("a seg6 encapsulation needs a %q of %q, and a %q", setting.EncapMode.Name, setting.Seg6Modes, setting.EncapSegment.Name)
	}
	// In a packet's own header, the kernel writes its destination over the last segment.
	if setting.Seg6Modes[mode] == setting.Seg6Inline && !segments[len(segments)-1].IsUnspecified() {
		segments = append(segments, netip.IPv6Unspecified())
	}
	srh := segmentHeader(segments, keyID)
	if len(srh)/8-1 > math.MaxUint8 {
		return unwritable("%d segments do not fit a routing header", len(segments))
	}
	b.Bytes(seg6Header, append(binary.NativeEndian.AppendUint32(nil, uint32(mode)), srh...))
	return nil
}
