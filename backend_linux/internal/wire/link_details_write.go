package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/setting"
)

// NewLinkKind is what a request for a new link says about its kind.
type NewLinkKind struct {
	// Settings are the ones to write, and Data their attributes, for IFLA_INFO_DATA.
	Settings core.Settings
	Data     netlink.Builder
	// Parent is for IFLA_LINK. It is 0 if the parent became a tunnel's underlay.
	Parent int
	// PeerAttr is the attribute for the other end of a pair, or 0.
	PeerAttr uint16
}

// EncodeNewLink encodes the settings of a new link. It skips those that only
// the kernel sets, and refuses what the kernel would drop or cut.
func EncodeNewLink(kind string, parent int, settings core.Settings) (NewLinkKind, error) {
	d := kindDriver(kind)
	if d == nil {
		d = new(driver)
	}
	settings, err := d.writable(settings)
	if err != nil {
		return NewLinkKind{}, err
	}
	switch {
	case parent != 0 && d.standsAlone:
		return NewLinkKind{}, fmt.Errorf("a new %s link takes no Parent: %w", kind, fs.ErrInvalid)
	case parent != 0 && d.underlay != nil:
		underlay := core.Setting{Name: d.underlay.Name, Number: uint64(parent)}
		settings = without(without(settings, underlay), core.Setting{Name: underlay.Name})
		if lists(settings, d.underlay) {
			return NewLinkKind{}, settingError(underlay, fmt.Errorf("differs from Parent: %w", fs.ErrInvalid))
		}
		settings, parent = append(settings, underlay), 0
	}
	if d.complete != nil {
		settings = d.complete(settings, nil)
	}
	link := NewLinkKind{Settings: settings, Parent: parent, PeerAttr: d.peer}
	if len(settings) > 0 {
		d.attrs.encode(&link.Data, settings)
	}
	return link, nil
}

// SettingsToSend returns what the driver must be sent so that a link with the
// current settings gets the wanted ones and keeps the rest.
func SettingsToSend(group setting.Group, wanted, current core.Settings) (core.Settings, error) {
	d := driverOf(group)
	if d == nil {
		d = new(driver)
	}
	writable, err := d.writable(d.spellClearedAddresses(wanted, current))
	if err != nil {
		return nil, err
	}
	if len(writable) == 0 {
		return nil, d.refuseReports(wanted, current)
	}
	var changed core.Settings
	for _, s := range writable {
		f, _ := d.attrs.find(s.Name)
		same := d.isSame(f, writable, current)
		if !same && f.setting.Role == setting.Fixed {
			return nil, settingError(s, fmt.Errorf("is fixed when the link is made: %w", errors.ErrUnsupported))
		}
		if !same || f.pins {
			changed = append(changed, s)
		}
	}
	if len(changed) == 0 {
		return nil, nil
	}
	if d.update != updateChanged {
		changed = writable // complete must see all that was said
	}
	if d.complete != nil {
		changed = d.complete(changed, current)
	}
	return d.withKept(changed, current), nil
}

// EncodeSettings returns the attributes of what SettingsToSend returned.
func EncodeSettings(group setting.Group, settings core.Settings) (attrs netlink.Builder) {
	if len(settings) > 0 {
		driverOf(group).attrs.encode(&attrs, settings)
	}
	return attrs
}

// spellClearedAddresses turns an address with no value into the unspecified one
// of the family that the link uses. It is dropped if the link has none anyway.
func (d *driver) spellClearedAddresses(wanted, current core.Settings) (spelled core.Settings) {
	for _, s := range wanted {
		f, _ := d.attrs.find(s.Name)
		if f != nil && f.setting.Type == setting.Address && !f.setting.Repeats && s == (core.Setting{Name: s.Name}) {
			old, has := current.Lookup(s.Name)
			if !has {
				continue
			}
			s.Text = "0.0.0.0"
			if strings.Contains(old.Text, ":") {
				s.Text = "::"
			}
		}
		spelled = append(spelled, s)
	}
	return spelled
}

// writable checks a list, and returns a copy without the reports and counters.
func (d *driver) writable(settings core.Settings) (core.Settings, error) {
	var kept core.Settings
	for _, s := range settings {
		f, _ := d.attrs.find(s.Name)
		if f == nil {
			return nil, settingError(s, errors.ErrUnsupported)
		}
		if f.setting.Role >= setting.Reported {
			continue
		}
		value, err := d.attrs.valueOf(s)
		switch {
		case err != nil:
			return nil, settingError(s, err)
		case !f.setting.Repeats && lists(kept, f.setting):
			return nil, settingError(s, fmt.Errorf("given twice: %w", fs.ErrInvalid))
		case slices.Contains(d.lacks, f.setting) && !f.isZero(value):
			return nil, settingError(s, errors.ErrUnsupported)
		}
		kept = append(kept, s)
	}
	return kept, nil
}

// refuseReports is for a list with nothing to write. Unless it was read from
// the link, skipping all of it would hide a mistake.
func (d *driver) refuseReports(wanted, current core.Settings) error {
	for _, s := range wanted {
		f, _ := d.attrs.find(s.Name)
		if f.setting.Role == setting.Reported && !slices.Contains(current, s) {
			return settingError(s, fmt.Errorf("is set only by the kernel: %w", errors.ErrUnsupported))
		}
	}
	return nil
}

// isSame reports whether both lists give the field's setting the same values.
func (d *driver) isSame(f *field, wanted, current core.Settings) bool {
	values := func(list core.Settings) (encoded [][]byte) {
		for _, s := range list {
			if s.Name != f.setting.Name {
				continue
			}
			// A value is left out here if the kernel would leave it out.
			value, _ := d.attrs.valueOf(s)
			if value != nil && (!f.sparse || !f.isZero(value)) {
				encoded = append(encoded, value)
			}
		}
		return encoded
	}
	return slices.EqualFunc(values(wanted), values(current), bytes.Equal)
}

// isZero reports whether an encoded value is off, 0 or the unspecified address.
func (f *field) isZero(value []byte) bool {
	if len(value) == 0 {
		return value == nil
	}
	return !slices.ContainsFunc(value, func(b byte) bool { return b != 0 })
}

// withKept adds the current settings that the driver would otherwise reset or miss.
func (d *driver) withKept(changed, current core.Settings) core.Settings {
	sent := slices.Clone(changed)
	for _, old := range current {
		f, sharing := d.attrs.find(old.Name)
		if f == nil || f.setting.Role >= setting.Reported || lists(changed, f.setting) {
			continue
		}
		overwritten := f.form != formMasked && slices.ContainsFunc(sharing, func(other field) bool { return lists(changed, other.setting) })
		if overwritten || d.update != updateChanged {
			sent = append(sent, old)
		}
	}
	if d.update != updateConfigured {
		return sent
	}
	return slices.DeleteFunc(sent, func(s core.Setting) bool {
		f, _ := d.attrs.find(s.Name)
		return f.setting.Role == setting.Fixed
	})
}

func settingError(s core.Setting, err error) error { return fmt.Errorf("setting %q: %w", s.Name, err) }

func lists(settings core.Settings, definition *setting.Definition) bool {
	_, found := settings.Lookup(definition.Name)
	return found
}

// without returns a copy that lacks the setting, if it has that value.
func without(settings core.Settings, dropped core.Setting) core.Settings {
	return slices.DeleteFunc(slices.Clone(settings), func(s core.Setting) bool { return s == dropped })
}
