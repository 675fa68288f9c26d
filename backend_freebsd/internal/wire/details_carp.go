package wire

import (
	"math"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// carpSize is the size of struct carpreq. Its key is never read.
const carpSize = 40

// AllVirtualHosts returns the interface's CARP groups on a kernel before 14.
// A later one answers this request with one group and then bytes of its stack.
func (q *Inquiry) AllVirtualHosts() (hosts []core.VirtualHost) {
	// Always room for all: given too little, the kernel releases a lock that it does not hold.
	const most = 255
	call := q.requestInto(getCARP, ifreq, valueAt, most*carpSize)
	q.PutUint32(call.Buffer, most)
	if !q.send(call) {
		return nil
	}
	for i := range min(q.Uint32(call.Buffer), most) {
		hosts = q.appendVirtualHost(hosts, call.Buffer[i*carpSize:])
	}
	return hosts
}

// VirtualHosts asks for each of the groups by its ID.
func (q *Inquiry) VirtualHosts(ids []uint8) (hosts []core.VirtualHost) {
	for _, id := range ids {
		call := q.requestInto(getCARP, ifreq, valueAt, carpSize)
		q.PutUint32(call.Buffer, 1)
		q.PutUint32(call.Buffer[4:], uint32(id))
		switch {
		case q.send(call) && q.Uint32(call.Buffer[4:]) == uint32(id):
			hosts = q.appendVirtualHost(hosts, call.Buffer)
		case q.Refusal != bsdkernel.ENOENT:
			q.Unreadable("CARP state")
			return hosts
		}
	}
	return hosts
}

func (q *Inquiry) appendVirtualHost(hosts []core.VirtualHost, entry []byte) []core.VirtualHost {
	host, valid := virtualHost(q.Uint32(entry[4:]), q.Uint32(entry[8:]), q.Uint32(entry[16:]), q.Uint32(entry[12:]))
	if !valid {
		q.Omit("CARP state")
		return hosts
	}
	return append(hosts, host)
}

func virtualHost(id, state, base, skew uint32) (host core.VirtualHost, valid bool) {
	states := [...]string{"init", "backup", "master"}
	if id == 0 || max(id, base, skew) > math.MaxUint8 || state >= uint32(len(states)) {
		return host, false
	}
	return core.VirtualHost{ID: uint8(id), State: states[state], AdvertBase: uint8(base), AdvertSkew: uint8(skew)}, true
}
