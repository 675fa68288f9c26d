package ifkittest

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
	"github.com/ifkit/ifkit/internal/vlanset"
)

// merged returns the settings with the changes made. Like ifkit on Linux, it
// passes over what only the kernel sets when a link is new.
func merged(settings, changes core.Settings, group setting.Group, isNew bool) (core.Settings, error) {
	settings = slices.Clone(settings)
	replaced := map[string]bool{}
	for _, change := range changes {
		definition := group.Find(change.Name)
		switch {
		case definition == nil:
			return nil, errUnsupported.because("no setting " + strconv.Quote(change.Name))
		case definition.Role == setting.Reported || definition.Role == setting.Volatile:
			continue
		case definition.Role == setting.Fixed && !isNew && !slices.Contains(settings, change):
			return nil, errUnsupported.because(strconv.Quote(change.Name) + " is fixed when the link is made")
		}
		named := func(s core.Setting) bool { return s.Name == change.Name }
		clears := change == core.Setting{Name: change.Name} && definition.Type != setting.Number && definition.Type != setting.Switch
		if at := slices.IndexFunc(settings, named); at >= 0 && !definition.Repeats && !clears {
			settings[at] = change
			continue
		}
		if !replaced[change.Name] {
			settings, replaced[change.Name] = slices.DeleteFunc(settings, named), true
		}
		if !clears {
			settings = append(settings, change)
		}
	}
	return settings, nil
}

func (ns *namespace) configureLink(c *core.ConfigureLink) error {
	link := ns.link(c.Index)
	if link == nil {
		return errNoDevice
	}
	device, deviceErr := merged(link.Details.Device, c.Device, setting.Group{Place: setting.OfDevice}, false)
	kind, kindErr := merged(link.Details.Kind, c.Kind, setting.Group{Place: setting.OfKind, Kind: link.Kind}, false)
	port, portErr := merged(link.Details.Port, c.Port, setting.Group{Place: setting.OfPort, Kind: link.MasterKind}, false)
	if err := cmp.Or(deviceErr, kindErr, portErr); err != nil {
		return err
	}
	ns.edit(c.Index, func(l *core.Link) { l.Details.Device, l.Details.Kind, l.Details.Port = device, kind, port })
	return nil
}

func (ns *namespace) changeVLANs(index int, vlans core.BridgeVLAN, carried bool) error {
	switch link := ns.link(index); {
	case link == nil:
		return errNoDevice
	case link.Kind != "bridge" && link.MasterKind != "bridge":
		return errUnsupported.because("neither a bridge nor a port of one")
	}
	ns.edit(index, func(l *core.Link) {
		set := vlanset.Of(l.Details.VLANs...)
		set.Fill(vlans, vlanset.Membership{Carried: carried, Untagged: carried && vlans.Untagged, Default: carried && vlans.Default})
		l.Details.VLANs = set.Ranges()
	})
	return nil
}

func forwardingSetting(stack *core.Stack) core.Setting {
	s := core.Setting{Name: setting.DeviceIPv4Forwarding.Name}
	if stack.Family == core.IPv6 {
		s.Name = setting.DeviceIPv6Forwarding.Name
	}
	if stack.Forwarding {
		s.Number = 1
	}
	return s
}

func (ns *namespace) setStack(c core.SetStack) error {
	old := ns.stacks.find(&core.Stack{Family: c.Family}, nil)
	if old == nil {
		return errUnsupported
	}
	stack := core.Stack{Family: c.Family, Forwarding: c.Forwarding.Or(old.Forwarding)}
	if stack == *old {
		return nil
	}
	ns.stacks.put(old, stack)
	for _, link := range ns.sortedLinks() {
		ns.edit(link.Index, func(l *core.Link) {
			copied := forwardingSetting(&stack)
			if at := slices.IndexFunc(l.Details.Device, func(s core.Setting) bool { return s.Name == copied.Name }); at >= 0 {
				l.Details.Device[at] = copied
			}
		})
	}
	return nil
}
