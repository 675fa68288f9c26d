package wire

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/setting"
)

type pfsync struct {
	link, peer                 string
	maxUpdates, flags, version uint64
}

// PFSync adds the settings of the interface that shares pf's states.
func (q *Inquiry) PFSync(kind *core.Settings) {
	read := q.oldPFSync
	if q.Release >= bsdkernel.Release14 {
		read = q.listedPFSync // the old request cannot tell an IPv6 peer, and gives a stale one
	}
	s, known := read()
	if !known {
		q.Unreadable("pfsync settings")
		return
	}
	const defaultGroup, inSync, deferring = "224.0.0.240", 0, 1 // the bits of PFSYNCF_OK and PFSYNCF_DEFER
	if s.link != "" {
		*kind = append(*kind, text(setting.BSDSyncLink, s.link))
	}
	if s.peer != "" && s.peer != defaultGroup {
		*kind = append(*kind, text(setting.BSDSyncPeer, s.peer))
	}
	*kind = append(*kind, number(setting.BSDSyncMaxUpdates, s.maxUpdates),
		number(setting.BSDSyncDone, s.flags>>inSync&1), number(setting.BSDSyncDefer, s.flags>>deferring&1))
	if s.version != 0 {
		*kind = append(*kind, number(setting.BSDSyncVersion, s.version))
	}
}

func (q *Inquiry) oldPFSync() (s pfsync, known bool) {
	const size, peerAt = 28, bsdkernel.NameSize // struct pfsyncreq
	data := q.data(getPFSync, size)
	if data == nil {
		return s, false
	}
	s.link, s.peer = q.cString(data[:peerAt]), ip4Text(data[peerAt:])
	s.maxUpdates, s.flags = uint64(q.Uint32(data[20:])), uint64(q.Uint32(data[24:]))
	return s, true
}

func (q *Inquiry) listedPFSync() (s pfsync, known bool) {
	s.peer = "0.0.0.0" // as the old request tells a peer that was never set
	pairs, known := q.nvlist(getPFSyncList)
	for _, pair := range pairs {
		switch pair.name {
		case "syncdev":
			s.link = q.cString(pair.data)
		case "syncpeer.address":
			s.peer = q.ipText(pair.data)
		case "maxupdates":
			s.maxUpdates = pair.number
		case "flags":
			s.flags = pair.number
		case "version":
			s.version = pair.number
		}
	}
	return s, known
}
