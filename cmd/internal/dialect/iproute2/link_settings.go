package iproute2

import (
	"cmp"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// nameSettingLinks tells the printer the names of the links that the link's
// settings refer to, such as a tunnel's underlay.
func (s *session) nameSettingLinks(link *core.Link) error {
	if s.details == 0 || link.Details == nil {
		return nil
	}
	return cmp.Or(
		s.nameLinksIn(link.Details.Kind, setting.Group{Place: setting.OfKind, Kind: link.Kind}),
		s.nameLinksIn(link.Details.Port, setting.Group{Place: setting.OfPort, Kind: link.MasterKind}),
	)
}

func (s *session) nameLinksIn(list core.Settings, group setting.Group) error {
	for _, value := range list {
		definition := group.Find(value.Name)
		if definition == nil || definition.Type != setting.LinkIndex || value.Number == 0 {
			continue
		}
		ref, err := s.linkAt(int(value.Number))
		if err != nil {
			return err
		}
		if s.print.LinkNames == nil {
			s.print.LinkNames = map[int]string{}
		}
		s.print.LinkNames[int(value.Number)] = ref.Name
	}
	return nil
}
