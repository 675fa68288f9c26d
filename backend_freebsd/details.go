package freebsd

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strconv"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

const someDetails = core.WithDetails | core.WithBriefDetails

// detailReader reads the details of one listing's links, and remembers the
// answers that hold for all of them.
type detailReader struct {
	backend *Backend
	parts   core.LinkParts
	ask     wire.Inquiry
	names   *core.Names

	labelled, lacksCARP bool
	defaultLink         core.Optional[int]
	// plainMedia holds the drivers that lack the extended media request.
	plainMedia map[string]bool
	bridges    bridgeIndex
}

// linkCompleter returns what adds the filter's parts to each link of one
// listing, or nil if there is nothing to add. ENXIO from it drops the link.
func (b *Backend) linkCompleter(ctx context.Context, filter core.LinkFilter) func(*core.Link, *wire.Interface) error {
	if filter.With&(core.WithStats|someDetails) == 0 {
		return nil
	}
	var reader *detailReader
	if filter.With&someDetails != 0 {
		reader = b.newDetailReader(ctx, filter.With)
	}
	return func(link *core.Link, raw *wire.Interface) error {
		if filter.With&core.WithStats != 0 {
			link.Stats = b.layout.Stats(raw.Data)
		}
		if reader == nil || filter.Up && link.Flags&core.LinkUp == 0 {
			return nil
		}
		return reader.complete(ctx, link, raw)
	}
}

func (b *Backend) newDetailReader(ctx context.Context, parts core.LinkParts) *detailReader {
	r := &detailReader{backend: b, parts: parts, names: core.NewNames(b.NameSource()), plainMedia: map[string]bool{}}
	r.labelled = parts&core.WithDetails != 0 && b.labelsInterfaces()
	r.ask = wire.Inquiry{Layout: b.layout, Ioctl: b.ioctl, ZoneName: func(index int) string {
		link, err := r.names.ByIndex(ctx, index)
		if !errors.Is(err, fs.ErrNotExist) {
			r.ask.Err = cmp.Or(r.ask.Err, err)
		}
		return cmp.Or(link.Name, strconv.Itoa(index))
	}}
	return r
}

// complete tells a link that has gone or has a new name from a driver that
// answers ENXIO for reasons of its own, as some do for an empty module slot.
func (r *detailReader) complete(ctx context.Context, link *core.Link, raw *wire.Interface) error {
	bare := *link
	for range attempts {
		if err := r.read(ctx, link, raw); err != nil || !r.ask.Doubtful {
			return err
		}
		current, err := r.backend.linkAt(ctx, link.Index)
		switch {
		case err != nil:
			return err
		case current.Name == link.Name:
			return nil
		case current.Kind != bare.Kind || current.HardwareAddr != bare.HardwareAddr:
			return bsdkernel.ENXIO // another link has its index
		}
		*link = bare
		link.Name = current.Name
	}
	return bsdkernel.ENXIO
}

func (r *detailReader) read(ctx context.Context, link *core.Link, raw *wire.Interface) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	driver, err := r.driverOf(raw)
	if err != nil {
		return err
	}
	traits := traitsOf(driver, raw.Type)
	link.Details = &core.LinkDetails{Device: append(make(core.Settings, 0, 3), core.Setting{Name: "driver", Text: driver})}
	if link.Kind == "" && traits&isHardware == 0 && driver != "lo" {
		link.Kind = driver
	}
	if r.ask.Begin(link.Name); driver == "" {
		r.ask.Unreadable("the driver's settings")
	}
	r.readBrief(link, raw.Type, traits)
	if r.parts&core.WithDetails != 0 {
		r.readCommon(link.Details, raw.Type, driver, traits)
		err = cmp.Or(r.readKind(ctx, link, driver), r.readMaster(ctx, link, raw.Type))
	}
	if r.parts&core.WithTransceiver != 0 && traits&isHardware != 0 {
		r.ask.Transceiver()
	}
	link.Details.Omitted = r.ask.Omitted
	return cmp.Or(r.ask.Err, err)
}

func (r *detailReader) readBrief(link *core.Link, t wire.InterfaceType, traits traits) {
	ask, details := &r.ask, link.Details
	link.Alias = ask.Description()
	details.Capabilities, details.Enabled = ask.Capabilities()
	if t == wire.Ethernet || t == wire.LagPort {
		link.PermanentAddr = ask.Ethernet(&details.Device)
	}
	if traits&hasTunnelEnds != 0 {
		ask.TunnelEnds(&details.Kind)
	}
	if traits&hasStatus != 0 {
		details.Status = ask.Status()
	}
	if !ask.ND6(&details.Device) {
		return
	}
	if !r.defaultLink.Valid {
		r.defaultLink.Value, r.defaultLink.Valid = ask.DefaultLink()
	}
	if r.defaultLink.Value == link.Index {
		details.Device = append(details.Device, core.Setting{Name: "nd6_default", Number: 1})
	}
}

func (r *detailReader) readCommon(details *core.LinkDetails, t wire.InterfaceType, driver string, traits traits) {
	ask := &r.ask
	ask.FIB(&details.Device)
	details.Groups = ask.Groups()
	if traits&hasTunnelFIB != 0 {
		ask.TunnelFIB(&details.Kind)
	}
	if traits&hasMedia != 0 {
		details.Media = r.readMedia(driver, traits)
	}
	if !r.lacksCARP && (t == wire.Ethernet || t == wire.VLAN || t == wire.Bridge) {
		details.VirtualHosts = ask.VirtualHosts()
		r.lacksCARP = ask.Refusal == bsdkernel.EPROTONOSUPPORT
	}
	if r.labelled {
		ask.Omit("MAC label")
	}
}

func (r *detailReader) readMedia(driver string, traits traits) *core.LinkMedia {
	extended := !r.plainMedia[driver]
	media := r.ask.Media(extended)
	if extended && r.ask.Refusal != 0 {
		media = r.ask.Media(false)
		r.plainMedia[driver] = media != nil && traits&isHardware == 0
	}
	if media != nil && media.Carrier == core.Some(false) && traits&isHardware != 0 {
		media.DownReason = r.ask.DownReason()
	}
	return media
}

func (r *detailReader) readKind(ctx context.Context, link *core.Link, driver string) (err error) {
	ask, details := &r.ask, link.Details
	switch driver {
	case "vlan":
		// A VLAN in a jail names a parent that has no index there.
		var parent int
		details.Kind, link.ParentName = ask.VLAN()
		if parent, err = r.indexOf(ctx, link.ParentName); parent != 0 {
			link.Parent = core.Some(parent)
		}
	case "bridge":
		details.Kind, details.Members = ask.Bridge(), ask.BridgeMembers()
	case "lagg":
		details.Kind, details.Members = ask.Lagg()
	case "gif":
		ask.GIF(&details.Kind)
	case "gre":
		ask.GRE(&details.Kind)
	case "ipsec":
		ask.IPsec(&details.Kind)
	case "stf":
		ask.SixToFour(&details.Kind)
	case "vxlan":
		ask.VXLAN(&details.Kind)
	case "pfsync":
		ask.PFSync(&details.Kind)
	case "wlan":
		ask.Omit("wireless settings")
	}
	return err
}

// indexOf is 0 for a link that is not here.
func (r *detailReader) indexOf(ctx context.Context, name string) (int, error) {
	link, err := r.names.ByName(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	return link.Index, err
}

// addressCompleter is linkCompleter for addresses. EADDRNOTAVAIL drops one too.
func (b *Backend) addressCompleter(ctx context.Context, filter core.AddressFilter) func(*core.Address, *wire.InterfaceAddress) error {
	if filter.With&(core.WithStats|someDetails) == 0 {
		return nil
	}
	ask := wire.Inquiry{Layout: b.layout, Ioctl: b.ioctl}
	return func(a *core.Address, raw *wire.InterfaceAddress) error {
		a.Netmask = wire.MaskWithGaps(raw, a.Prefix.Addr())
		if filter.With&core.WithStats != 0 {
			a.Stats = b.layout.Stats(raw.Data)
		}
		if filter.With&someDetails == 0 || !a.Prefix.Addr().Is6() {
			return nil
		}
		ask.Begin(a.LinkName)
		if ask.AddressFlags(a); ask.Refusal == 0 && filter.With&core.WithDetails != 0 {
			ask.Lifetimes(a, b.kernel.Clock().Uptime)
		}
		// After ENXIO the link may only have a new name, so the address stays.
		if ask.Refusal != 0 && ask.Refusal != bsdkernel.ENXIO {
			return ask.Refusal
		}
		return cmp.Or(ask.Err, ctx.Err())
	}
}
