package iproute2

import (
	"cmp"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/setting"
	"github.com/ifkit/ifkit/internal/snapshot"
)

// nameSettingLinks tells the printer the names of the links that the link's
// settings refer to, such as a tunnel's underlay.
func (s *session) nameSettingLinks(link *core.Link) error {
	if s.details == 0 || link.Details == nil {
		return nil
	}
	if s.print.LinkNames == nil {
		s.print.LinkNames = map[int]string{}
		s.print.SetDetailSource(printer.DetailSource{Revision: s.snapshotRevision(), CanAsk: s.env.CanAsk()})
	}
	return cmp.Or(
		s.nameLinksIn(link.Details.Kind, setting.Group{Place: setting.OfKind, Kind: link.Kind}),
		s.nameLinksIn(link.Details.Port, setting.Group{Place: setting.OfPort, Kind: link.MasterKind}),
	)
}

func (s *session) nameLinksIn(list core.Settings, group setting.Group) error {
	for _, value := range list {
		// The name tells, so most listings never build the index of definitions.
		if value.Number == 0 || !strings.HasSuffix(value.Name, "_index") {
			continue
		}
		if definition := group.Find(value.Name); definition == nil || definition.Type != setting.LinkIndex {
			continue
		}
		ref, err := s.linkAt(int(value.Number))
		if err != nil {
			return err
		}
		s.print.LinkNames[int(value.Number)] = ref.Name
	}
	return nil
}

// snapshotRevision is present if the command reads a snapshot.
func (s *session) snapshotRevision() core.Optional[int] {
	host, err := s.env.Host()
	if err != nil {
		return core.Optional[int]{}
	}
	stored, isSnapshot := backend.Of(host).(snapshot.Backend)
	if !isSnapshot {
		return core.Optional[int]{}
	}
	return core.Some(stored.Snapshot.Contents.Revision)
}
