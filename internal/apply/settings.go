package apply

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

var errCannotClear = errors.New("it cannot be cleared: give a value, or leave it out")

// settingGroup finds definitions as the host's system has them.
type settingGroup struct {
	setting.Group
	system setting.System
	chosen func(setting.Group, core.Settings, bool) core.Settings
}

func (p *Plan) group(place setting.Place, kind string) settingGroup {
	return settingGroup{setting.Group{Place: place, Kind: kind}, setting.System(p.host.System()), p.kernel.Chosen}
}

func (g settingGroup) Find(name string) *setting.Definition { return g.FindOn(g.system, name) }

func isWritable(d *setting.Definition) bool {
	return d != nil && (d.Role == setting.Configured || d.Role == setting.Fixed)
}

// isEmpty reports whether a setting is what an absent one stands for.
func isEmpty(s core.Setting) bool { return s.Number == 0 && s.Text == "" }

func writable(list core.Settings, group settingGroup) (kept core.Settings) {
	for _, s := range list {
		if isWritable(group.Find(s.Name)) {
			kept = append(kept, s)
		}
	}
	return kept
}

// comparableSettings returns the writable settings that have a value, in one order.
func comparableSettings(list core.Settings, group settingGroup) core.Settings {
	list = slices.DeleteFunc(writable(list, group), isEmpty)
	slices.SortStableFunc(list, func(a, b core.Setting) int { return strings.Compare(a.Name, b.Name) })
	return list
}

// mergeSettings returns old with the stated settings in the place of those of their names.
func mergeSettings(old, stated core.Settings) core.Settings {
	var merged core.Settings
	placed := map[string]bool{}
	for _, s := range slices.Concat(old, stated) {
		_, isStated := stated.Lookup(s.Name)
		switch {
		case !isStated:
			merged = append(merged, s)
		case !placed[s.Name]:
			placed[s.Name] = true
			merged = append(merged, slices.DeleteFunc(slices.Clone(stated), func(other core.Setting) bool { return other.Name != s.Name })...)
		}
	}
	return merged
}

// valuesOf returns the values of one name, in an order that is the same for every list.
func valuesOf(list core.Settings, name string) (values core.Settings) {
	for _, s := range list {
		if s.Name == name && !isEmpty(s) {
			s.Text = strings.ToLower(s.Text)
			values = append(values, s)
		}
	}
	slices.SortFunc(values, func(a, b core.Setting) int { return strings.Compare(a.Text, b.Text) })
	return values
}

// settingsWish is one list of a link's settings, as it should be.
type settingsWish struct {
	// list has only writable settings.
	list core.Settings
	// exact is set if a setting that the list lacks should be cleared, and revision
	// is then that of the snapshot.
	exact    bool
	revision int
}

// differences returns what must be written to have, and the name of a setting
// that differs but is fixed.
func (w settingsWish) differences(have core.Settings, group settingGroup) (changes core.Settings, fixed string) {
	if group.chosen != nil {
		w.list, have = group.chosen(group.Group, w.list, w.exact), group.chosen(group.Group, have, w.exact)
	}
	note := func(d *setting.Definition, s core.Setting) {
		changes = append(changes, s)
		if d.Role == setting.Fixed {
			fixed = d.Name
		}
	}
	for _, s := range w.list {
		d := group.Find(s.Name)
		current, isKnown := have.Lookup(s.Name)
		switch {
		case d == nil || current == s && !d.Repeats:
		case !isKnown && w.exact && !isOptional(d) && (d.Since > 0 || group.Place != setting.OfKind):
			// The snapshot is of a newer kernel.
		case !slices.Equal(valuesOf(have, s.Name), valuesOf(w.list, s.Name)):
			note(d, s)
		}
	}
	for i := 0; i < len(have) && w.exact; i++ {
		name := have[i].Name
		if d := group.Find(name); isWritable(d) && isOptional(d) && d.Since <= w.revision && !isEmpty(have[i]) {
			_, isWanted := w.list.Lookup(name)
			if _, isCleared := changes.Lookup(name); !isWanted && !isCleared {
				note(d, core.Setting{Name: name})
			}
		}
	}
	return changes, fixed
}

// isOptional reports whether a kernel that knows the setting leaves it out when
// it is empty. Any other is absent only if the kernel is too old to have it.
func isOptional(d *setting.Definition) bool {
	return d.Repeats || d.Type == setting.Address || d.Type == setting.LinkIndex || d.Type == setting.Switch && d.Role == setting.Fixed
}

// resolveSettings checks a file's settings, and returns the writable ones in
// their usual spelling, with IDs for links.
func (r *resolver) resolveSettings(list core.Settings, group settingGroup) (core.Settings, *fieldError) {
	var resolved core.Settings
	for i, s := range list {
		s.Name = strings.ToLower(s.Name)
		d := group.Find(s.Name)
		_, isRepeated := resolved.Lookup(s.Name)
		var err error
		switch {
		case d == nil && r.file.whole:
			r.warn("unknown setting %.40q is not applied", s.Name)
		case d == nil && group.Kind != "":
			err = fmt.Errorf("a %s has no such setting as %.40q", group.Kind, s.Name)
		case d == nil:
			err = fmt.Errorf("unknown setting %.40q", s.Name)
		case !isWritable(d):
		case isRepeated && !d.Repeats:
			err = fmt.Errorf("%q is given twice", s.Name)
		default:
			err = r.resolveSetting(d, &s)
			resolved = append(resolved, s)
		}
		if err != nil {
			return nil, &fieldError{path: fmt.Sprintf("[%d]", i), err: err}
		}
	}
	return resolved, nil
}

func (r *resolver) resolveSetting(d *setting.Definition, s *core.Setting) (err error) {
	switch {
	case isEmpty(*s):
	case d.Type == setting.LinkIndex:
		var id int
		id, err = r.linkID(int(s.Number), s.Text)
		s.Number, s.Text = uint64(id), ""
	case r.file.whole:
	case d.Type <= setting.Switch && s.Text != "":
		err = errors.New(`it takes a "number", not a "text"`)
	case d.Type == setting.Switch && s.Number > 1:
		err = errors.New("it takes 0 or 1")
	case d.Type > setting.Word && s.Number != 0:
		err = errors.New(`it takes a "text", not a "number"`)
	case d.Type == setting.Address:
		var addr netip.Addr
		addr, err = netip.ParseAddr(strings.TrimSpace(s.Text))
		s.Text = addr.String()
	case d.Type == setting.MAC:
		var mac core.HardwareAddr
		mac, err = core.ParseHardwareAddr(strings.TrimSpace(s.Text))
		s.Text = mac.String()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.Name, err)
	}
	return nil
}
