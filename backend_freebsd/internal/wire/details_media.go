package wire

import (
	"fmt"
	"strconv"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// ethernetMedia names the subtypes, by number.
var ethernetMedia = [...]string{
	"autoselect", "manual", "none", "10baseT/UTP", "10base2/BNC", "10base5/AUI", "100baseTX",
	"100baseFX", "100baseT4", "100baseVG", "100baseT2", "1000baseSX", "10baseSTP", "10baseFL",
	"1000baseLX", "1000baseCX", "1000baseT", "homePNA", "10Gbase-LR", "10Gbase-SR", "10Gbase-CX4",
	"2500BaseSX", "10Gbase-Twinax", "10Gbase-Twinax-Long", "10Gbase-LRM", "Unknown", "10Gbase-T",
	"40Gbase-CR4", "40Gbase-SR4", "40Gbase-LR4", "1000Base-KX", "Other", "10GBase-KX4", "10GBase-KR",
	"10GBase-CR1", "20GBase-KR2", "2500Base-KX", "2500Base-T", "5000Base-T", "PCIExpress-50G",
	"PCIExpress-25G", "1000Base-SGMII", "10GBase-SFI", "40GBase-XLPPI", "1000Base-CX-SGMII",
	"40GBase-KR4", "10GBase-ER", "100GBase-CR4", "100GBase-SR4", "100GBase-KR4", "100GBase-LR4",
	"56GBase-R4", "100BaseT", "25GBase-CR", "25GBase-KR", "25GBase-SR", "50GBase-CR2", "50GBase-KR2",
	"25GBase-LR", "10GBase-AOC", "25GBase-ACC", "25GBase-AOC", "100M-SGMII", "2500Base-X",
	"5000Base-KR", "25GBase-T", "25GBase-CR-S", "25GBase-CR1", "25GBase-KR-S", "5000Base-KR-S",
	"5000Base-KR1", "25G-AUI", "40G-XLAUI", "40G-XLAUI-AC", "40GBase-ER4", "50GBase-SR2", "50GBase-LR2",
	"50G-LAUI2-AC", "50G-LAUI2", "50G-AUI2-AC", "50G-AUI2", "50GBase-CP", "50GBase-SR", "50GBase-LR",
	"50GBase-FR", "50GBase-KR-PAM4", "25GBase-KR1", "50G-AUI1-AC", "50G-AUI1", "100G-CAUI4-AC",
	"100G-CAUI4", "100G-AUI4-AC", "100G-AUI4", "100GBase-CR-PAM4", "100GBase-KR-PAM4", "100GBase-CP2",
	"100GBase-SR2", "100GBase-DR", "100GBase-KR2-PAM4", "100G-CAUI2-AC", "100G-CAUI2", "100G-AUI2-AC",
	"100G-AUI2", "200GBase-CR4-PAM4", "200GBase-SR4", "200GBase-FR4", "200GBase-LR4", "200GBase-DR4",
	"200GBase-KR4-PAM4", "200G-AUI4-AC", "200G-AUI4", "200G-AUI8-AC", "200G-AUI8", "400GBase-FR8",
	"400GBase-LR8", "400GBase-DR4", "400G-AUI8-AC", "400G-AUI8", "50GBase-KR4", "40GBase-LM4",
	"100baseBX", "1000baseBX",
}

var mediaOptions = [...]struct {
	bit  uint32
	name string
}{
	{1 << 20, "full-duplex"}, {1 << 21, "half-duplex"}, {1 << 22, "flowcontrol"}, {1 << 24, "flag0"},
	{1 << 25, "flag1"}, {1 << 26, "flag2"}, {1 << 27, "hw-loopback"},
	{1 << 8, "master"}, {1 << 9, "rxpause"}, {1 << 10, "txpause"},
}

// decodeMedium reads a media word, if it is one of Ethernet's that has a name.
func decodeMedium(word uint32) (core.Medium, bool) {
	const typeMask, ethernet = 0xe0, 0x20
	subtype := word&0x1f | word&0x7800>>6
	if word&typeMask != ethernet || subtype >= uint32(len(ethernetMedia)) {
		return core.Medium{}, false
	}
	medium := core.Medium{Type: "Ethernet", Subtype: ethernetMedia[subtype], Instance: uint8(word >> 28)}
	for _, option := range &mediaOptions {
		if word&option.bit != 0 {
			medium.Options = append(medium.Options, option.name)
		}
	}
	return medium, true
}

// The fields of struct ifmediareq.
const (
	mediaSelectedAt = valueAt
	mediaStatusAt   = valueAt + 8
	mediaActiveAt   = valueAt + 12
	mediaCountAt    = valueAt + 16
)

// Media returns the state of the physical layer, or nil. Only the extended
// request tells the newer media apart, and not every driver knows it.
func (q *Inquiry) Media(extended bool) *core.LinkMedia {
	request := uint8(getMedia)
	if extended {
		request = getExtendedMedia
	}
	pointerAt := bsdkernel.Padded(mediaCountAt+4, q.PointerSize)
	for size := 256; size <= maxBuffer; size *= 16 {
		call := q.requestInto(request, pointerAt+q.PointerSize, pointerAt, size)
		q.PutUint32(call.Arg[mediaCountAt:], uint32(size/4))
		sent := q.send(call)
		if !sent && q.Refusal != bsdkernel.E2BIG {
			return nil
		}
		if count := q.Uint32(call.Arg[mediaCountAt:]); sent && count <= uint32(size/4) {
			return q.decodeMedia(call.Arg, call.Buffer[:4*count])
		}
	}
	q.Omit("media")
	return nil
}

func (q *Inquiry) decodeMedia(arg, list []byte) *core.LinkMedia {
	const carrierKnown, carrier = 1, 2
	if len(list) == 0 {
		return nil
	}
	var unknown core.Optional[uint32]
	decode := func(field []byte) core.Medium {
		medium, known := decodeMedium(q.Uint32(field))
		if !known {
			unknown = core.Some(q.Uint32(field))
		}
		return medium
	}
	media := &core.LinkMedia{Selected: decode(arg[mediaSelectedAt:])}
	if q.Uint32(arg[mediaActiveAt:]) != q.Uint32(arg[mediaSelectedAt:]) {
		media.Active = new(decode(arg[mediaActiveAt:]))
	}
	if status := q.Uint32(arg[mediaStatusAt:]); status&carrierKnown != 0 {
		media.Carrier = core.Some(status&carrier != 0)
	}
	if unknown.Valid {
		media = nil
	}
	for ; media != nil && len(list) > 0; list = list[4:] {
		if medium := decode(list); medium.Type != "" {
			media.Supported = append(media.Supported, medium)
		}
	}
	if unknown.Valid {
		q.Omit(fmt.Sprintf("medium %#x", unknown.Value))
	}
	return media
}

// DownReason returns the driver's explanation for the lack of a carrier.
func (q *Inquiry) DownReason() string {
	const size, inWords, byCode = valueAt + 72, 1, 2
	switch value := q.value(getDownReason, size); {
	case value == nil:
	case q.Uint32(value) == inWords:
		return q.cString(value[8:])
	case q.Uint32(value) == byCode:
		return "vendor code " + strconv.Itoa(int(int32(q.Uint32(value[4:]))))
	}
	return ""
}
