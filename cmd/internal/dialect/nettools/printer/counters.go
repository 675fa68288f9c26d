package printer

import (
	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

// counters adds up the errors that /proc/net/dev has one column for.
func (d *Device) counters() (s core.LinkStats, ok bool) {
	if !d.isLink() || d.Link.Stats == nil {
		return s, false
	}
	s = *d.Link.Stats
	s.RxDropped += s.RxMissedErrors
	s.RxFrameErrors += s.RxLengthErrors + s.RxOverErrors + s.RxCRCErrors
	s.TxCarrierErrors += s.TxAbortedErrors + s.TxWindowErrors + s.TxHeartbeatErrors
	return s, true
}

func writeCounters(w *output.Writer, s *core.LinkStats, compresses bool) {
	labelled(w, indent+"RX packets ", s.RxPackets)
	writeBytes(w, s.RxBytes)
	if compresses {
		labelled(w, "\n"+indent+"RX compressed:", s.RxCompressed)
	}
	labelled(w, "\n"+indent+"RX errors ", s.RxErrors)
	labelled(w, "  dropped ", s.RxDropped)
	labelled(w, "  overruns ", s.RxFIFOErrors)
	labelled(w, "  frame ", s.RxFrameErrors)
	labelled(w, "\n"+indent+"TX packets ", s.TxPackets)
	writeBytes(w, s.TxBytes)
	if compresses {
		labelled(w, "\n"+indent+"TX compressed ", s.TxCompressed)
	}
	labelled(w, "\n"+indent+"TX errors ", s.TxErrors)
	labelled(w, "  dropped ", s.TxDropped)
	labelled(w, " overruns ", s.TxFIFOErrors)
	labelled(w, "  carrier ", s.TxCarrierErrors)
	labelled(w, "  collisions ", s.Collisions)
	w.Byte('\n')
}

// writeBytes adds the count in the largest unit that it exceeds, rounded down to tenths.
func writeBytes(w *output.Writer, count uint64) {
	units := [...]string{" B)", " KiB)", " MiB)", " GiB)", " TiB)", " PiB)", " EiB)"}
	unit := 0
	for unit+1 < len(units) && count > 1<<(10*(unit+1)) {
		unit++
	}
	shift := 10 * unit
	labelled(w, "  bytes ", count)
	labelled(w, " (", count>>shift)
	labelled(w, ".", count&(1<<shift-1)*10>>shift)
	w.Str(units[unit])
}
