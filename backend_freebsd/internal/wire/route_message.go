package wire

import "github.com/ifkit/ifkit/internal/bsdkernel"

// The flags of routes and neighbours: RTF_ constants.
const (
	FlagUp        = 0x1        // RTF_UP
	FlagGateway   = 0x2        // RTF_GATEWAY; on an IPv6 neighbour: a router
	FlagHost      = 0x4        // RTF_HOST
	FlagReject    = 0x8        // RTF_REJECT
	FlagDynamic   = 0x10       // RTF_DYNAMIC
	FlagModified  = 0x20       // RTF_MODIFIED
	FlagDone      = 0x40       // RTF_DONE
	FlagResolve   = 0x200      // RTF_XRESOLVE
	FlagNeighbor  = 0x400      // RTF_LLDATA
	FlagStatic    = 0x800      // RTF_STATIC
	FlagBlackhole = 0x1000     // RTF_BLACKHOLE
	FlagProto2    = 0x4000     // RTF_PROTO2
	FlagAnnounce  = FlagProto2 // RTF_ANNOUNCE; on a neighbour: published
	FlagProto1    = 0x8000     // RTF_PROTO1
	FlagProto3    = 0x40000    // RTF_PROTO3
	FlagFixedMTU  = 0x80000    // RTF_FIXEDMTU
	FlagPinned    = 0x100000   // RTF_PINNED
	FlagBroadcast = 0x400000   // RTF_BROADCAST
	FlagSticky    = 0x10000000 // RTF_STICKY
)

// The metrics that a request sets: RTV_ constants.
const (
	SetsMTU    = 0x1   // RTV_MTU
	SetsExpire = 0x4   // RTV_EXPIRE
	SetsWeight = 0x100 // RTV_WEIGHT
)

// RouteMessage is a struct rt_msghdr with its addresses: a route, a neighbour,
// or a request about one.
type RouteMessage struct {
	Type  Type
	Index int
	Flags uint32
	PID   int32 // 0 if the kernel spoke unasked
	Seq   int32
	Errno bsdkernel.Errno

	Sets      uint32
	MTU       uint32
	Expire    int64
	Probes    uint32
	Weight    uint32 // of an IPv6 neighbour: its state
	NextHopID uint32

	Sockaddrs Sockaddrs
}

// The words that end the header, by position.
const (
	wordSets      = 0  // rtm_inits
	wordMTU       = 2  // rmx_mtu
	wordExpire    = 4  // rmx_expire
	wordProbes    = 10 // rmx_pksent
	wordWeight    = 11 // rmx_weight
	wordNextHopID = 12 // rmx_nhidx
)

func (l Layout) word(m []byte, position int) uint64 {
	return l.Uint(m[32+position*l.WordSize:], l.WordSize)
}

func (l Layout) putWord(m []byte, position int, n uint64) {
	l.PutUint(m[32+position*l.WordSize:], l.WordSize, n)
}

// RouteMessage decodes a message of any type up to RTM_RESOLVE.
func (l Layout) RouteMessage(m Message, into *RouteMessage) error {
	size := l.RouteHeaderSize()
	if err := needHeader(m, size); err != nil {
		return err
	}
	into.Type, into.Index, into.Flags = m.Type(), int(l.Uint16(m[4:])), l.Uint32(m[8:])
	into.PID, into.Seq, into.Errno = int32(l.Uint32(m[16:])), int32(l.Uint32(m[20:])), bsdkernel.Errno(l.Uint32(m[24:]))
	into.Sets, into.MTU, into.Expire = uint32(l.word(m, wordSets)), uint32(l.word(m, wordMTU)), int64(l.word(m, wordExpire))
	into.Probes, into.Weight = uint32(l.word(m, wordProbes)), uint32(l.word(m, wordWeight))
	into.NextHopID = uint32(l.word(m, wordNextHopID))
	return into.Sockaddrs.split(m[size:], l.Uint32(m[12:]), l.WordSize)
}

// AppendRouteMessage encodes a message.
func (l Layout) AppendRouteMessage(b []byte, r *RouteMessage) []byte {
	start := len(b)
	b = append(b, make([]byte, l.RouteHeaderSize())...)
	var present uint32
	for slot, s := range &r.Sockaddrs {
		if s != nil {
			present |= 1 << slot
			b = append(append(b, s...), make([]byte, bsdkernel.Padded(len(s), l.WordSize)-len(s))...)
		}
	}
	m := b[start:]
	l.PutUint16(m, uint16(len(m)))
	m[2], m[3] = version, byte(r.Type)
	l.PutUint16(m[4:], uint16(r.Index))
	for i, n := range [...]uint32{r.Flags, present, uint32(r.PID), uint32(r.Seq), uint32(r.Errno)} {
		l.PutUint32(m[8+4*i:], n)
	}
	l.putWord(m, wordSets, uint64(r.Sets))
	l.putWord(m, wordMTU, uint64(r.MTU))
	l.putWord(m, wordExpire, uint64(r.Expire))
	l.putWord(m, wordProbes, uint64(r.Probes))
	l.putWord(m, wordWeight, uint64(r.Weight))
	l.putWord(m, wordNextHopID, uint64(r.NextHopID))
	return b
}

// Answers reports whether the bytes start the reply to a process's RTM_GET. It
// judges no other message, as those are not the reader's business.
func (l Layout) Answers(m []byte, pid, seq int32) bool {
	return len(m) >= 24 && Type(m[3]) == TypeGet && int32(l.Uint32(m[16:])) == pid && int32(l.Uint32(m[20:])) == seq
}
