package wire

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
)

func (d *Decoder) linkCounters(t *netlink.Table, l *core.Link) {
	const inEveryKernel = 23
	if values := t.Sized(linkStats64, 8*inEveryKernel); values != nil && d.With&core.WithStats != 0 {
		l.Stats = d.linkStats(values)
		l.Stats.CarrierChanges = optional32(t, linkCarrierChanges)
	}
	if d.With&core.WithIPv6Stats != 0 {
		const inet6Stats = 3 // IFLA_INET6_STATS
		families := d.Order.Attrs(t.Value(linkPerFamily))
		if families.Find(familyIPv6) {
			attrs := families.Nested()
			if attrs.Find(inet6Stats) {
				l.IPv6Stats = d.mib(attrs.Data)
			}
			families.Fail(attrs.Err)
		}
		t.Fail(families.Err)
	}
}

// linkStats reads a struct rtnl_link_stats64.
func (d *Decoder) linkStats(values []byte) *core.LinkStats {
	s := d.newStats()
	counters := [...]*uint64{
		&s.RxPackets, &s.TxPackets, &s.RxBytes, &s.TxBytes, &s.RxErrors, &s.TxErrors, &s.RxDropped, &s.TxDropped,
		&s.RxMulticast, &s.Collisions,
		&s.RxLengthErrors, &s.RxOverErrors, &s.RxCRCErrors, &s.RxFrameErrors, &s.RxFIFOErrors, &s.RxMissedErrors,
		&s.TxAbortedErrors, &s.TxCarrierErrors, &s.TxFIFOErrors, &s.TxHeartbeatErrors, &s.TxWindowErrors,
		&s.RxCompressed, &s.TxCompressed, &s.RxNoHandler, &s.RxOtherHostDropped,
	}
	for i := range min(len(counters), len(values)/8) {
		*counters[i] = d.Order.Uint64(values[8*i:])
	}
	return s
}

// newStats allocates a few at a time in a dump, whose rows come and go together.
func (d *Decoder) newStats() *core.LinkStats {
	if d.Strings == nil {
		return new(core.LinkStats)
	}
	if len(d.spareStats) == 0 {
		d.spareStats = make([]core.LinkStats, 16)
	}
	s := &d.spareStats[0]
	d.spareStats = d.spareStats[1:]
	return s
}

// mib reads the IPv6 MIB (RFC 4293), an array of IPSTATS_MIB_* counters.
// Linux 6.15 changed their order
// and not their number, so only an array that is shorter tells its own age.
func (d *Decoder) mib(values []byte) *core.LinkStats {
	const countSinceReordering = 38
	s := d.newStats()
	for _, counter := range [...]struct {
		field    *uint64
		old, now int
	}{
		{&s.RxPackets, 1, 1},       // INPKTS
		{&s.RxBytes, 2, 2},         // INOCTETS
		{&s.TxPackets, 5, 9},       // OUTPKTS
		{&s.TxBytes, 6, 10},        // OUTOCTETS
		{&s.RxErrors, 13, 18},      // INDISCARDS
		{&s.TxErrors, 14, 19},      // OUTDISCARDS
		{&s.RxMulticast, 23, 28},   // INMCASTPKTS
		{&s.RxFrameErrors, 31, 36}, // CSUMERRORS
	} {
		position := counter.now
		if d.OldIPv6Counters || len(values) < 8*countSinceReordering {
			position = counter.old
		}
		if len(values) >= 8*(position+1) {
			*counter.field = d.Order.Uint64(values[8*position:])
		}
	}
	return s
}
