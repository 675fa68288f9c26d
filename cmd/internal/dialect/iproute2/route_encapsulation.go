package iproute2

import (
	"slices"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// encapsulation takes the words after "encap". room is at least what the result
// takes up in ip's request.
func (a *args) encapsulation() (encapsulation core.Encapsulation, room int) {
	kind := a.nextKeyword()
	if len(a.words) < 2 { // ip wants that many, whatever the kind
		a.notNative()
	}
	var settings core.Settings
	switch kind {
	case setting.EncapMPLS:
		settings = a.labelStack()
	case setting.EncapIP:
		settings = a.tunnelKey(core.IPv4, "ttl", "tos")
	case setting.EncapIP6:
		settings = a.tunnelKey(core.IPv6, "hoplimit", "tc")
	case setting.EncapSeg6:
		settings = a.segments()
	default:
		a.notNative()
	}
	// ip cuts a list short that does not fit its buffers.
	const mostSettings, fixedRoom, roomOfSetting = 24, 64, 20
	if len(settings) > mostSettings {
		a.notNative()
	}
	return core.NewEncapsulation(kind, settings), fixedRoom + roomOfSetting*len(settings)
}

func (a *args) labelStack() (settings core.Settings) {
	for word := range strings.SplitSeq(a.next(), "/") {
		label, ok := parseNumber(word, 20)
		if !ok {
			a.notNative()
		}
		a.addSetting(&settings, setting.EncapLabel, label, "")
	}
	for a.is("ttl") {
		a.addSetting(&settings, setting.EncapTTL, a.number(8, "\"ttl\" value is invalid\n"), "")
	}
	return settings
}

func (a *args) tunnelKey(family core.Family, ttlWord, tosWord string) (settings core.Settings) {
	for {
		switch {
		case a.is("id"):
			a.addSetting(&settings, setting.EncapID, a.number(64, "\"id\" value is invalid\n"), "")
		case a.is("dst"):
			a.addSetting(&settings, setting.EncapDestination, 0, a.addr(family).String())
		case a.is("src"):
			a.addSetting(&settings, setting.EncapSource, 0, a.addr(family).String())
		case a.is(ttlWord):
			a.addSetting(&settings, setting.EncapTTL, a.number(8, "\""+ttlWord+"\" value is invalid\n"), "")
		case a.is(tosWord):
			a.addSetting(&settings, setting.EncapTOS, uint64(a.named(&a.files.DSFields, "\""+tosWord+"\" value is invalid\n")), "")
		case a.is("key"):
			a.addSetting(&settings, setting.EncapKey, 1, "")
		case a.is("csum"):
			a.addSetting(&settings, setting.EncapChecksum, 1, "")
		case a.is("seq"):
			a.addSetting(&settings, setting.EncapSequence, 1, "")
		case a.is("geneve_opts", "vxlan_opts", "erspan_opts"):
			a.notNative()
		default:
			return settings
		}
	}
}

// segments takes "mode" first, as ip wants it before the words that it governs.
func (a *args) segments() (settings core.Settings) {
	var mode string
	if a.is("mode") {
		mode = a.nextKeyword()
	}
	if !slices.Contains(setting.Seg6Modes[:], mode) || strings.HasSuffix(mode, ".red") && !a.since(600) {
		a.notNative()
	}
	a.addSetting(&settings, setting.EncapMode, 0, mode)
	for listed := false; ; {
		switch {
		case !listed && a.is("segs"):
			listed = true
			a.segmentList(&settings, mode)
		case a.is("hmac"):
			a.addSetting(&settings, setting.EncapHMACKey, a.number(32, "\"hmac\" value is invalid\n"), "")
		case a.since(701) && mode != setting.Seg6Inline && a.is("tunsrc"):
			a.addSetting(&settings, setting.EncapSource, 0, a.addr(core.IPv6).String())
		case a.is("mode", "segs", "tunsrc") || !listed:
			a.notNative()
			return nil
		default:
			return settings
		}
	}
}

func (a *args) segmentList(settings *core.Settings, mode string) {
	list := a.next()
	if mode == setting.Seg6Inline {
		list += ",::" // the place of the packet's own destination
	}
	for word := range strings.SplitSeq(list, ",") {
		segment, ok := parseAddr(word, core.IPv6)
		if !ok {
			a.notNative()
		}
		a.addSetting(settings, setting.EncapSegment, 0, segment.String())
	}
}
