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
	"github.com/ifkit/ifkit/internal/setting"
)

const (
	someDetails = core.WithDetails | core.WithBriefDetails
	// dumpedParts are those that netlink gives for all links at once.
	dumpedParts = core.WithAliases | core.WithParents
)

// detailReader reads the details of one listing's links, and remembers the
// answers that hold for all of them.
type detailReader struct {
	backend *Backend
	filter  core.LinkFilter
	ask     wire.Inquiry
	names   *core.Names
	// dumped is what netlink told, by index. It is read for the first link that needs it.
	dumped      map[int]*wire.LinkFacts
	parentsTold core.Optional[bool]
	carp        carpReader

	labelled    bool
	defaultLink core.Optional[int]
	// plainMedia holds the drivers that lack the extended media request.
	plainMedia map[string]bool
	// trunkMedia holds the media of the VLANs on a parent, which all give the parent's.
	trunkMedia map[int]*core.LinkMedia
	bridges    bridgeIndex
}

// linkCompleter returns what adds the filter's parts to each link of one
// listing, or nil if there is nothing to add. ENXIO from it drops the link.
func (b *Backend) linkCompleter(ctx context.Context, filter core.LinkFilter) func(*core.Link, *wire.Interface) error {
	if filter.With&(core.WithStats|someDetails|dumpedParts) == 0 {
		return nil
	}
	var reader *detailReader
	if filter.With&(someDetails|dumpedParts) != 0 {
		reader = b.newDetailReader(ctx, filter)
	}
	return func(link *core.Link, raw *wire.Interface) error {
		if filter.With&core.WithStats != 0 {
			link.Stats = b.layout.Stats(raw.Data)
		}
		if reader == nil || !mayMatch(&filter, link, raw.Type) {
			return nil
		}
		return reader.complete(ctx, link, raw)
	}
}

// mayMatch is false if no detail could make the filter select the link.
func mayMatch(filter *core.LinkFilter, link *core.Link, t wire.InterfaceType) bool {
	switch {
	case filter.Up && link.Flags&core.LinkUp == 0, filter.Kind != "" && link.Kind != "" && link.Kind != filter.Kind:
		return false
	case filter.MasterKind == "lagg":
		return t.IsLagPort()
	case filter.MasterKind != "" || filter.Master.Value != 0:
		return t.IsLagPort() || mayBeBridged(link, t)
	}
	return true
}

func (b *Backend) newInquiry() wire.Inquiry {
	release, err := b.release()
	return wire.Inquiry{Layout: b.layout, Ioctl: b.ioctl, Release: int(release), Err: err}
}

func (b *Backend) newDetailReader(ctx context.Context, filter core.LinkFilter) *detailReader {
	r := &detailReader{
		backend: b, filter: filter, ask: b.newInquiry(), names: core.NewNames(b.NameSource()),
		plainMedia: map[string]bool{}, trunkMedia: map[int]*core.LinkMedia{},
	}
	r.labelled = filter.With&core.WithDetails != 0 && b.labelsInterfaces()
	r.ask.ZoneName = func(index int) string {
		link, err := r.names.ByIndex(ctx, index)
		if !errors.Is(err, fs.ErrNotExist) {
			r.ask.Err = cmp.Or(r.ask.Err, err)
		}
		return cmp.Or(link.Name, strconv.Itoa(index))
	}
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
	r.ask.Begin(link.Name)
	parts := r.filter.With
	if !r.needsFacts(ctx, link, raw.Type) {
		return nil
	}
	facts, err := r.factsOf(ctx, link)
	if err != nil {
		return err
	}
	if parts&(core.WithParents|core.WithDetails) != 0 {
		err = r.readDumpedParent(ctx, link, facts)
	}
	ethernet := false
	if parts&(someDetails|core.WithAliases) != 0 {
		ethernet = r.readAlias(link, raw.Type, facts)
	}
	if err == nil && parts&someDetails != 0 {
		err = r.readDetails(ctx, link, raw, facts, ethernet)
	}
	return cmp.Or(r.ask.Err, err)
}

// readAlias reads the permanent address too, and reports whether the link can have one.
func (r *detailReader) readAlias(link *core.Link, t wire.InterfaceType, facts *wire.LinkFacts) (ethernet bool) {
	ethernet = t == wire.Ethernet || t == wire.LagPort
	if facts != nil {
		link.Alias, link.PermanentAddr = facts.Alias, facts.PermanentAddr
		return ethernet
	}
	link.Alias = r.ask.Description()
	if ethernet {
		link.PermanentAddr, ethernet = r.ask.PermanentAddr()
	}
	return ethernet
}

func (r *detailReader) readDetails(ctx context.Context, link *core.Link, raw *wire.Interface, facts *wire.LinkFacts, ethernet bool) error {
	original, err := r.backend.originalName(raw.Index)
	if err != nil {
		return err
	}
	driver := driverOf(original, raw.Type)
	traits := traitsOf(driver, raw.Type)
	details := &core.LinkDetails{Device: append(make(core.Settings, 0, 4), core.Setting{Name: setting.BSDDriver.Name, Text: driver})}
	link.Details = details
	if link.Kind == "" && traits&isHardware == 0 && driver != "lo" {
		link.Kind = driver
	}
	if driver == "" {
		r.ask.Unreadable("the driver's settings")
	}
	if facts != nil && facts.Supported.Valid {
		details.Capabilities, details.Enabled = facts.Supported.Value, facts.Enabled
	} else {
		details.Capabilities, details.Enabled = r.ask.Capabilities()
	}
	if ethernet {
		r.ask.PCP(&details.Device)
	}
	r.readBrief(link, traits)
	if r.filter.With&core.WithDetails != 0 {
		if driver == "vlan" { // first, as its media are its parent's
			err = r.readVLAN(ctx, link, facts)
		}
		r.readCommon(link, driver, traits)
		r.readKind(link.Details, driver)
		err = cmp.Or(err, r.readVirtualHosts(ctx, link, raw.Type), r.readMaster(ctx, link, raw.Type))
	}
	if r.filter.With&core.WithTransceiver != 0 && traits&isHardware != 0 {
		r.ask.Transceiver()
	}
	if original != "" {
		details.Device = append(details.Device, core.Setting{Name: setting.BSDOriginalName.Name, Text: original})
	}
	details.Omitted = r.ask.Omitted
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
