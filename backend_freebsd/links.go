package freebsd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math"
	"strings"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// linkMessageSize is an RTM_IFINFO with its link address.
const linkMessageSize = 224

// interfaceQuery says what an interface dump holds.
type interfaceQuery struct {
	index    int  // 0 for every interface
	family   int  // of the addresses: 0 for all, AFLink for none
	extended bool // NET_RT_IFLISTL
}

// eachInterface dumps interfaces. If visitAddress is not nil, it gets each
// interface's addresses after visit has got the interface.
func (b *Backend) eachInterface(ctx context.Context, query interfaceQuery, visit func(*wire.Interface) error, visitAddress func(*wire.InterfaceAddress) error) error {
	if query.index < 0 || query.index > math.MaxUint16 {
		return nil
	}
	data, err := b.dumpInterfaces(ctx, query)
	if err != nil {
		return err
	}
	var link wire.Interface
	var address wire.InterfaceAddress
	return b.eachMessage(ctx, data, func(m wire.Message) error {
		switch {
		case m.Type() == wire.TypeInterface:
			if err := b.layout.Interface(m, query.extended, &link); err != nil {
				return err
			}
			if len(link.Name) == 0 || link.Index == 0 {
				return fmt.Errorf("%w: interface %d is named %q", wire.ErrMalformed, link.Index, link.Name)
			}
			return visit(&link)
		case m.Type() == wire.TypeNewAddress && visitAddress != nil:
			if err := b.layout.InterfaceAddress(m, query.extended, &address); err != nil {
				return err
			}
			if address.Index != link.Index {
				return fmt.Errorf("%w: an address of interface %d follows interface %d", wire.ErrMalformed, address.Index, link.Index)
			}
			return visitAddress(&address)
		}
		return nil
	})
}

func (b *Backend) dumpInterfaces(ctx context.Context, query interfaceQuery) ([]byte, error) {
	op, bytesPerLink := bsdkernel.OpInterfaces, 0
	if query.extended {
		op = bsdkernel.OpInterfacesExtended
	}
	mib := bsdkernel.RouteMIB(query.family, op, query.index)
	if query.index != 0 {
		if data, err := b.dumpInto(ctx, mib, oneLinkDump); err != bsdkernel.ENOMEM {
			return data, err
		}
	} else if query.family == bsdkernel.AFLink {
		bytesPerLink = linkMessageSize
	}
	return b.dump(ctx, mib, bytesPerLink)
}

// indexOf finds an interface without a dump.
func (b *Backend) indexOf(name string) (int, error) {
	if checkName(name) != nil {
		return 0, bsdkernel.ENXIO
	}
	arg := bsdkernel.Ifreq(name)
	if err := b.ioctl(bsdkernel.Ioctl{Request: bsdkernel.GetIndex, Arg: arg, Brief: true}); err != nil {
		return 0, err
	}
	return int(b.layout.Uint16(arg[bsdkernel.NameSize:])), nil
}

// checkName refuses a name that the kernel would cut short.
func checkName(name string) error {
	if len(name) >= bsdkernel.NameSize || strings.Contains(name, "\x00") {
		return bsdkernel.ENAMETOOLONG
	}
	return nil
}

// Links implements backend.Backend.
func (b *Backend) Links(ctx context.Context, filter core.LinkFilter) iter.Seq2[core.Link, error] {
	return func(yield func(core.Link, error) bool) {
		endWith(yield, "list links", b.listLinks(ctx, filter, yield))
	}
}

func (b *Backend) listLinks(ctx context.Context, filter core.LinkFilter, yield func(core.Link, error) bool) error {
	query := interfaceQuery{index: filter.Index, family: bsdkernel.AFLink}
	if filter.Name != "" && filter.Index == 0 {
		var err error
		query.index, err = b.indexOf(filter.Name)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		filter.Index = query.index
	}
	filter.With |= partsToMatch(&filter)
	complete := b.linkCompleter(ctx, filter)
	var text blocks.Strings
	var link core.Link
	return b.eachInterface(ctx, query, func(raw *wire.Interface) error {
		link = b.layout.Link(raw, &text)
		// A rename is announced while this flag is set, and its end is not.
		link.Flags &^= core.LinkRenaming
		if link.Flags&core.LinkStayAllMulticast != 0 && !b.isSince(bsdkernel.Release14_2) {
			link.Flags &^= core.LinkStayAllMulticast
		}
		if complete != nil {
			if err := complete(&link, raw); errors.Is(err, bsdkernel.ENXIO) {
				return nil // it has vanished
			} else if err != nil {
				return err
			}
		}
		if !yield(link, nil) {
			return errStopped
		}
		return nil
	}, nil)
}

// partsToMatch is what the filter tests and no dump holds.
func partsToMatch(filter *core.LinkFilter) core.LinkParts {
	if filter.Master.Valid || filter.MasterKind != "" {
		return core.WithDetails
	}
	switch filter.Kind {
	case "", "vlan", "bridge", "gif": // the interface's type tells these
		return 0
	}
	return core.WithBriefDetails
}

// Addresses implements backend.Backend. An address comes in one dump with its
// link, so the name is always the right one.
func (b *Backend) Addresses(ctx context.Context, filter core.AddressFilter) iter.Seq2[core.Address, error] {
	return func(yield func(core.Address, error) bool) {
		// Only the extended dump has an address's counters and CARP group.
		query := interfaceQuery{filter.LinkIndex, kernelFamily(filter.Family), filter.With != 0}
		complete := b.addressCompleter(ctx, filter)
		var text blocks.Strings
		var link core.Link
		var address core.Address
		endWith(yield, "list addresses", b.eachInterface(ctx, query, func(raw *wire.Interface) error {
			link = b.layout.Link(raw, &text)
			return nil
		}, func(raw *wire.InterfaceAddress) (err error) {
			address, err = b.layout.Address(raw, link.Flags)
			if err != nil || !address.Prefix.IsValid() {
				return err
			}
			address.LinkName = link.Name
			if complete != nil {
				if err := complete(&address, raw); errors.Is(err, bsdkernel.ENXIO) || errors.Is(err, bsdkernel.EADDRNOTAVAIL) {
					return nil // it has vanished
				} else if err != nil {
					return err
				}
			}
			if !yield(address, nil) {
				return errStopped
			}
			return nil
		}))
	}
}

// GroupMembers returns the links of an interface group, in the order in which they joined it.
func (b *Backend) GroupMembers(_ context.Context, group string) ([]string, error) {
	if checkName(group) != nil {
		return nil, nil
	}
	ask := b.newInquiry()
	ask.Begin(group)
	members, read := ask.GroupMembers()
	if ask.Err == nil && !read && ask.Refusal != bsdkernel.ENOENT {
		ask.Err = ask.Refusal
	}
	return members, failure("list the interface group "+group, ask.Err)
}
