package apply

import (
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/setting"
)

// fix has the ports of a master that is emptied or made anew join it again.
func (t linkTable) fix(first *comparison, planned reached) {
	for i := range first.view.Links {
		port := &first.view.Links[i]
		if t.linkByID[port.Master] == nil || !planned.dropped[port.Master] || t.doomed[port.Index] != nil {
			continue
		}
		if t.linkByID[port.Index] == nil {
			t.addLinkWish(&linkWish{id: port.Index, name: port.Name, kind: port.Kind, position: -1})
		}
		if w, old := t.linkByID[port.Index], t.wishOf(first.view, port); w.master.Or(port.Master) == port.Master && t.kindOf(port.Master) == port.MasterKind {
			w.master = old.master
			if !w.port.exact {
				w.port.list = mergeSettings(old.port.list, w.port.list)
			}
			if !w.hasVLANs && t.doomed[port.Master] != nil {
				w.vlans, w.hasVLANs = old.vlans, old.hasVLANs
			}
			if t.kernel.Masters[port.MasterKind].JoinsDown {
				w.keepState(port)
			}
		}
	}
}

func (t linkTable) restore(before *view, done reached) {
	for i := range before.Links {
		if link := &before.Links[i]; done.links[link.Index] {
			t.addLinkWish(t.wishOf(before, link))
		}
	}
	t.sortLinks()
}

func (linkTable) unlearned(_, _ *view, _ reached) []string { return nil }

// withoutNewIDs has a setting name a link that is still to be made, as a file may.
func (t linkTable) withoutNewIDs(e *core.Event) {
	if l := e.Link.New; l != nil && l.Details != nil {
		name := func(list core.Settings, group settingGroup) core.Settings {
			list = slices.Clone(list)
			for i, s := range list {
				if d := group.Find(s.Name); d != nil && d.Type == setting.LinkIndex && s.Number > firstNewID {
					list[i] = core.Setting{Name: s.Name, Text: t.LinkName(int(s.Number))}
				}
			}
			return list
		}
		named, details := *l, *l.Details
		details.Kind, details.Port = name(details.Kind, t.group(setting.OfKind, l.Kind)), name(details.Port, t.group(setting.OfPort, l.MasterKind))
		named.Details, e.Link.New = &details, &named
	}
	hideNewIDs(kind.Links, e)
}
