package wire

import (
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/setting"
)

// forwardingNotice decodes an RTM_NEWNETCONF, which is the only word of a change to
// the forwarding switch of the host or of a link.
func (d *Decoder) forwardingNotice(body []byte, objects core.Objects) (backend.Notice, bool, error) {
	stack := new(core.Stack)
	ofHost, err := d.Stack(body, stack)
	if ofHost || err != nil {
		return backend.Notice{Stack: stack}, objects&core.StackObjects != 0, err
	}
	index, told := 0, false
	for attrs := d.Order.Attrs(body[stackHeaderLen:]); attrs.Next(); {
		told = told || attrs.Type == stackForwarding
		if attrs.Type == stackLink {
			index = attrs.Index()
		}
	}
	changed := core.Setting{Name: setting.DeviceIPv4Forwarding.Name}
	if stack.Family == core.IPv6 {
		changed.Name = setting.DeviceIPv6Forwarding.Name
	}
	if stack.Forwarding {
		changed.Number = 1
	}
	edit := amendDetails(func(_ *core.Link, details *core.LinkDetails) {
		if at := slices.IndexFunc(details.Device, func(s core.Setting) bool { return s.Name == changed.Name }); at >= 0 {
			details.Device = slices.Clone(details.Device)
			details.Device[at] = changed
		}
	})
	ok := told && index > 0 && isIP(body[0]) && d.With&core.WithDetails != 0
	return backend.Notice{Action: backend.Amend, LinkIndex: index, Edit: edit}, ok, nil
}

// amendDetails returns a Notice.Edit that gives edit a copy of the link's details.
func amendDetails(edit func(*core.Link, *core.LinkDetails)) func(*core.Link) {
	return func(l *core.Link) {
		if l.Details != nil {
			l.Details = new(*l.Details)
			edit(l, l.Details)
		}
	}
}

func (d *Decoder) bridgePortNotice(body []byte) (backend.Notice, bool, error) {
	if len(body) < linkHeaderLen {
		return backend.Notice{}, false, malformed("short link header")
	}
	index := int(int32(d.Order.Uint32(body[4:])))
	return backend.Notice{Action: backend.Reread, Objects: core.LinkObjects, LinkIndex: index}, d.With&core.WithDetails != 0, nil
}
