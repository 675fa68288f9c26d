package wire

import "github.com/ifkit/ifkit/core"

// Stats returns the counters of a struct if_data.
func (l Layout) Stats(data []byte) *core.LinkStats {
	counter := func(n int) uint64 { return l.Uint64(data[24+8*n:]) }
	return &core.LinkStats{
		RxPackets: counter(0), RxErrors: counter(1), TxPackets: counter(2), TxErrors: counter(3),
		Collisions: counter(4), RxBytes: counter(5), TxBytes: counter(6), RxMulticast: counter(7),
		RxDropped: counter(9), TxDropped: counter(10), RxNoHandler: counter(11),
	}
}
