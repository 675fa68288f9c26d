package printer

import (
	"net/netip"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

func (p *Printer) encapsulation(encapsulation core.Encapsulation) {
	e, kind, settings := &p.out, encapsulation.Kind(), encapsulation.Settings()
	// Before 6.3 its members stand among the route's own, and "dst" is there twice.
	if p.profile.Has(profile.Span{Since: 603}) {
		e.openObject("encap")
		defer e.closeObject()
		e.name("encap_type", " encap ", kind, " ")
	} else {
		e.name("encap", " encap ", kind, " ")
	}
	switch kind {
	case setting.EncapMPLS:
		e.labelStack(settings)
	case setting.EncapIP:
		e.tunnelKey(settings, netip.IPv4Unspecified(), "ttl", "tos")
	case setting.EncapIP6:
		e.tunnelKey(settings, netip.IPv6Unspecified(), "hoplimit", "tc")
	case setting.EncapSeg6:
		p.segments(settings)
	default: // from the snapshot of a later release
		p.omit(kind + " encapsulation")
	}
}

// routingNumber is 0 for a setting that is not listed.
func routingNumber(settings core.Settings, definition *setting.Definition) uint64 {
	s, _ := settings.Lookup(definition.Name)
	return s.Number
}

func addrOr(text string, fallback netip.Addr) netip.Addr {
	if addr, err := netip.ParseAddr(text); err == nil {
		return addr
	}
	return fallback
}

func (e *emitter) labelStack(settings core.Settings) {
	e.begin("dst", " ")
	separator := ""
	for _, s := range settings {
		if s.Name == setting.EncapLabel.Name {
			e.Str(separator)
			e.Uint(s.Number)
			separator = "/"
		}
	}
	e.end(" ")
	if ttl := routingNumber(settings, setting.EncapTTL); ttl != 0 {
		e.uint("ttl", "ttl ", ttl, " ")
	}
}

// wordedAddr is addr whose colour covers the word before it too.
func (e *emitter) wordedAddr(key, before string, addr netip.Addr) {
	e.paint(familyColor(addr))
	e.begin(key, before)
	e.Addr(addr)
	e.end(" ")
	e.unpaint(familyColor(addr))
}

func (e *emitter) tunnelKey(settings core.Settings, unspecified netip.Addr, ttlWord, tosWord string) {
	source, _ := settings.Lookup(setting.EncapSource.Name)
	destination, _ := settings.Lookup(setting.EncapDestination.Name)
	e.uint("id", "id ", routingNumber(settings, setting.EncapID), " ")
	e.wordedAddr("src", "src ", addrOr(source.Text, unspecified))
	e.wordedAddr("dst", "dst ", addrOr(destination.Text, unspecified))
	e.text(ttlWord)
	e.uint(ttlWord, " ", routingNumber(settings, setting.EncapTTL), " ")
	e.text(tosWord)
	e.uint(tosWord, " ", routingNumber(settings, setting.EncapTOS), " ")
	if routingNumber(settings, setting.EncapKey) != 0 {
		e.literal("key", "true", "key ")
	}
	if routingNumber(settings, setting.EncapChecksum) != 0 {
		e.literal("csum", "true", "csum ")
	}
	if routingNumber(settings, setting.EncapSequence) != 0 {
		e.literal("seq", "true", "seq ")
	}
}

func (p *Printer) segments(settings core.Settings) {
	e := &p.out
	mode, _ := settings.Lookup(setting.EncapMode.Name)
	if strings.HasSuffix(mode.Text, ".red") && !p.profile.Has(profile.Span{Since: 600}) {
		p.omit("reduced seg6 mode") // an older ip reads past its list of words
	}
	e.name("mode", "mode ", mode.Text, " ")
	if source, ok := settings.Lookup(setting.EncapSource.Name); ok && p.profile.Has(profile.Span{Since: 701}) {
		e.wordedAddr("tunsrc", "tunsrc ", addrOr(source.Text, netip.IPv6Unspecified()))
	}
	var segments []netip.Addr
	for _, s := range settings {
		if s.Name == setting.EncapSegment.Name {
			segments = append(segments, addrOr(s.Text, netip.IPv6Unspecified()))
		}
	}
	e.text("segs " + strconv.Itoa(len(segments)) + " [ ")
	e.openArray("segs")
	for _, segment := range segments {
		e.addr("", "", segment, " ")
	}
	e.closeArray()
	e.text("] ")
	if keyID := routingNumber(settings, setting.EncapHMACKey); keyID != 0 && e.json {
		e.hex("hmac", "", keyID, "")
	} else if keyID != 0 {
		e.word("hmac", "hmac ", strings.ToUpper(strconv.FormatUint(keyID, 16)), " ")
	}
}
