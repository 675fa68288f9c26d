package wording

import (
	"slices"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

func (d *Describer) prepareLinks(old, now *core.Link) {
	if old.Details == nil || now.Details == nil {
		return
	}
	// A link that becomes a port, or stops being one, gains or loses dozens of
	// settings. Its new master says it all.
	joinsOrLeaves := old.MasterKind != now.MasterKind
	newKind := now.Details.Kind
	// A bridge takes the address of a port, and makes its IDs from that.
	followsMAC := func(s core.Setting) bool {
		latest, _ := newKind.Lookup(s.Name)
		return old.HardwareAddr != now.HardwareAddr && strings.HasSuffix(latest.Text, "."+now.HardwareAddr.String())
	}
	for _, l := range [...]*core.Link{old, now} {
		details := *l.Details
		details.Device = d.named(details.Device, setting.Group{Place: setting.OfDevice})
		details.Port = d.named(details.Port, setting.Group{Place: setting.OfPort, Kind: l.MasterKind})
		if !l.ParentNamespaceID.Valid { // otherwise its indexes are another namespace's
			details.Kind = d.named(details.Kind, setting.Group{Place: setting.OfKind, Kind: l.Kind})
		}
		details.Kind = slices.DeleteFunc(slices.Clone(details.Kind), followsMAC)
		if joinsOrLeaves {
			details.Port, l.MasterKind = nil, ""
			details.Device = slices.DeleteFunc(details.Device, func(s core.Setting) bool {
				return s.Name == setting.DevicePromiscuity.Name || s.Name == setting.DeviceAllMulticast.Name
			})
		}
		l.Details = &details
	}
}

func (d *Describer) prepareRoutes(old, now *core.Route) {
	group := setting.Group{Place: setting.OfRoute}
	old.Settings, now.Settings = d.named(old.Settings, group), d.named(now.Settings, group)
}

// named returns a copy of the list with names in place of the indexes of links.
func (d *Describer) named(list core.Settings, group setting.Group) core.Settings {
	list = slices.Clone(list)
	for i, s := range list {
		definition := group.Find(s.Name)
		if d.LinkName == nil || definition == nil || definition.Type != setting.LinkIndex {
			continue
		}
		if name := d.LinkName(int(s.Number)); name != "" {
			list[i] = core.Setting{Name: s.Name, Text: name}
		}
	}
	return list
}
