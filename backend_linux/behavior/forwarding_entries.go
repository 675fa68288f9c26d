package behavior

import (
	"encoding/binary"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/mirror/follow"
)

type entries = backend.Table[core.ForwardingEntry]

func entryTags(e *core.ForwardingEntry, visit func(backend.Tag)) {
	if e.Master == 0 {
		visit(remotesTag(e))
	}
	if e.NextHopID != 0 {
		visit(usesObject.tag(e.NextHopID))
	}
}

func remotesTag(e *core.ForwardingEntry) backend.Tag {
	return remoteOfMAC.hashed(binary.BigEndian.AppendUint64([]byte(e.HardwareAddr), uint64(e.LinkIndex)<<32|uint64(e.VNI.Value)))
}

// applyEntry allows for a VXLAN link, which keeps an address with its remotes as one
// entry and names only one of them in a notice. A unicast address has one remote, so
// a new one replaces it. Of a list of them, more may have changed than was said.
func applyEntry(t entries, n *backend.Notice, e *core.ForwardingEntry) {
	if e.Master == 0 {
		hasList := e.HardwareAddr[0]&1 != 0 || strings.Trim(string(e.HardwareAddr), "\x00") == ""
		announced := t.Find(e)
		for _, id := range t.Tagged(remotesTag(e)) {
			other := t.Row(id)
			if id == announced || other.HardwareAddr != e.HardwareAddr || other.LinkIndex != e.LinkIndex || other.VNI != e.VNI {
				continue
			}
			if hasList {
				t.Reread(e.LinkIndex, backend.Outdated)
				break
			}
			t.Remove(id)
		}
	}
	follow.Whole(t, n, e)
}

// entriesAfterObject removes the entries that go in silence with their next-hop object.
func entriesAfterObject(t entries, old, now *core.NextHopObject) {
	if now == nil {
		for _, id := range t.Tagged(usesObject.tag(old.ID)) {
			t.Remove(id)
		}
	}
}
