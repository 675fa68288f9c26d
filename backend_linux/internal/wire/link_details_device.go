package wire

import "github.com/ifkit/ifkit/core"

// appendHardwareMap reads a struct rtnl_link_ifmap, and leaves out its zeros.
func (d *Decoder) appendHardwareMap(settings core.Settings, attrs *Attrs) core.Settings {
	m := attrs.first(28)
	for _, setting := range [...]core.Setting{
		{Name: "mem_start", Number: d.Order.Uint64(m)},
		{Name: "mem_end", Number: d.Order.Uint64(m[8:])},
		{Name: "base_address", Number: d.Order.Uint64(m[16:])},
		{Name: "irq", Number: uint64(d.Order.Uint16(m[24:]))},
		{Name: "dma", Number: uint64(m[26])},
		{Name: "port", Number: uint64(m[27])},
	} {
		if setting.Number != 0 {
			settings = append(settings, setting)
		}
	}
	return settings
}

// ipv6Stats reads the link's IPv6 MIB (RFC 4293) from its per-family attributes.
func (d *Decoder) ipv6Stats(nest *Attrs) (stats *core.LinkStats) {
	const inet6Stats = 3
	families := nest.Nested()
	for families.Next() {
		if families.Type != familyIPv6 {
			continue
		}
		attrs := families.Nested()
		for attrs.Next() {
			if attrs.Type != inet6Stats {
				continue
			}
			stats = new(core.LinkStats)
			for i, counter := range [...]*uint64{
				1: &stats.RxPackets, 2: &stats.RxBytes, 5: &stats.TxPackets, 6: &stats.TxBytes,
				13: &stats.RxErrors, 14: &stats.TxErrors, 23: &stats.RxMulticast, 31: &stats.RxFrameErrors,
			} {
				if counter != nil && len(attrs.Data) >= 8*(i+1) {
					*counter = d.Order.Uint64(attrs.Data[8*i:])
				}
			}
		}
		families.Fail(attrs.Err)
	}
	nest.Fail(families.Err)
	return stats
}
