//go:build linux

package linux

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/inplace"
	"github.com/ifkit/ifkit/internal/netlink"
)

// What a link request may ask to have added or left out. A kernel ignores the
// bits that it does not know.
const (
	maskVirtualFunctions = 1 << 0 // RTEXT_FILTER_VF
	maskSkipStats        = 1 << 3 // RTEXT_FILTER_SKIP_STATS
	maskNameOnly         = 1 << 8 // RTEXT_FILTER_NAME_ONLY
	// maskSized stands for nothing in a link dump. With a mask of 0 the kernel
	// does not size its buffer, and a large link silently ends the dump.
	maskSized = 1 << 4
)

const maxAltNameLen = 127

func linkMask(with core.LinkParts) uint32 {
	mask := uint32(maskSkipStats)
	if with&core.WithStats != 0 {
		mask = maskSized
	}
	if with&core.WithVirtualFunctions != 0 {
		mask |= maskVirtualFunctions
	}
	return mask
}

func linkRequest(flags uint16, index int, mask uint32) *request {
	r := &request{unix.RTM_GETLINK, flags, linkHeader(index)}
	r.body.Uint32(unix.IFLA_EXT_MASK, mask)
	return r
}

// linkHeader is a struct ifinfomsg, with room for a few attributes.
func linkHeader(index int) netlink.Builder {
	header := make(netlink.Builder, unix.SizeofIfInfomsg, 64)
	binary.NativeEndian.PutUint32(header[4:], uint32(index))
	return header
}

func asksForFunctions(r *request) bool {
	attrs := netlink.NativeOrder().Attrs(r.body[min(unix.SizeofIfInfomsg, len(r.body)):])
	return attrs.Find(unix.IFLA_EXT_MASK) && attrs.Uint32()&maskVirtualFunctions != 0
}

// linkDecoder returns a decoder for the links of this kernel.
func (b *Backend) linkDecoder(with core.LinkParts) wire.Decoder {
	decoder := wire.Decoder{Order: wire.NativeOrder(), With: with}
	var system unix.Utsname
	if with&core.WithIPv6Stats != 0 && b.isLive() && unix.Uname(&system) == nil {
		decoder.OldIPv6Counters = isBefore(unix.ByteSliceToString(system.Release[:]), 6, 15)
	}
	return decoder
}

// isBefore compares a kernel's release, such as "6.1.0-13-amd64".
func isBefore(release string, major, minor int) bool {
	var hasMajor, hasMinor int
	_, _ = fmt.Sscanf(release, "%d.%d", &hasMajor, &hasMinor) // what cannot be read counts as 0
	return hasMajor < major || hasMajor == major && hasMinor < minor
}

// getLink asks for the link with the index, or with the name if the index is 0.
func getLink[T core.Link | core.LinkRef](ctx context.Context, b *Backend, index int, name string, mask uint32, decoder wire.Decoder, decode decodeFunc[T]) (link T, err error) {
	r, object := linkRequest(0, index, mask), strconv.Itoa(index)
	possible := isIndex(index)
	if index == 0 {
		object, possible = strconv.Quote(name), len(name) <= maxAltNameLen && !strings.Contains(name, "\x00")
		if len(name) < unix.IFNAMSIZ {
			r.addString(unix.IFLA_IFNAME, name)
		} else if possible {
			r.addString(unix.IFLA_ALT_IFNAME, name)
		}
	}
	if possible {
		link, err = get(ctx, b, r, decoder, decode)
	}
	// A kernel that has no alternative names refuses the attribute.
	if !possible || len(name) >= unix.IFNAMSIZ && errors.Is(err, unix.EINVAL) {
		err = refusal{errno: unix.ENODEV}
	}
	return link, describe("find link", object, err)
}

// Links implements backend.Backend.
func (b *Backend) Links(ctx context.Context, filter core.LinkFilter) iter.Seq2[core.Link, error] {
	return b.ScanLinks(ctx, filter).Seq()
}

// ScanLinks implements listing.Scanner.
func (b *Backend) ScanLinks(ctx context.Context, filter core.LinkFilter) inplace.Stream[core.Link] {
	if filter.With&core.WithBridgeVLANs != 0 {
		return inplace.Of(b.withBridgeVLANs(ctx, &filter, b.scanLinks(ctx, filter).Seq()))
	}
	return b.scanLinks(ctx, filter)
}

func (b *Backend) scanLinks(ctx context.Context, filter core.LinkFilter) inplace.Stream[core.Link] {
	return func(visit func(*core.Link) bool) error {
		decoder, mask := b.linkDecoder(filter.With), linkMask(filter.With)
		namespaces := namespaceNames{backend: b}
		defer namespaces.close()
		programs := xdpInfos{}
		emit := func(l *core.Link) bool {
			if id, ok := l.ParentNamespaceID.Get(); ok && filter.With&core.WithNamespaceNames != 0 {
				l.ParentNamespace = namespaces.lookup(ctx, id)
			}
			if l.XDPPrograms != nil && filter.With&core.WithXDPInfo != 0 && b.isLive() {
				programs.describe(l.XDPPrograms)
			}
			return visit(l)
		}
		if filter.Index != 0 || filter.Name != "" {
			link, err := getLink(ctx, b, filter.Index, filter.Name, mask, decoder, (*wire.Decoder).Link)
			if err == nil {
				emit(&link)
			} else if errors.Is(err, unix.ENODEV) {
				return nil
			}
			return err
		}
		r := linkRequest(unix.NLM_F_DUMP, 0, mask)
		if isIndex(filter.Master.Value) {
			r.addUint32(unix.IFLA_MASTER, uint32(filter.Master.Value))
		}
		const maxKindLen = 32
		if filter.Kind != "" && len(filter.Kind) <= maxKindLen {
			info := r.body.Begin(unix.IFLA_LINKINFO)
			r.body.String(unix.IFLA_INFO_KIND, filter.Kind)
			r.body.End(info)
		}
		return describe("list links", "", dump(ctx, b, r, decoder, (*wire.Decoder).Link, emit))
	}
}

// NameSource implements backend.Backend.
func (b *Backend) NameSource() core.NameSource {
	const mask = maskSkipStats | maskNameOnly
	return core.NameSource{
		// These cost under a millisecond; a dump of 50,000 names costs 35 or more.
		SingleLookups: 32,
		ByIndex: func(ctx context.Context, index int) (core.LinkRef, error) {
			return getLink(ctx, b, index, "", mask, wire.Decoder{}, (*wire.Decoder).LinkRef)
		},
		ByName: func(ctx context.Context, name string) (core.LinkRef, error) {
			return getLink(ctx, b, 0, name, mask, wire.Decoder{}, (*wire.Decoder).LinkRef)
		},
		All: func(ctx context.Context) iter.Seq2[core.LinkRef, error] {
			return list(ctx, b, "list link names", linkRequest(unix.NLM_F_DUMP, 0, mask), (*wire.Decoder).LinkRef)
		},
	}
}
