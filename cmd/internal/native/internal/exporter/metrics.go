package exporter

import (
	"github.com/ifkit/ifkit/cmd/internal/native/internal/promtext"
	"github.com/ifkit/ifkit/core"
)

type counter struct {
	name string
	get  func(*core.LinkStats) uint64
}

// counters sums some of the kernel's, as the columns of /proc/net/dev do.
func counters() []counter {
	type stats = *core.LinkStats
	return []counter{
		{"receive_bytes", func(s stats) uint64 { return s.RxBytes }},
		{"receive_compressed", func(s stats) uint64 { return s.RxCompressed }},
		{"receive_drop", func(s stats) uint64 { return s.RxDropped + s.RxMissedErrors }},
		{"receive_errs", func(s stats) uint64 { return s.RxErrors }},
		{"receive_fifo", func(s stats) uint64 { return s.RxFIFOErrors }},
		{"receive_frame", func(s stats) uint64 { return s.RxLengthErrors + s.RxOverErrors + s.RxCRCErrors + s.RxFrameErrors }},
		{"receive_multicast", func(s stats) uint64 { return s.RxMulticast }},
		{"receive_nohandler", func(s stats) uint64 { return s.RxNoHandler }},
		{"receive_packets", func(s stats) uint64 { return s.RxPackets }},
		{"transmit_bytes", func(s stats) uint64 { return s.TxBytes }},
		{"transmit_carrier", func(s stats) uint64 {
			return s.TxCarrierErrors + s.TxAbortedErrors + s.TxHeartbeatErrors + s.TxWindowErrors
		}},
		{"transmit_colls", func(s stats) uint64 { return s.Collisions }},
		{"transmit_compressed", func(s stats) uint64 { return s.TxCompressed }},
		{"transmit_drop", func(s stats) uint64 { return s.TxDropped }},
		{"transmit_errs", func(s stats) uint64 { return s.TxErrors }},
		{"transmit_fifo", func(s stats) uint64 { return s.TxFIFOErrors }},
		{"transmit_packets", func(s stats) uint64 { return s.TxPackets }},
	}
}

type property struct {
	name, metricType, help string
	get                    func(*series) (value int64, known bool)
}

func properties() []property {
	const bytesInMegabit = 1000 * 1000 / 8
	gauge := func(name string, get func(*series) (int64, bool)) property {
		return property{name, promtext.Gauge, "", get}
	}
	count := func(name string, get func(*series) (int64, bool)) property {
		return property{name, promtext.Counter, "", get}
	}
	return []property{
		{"up", promtext.Gauge, "Value is 1 if operstate is 'up', 0 otherwise.", func(l *series) (int64, bool) { return bit(l.State == core.LinkStateUp), true }},
		gauge("carrier", func(l *series) (int64, bool) { return bit(l.hasCarrier()), l.isOn() }),
		gauge("dormant", func(l *series) (int64, bool) { return bit(l.Flags&core.LinkDormant != 0), l.isOn() }),
		count("carrier_changes_total", (*series).carrierChanges),
		count("carrier_up_changes_total", func(l *series) (int64, bool) { return l.changesTo(true) }),
		count("carrier_down_changes_total", func(l *series) (int64, bool) { return l.changesTo(false) }),
		gauge("iface_id", func(l *series) (int64, bool) { return int64(l.Index), true }),
		gauge("iface_link", func(l *series) (int64, bool) { return int64(l.Parent.Or(l.Index)), true }),
		gauge("iface_link_mode", func(l *series) (int64, bool) { return bit(l.Dormant), true }),
		gauge("mtu_bytes", func(l *series) (int64, bool) { return int64(l.MTU), true }),
		gauge("net_dev_group", func(l *series) (int64, bool) { return int64(l.Group.Value), l.Group.Valid }),
		gauge("protocol_type", func(l *series) (int64, bool) { return int64(l.Type), true }),
		gauge("speed_bytes", func(l *series) (int64, bool) { return int64(l.mode.Value.Speed) * bytesInMegabit, l.mode.Valid }),
		gauge("transmit_queue_length", func(l *series) (int64, bool) { return int64(l.QueueLength.Value), l.QueueLength.Valid }),
	}
}

// isOn is false of a link that is switched off, whose carrier the kernel does not tell.
func (l *series) isOn() bool { return l.Flags&core.LinkUp != 0 }

func (l *series) hasCarrier() bool {
	return l.Flags&core.LinkLowerUp != 0 || l.State == core.LinkStateUp
}

func (l *series) carrierChanges() (int64, bool) {
	if l.Stats == nil {
		return 0, false
	}
	return int64(l.Stats.CarrierChanges.Value), l.Stats.CarrierChanges.Valid
}

// changesTo splits the total. Gains and losses alternate, so an odd one out is
// the change to the present state.
func (l *series) changesTo(carrier bool) (int64, bool) {
	total, known := l.carrierChanges()
	return (total + bit(l.hasCarrier() == carrier)) / 2, known && (l.isOn() || total%2 == 0)
}

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
