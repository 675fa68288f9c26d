package fakelinux

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"
	"sync"
)

// Message types.
const (
	TypeError   = 2
	TypeDone    = 3
	GetLink     = 18
	GetAddress  = 22
	GetRoute    = 26
	GetNeighbor = 30
)

var native = Builder{binary.NativeEndian}

// Request is what a kernel was asked.
type Request struct {
	Type uint16
	Dump bool
	// Link is the index of the one link that it is about, or 0.
	Link       int
	ipv6, ipv4 bool
	proxy      bool
	// Mask is a link request's IFLA_EXT_MASK.
	Mask uint32
}

// Kernel has Links veths, each with two addresses and a neighbour, and Routes
// routes. It accepts every change and makes none.
type Kernel struct {
	Links, Routes int
	// Old makes it ignore the filters of dumps, as kernels before 4.20 do.
	Old bool
	// NoIPv6 makes it answer a dump of that family with the others, as Linux does.
	NoIPv6 bool
	// DatagramSize is how much of a dump it sends at a time; 0 is 32 KiB.
	DatagramSize int
	// LinkAttrs, if set, gives a link more attributes.
	LinkAttrs func(index int, withFunctions bool) []byte

	mu       sync.Mutex
	requests []Request
	replies  map[Request][][]byte
}

// Requests returns what the kernel has been asked.
func (k *Kernel) Requests() []Request {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Clone(k.requests)
}

// Dial opens a socket.
func (k *Kernel) Dial() (*Socket, error) { return &Socket{kernel: k}, nil }

// Socket is a connection to a Kernel.
type Socket struct {
	kernel *Kernel
	unread []reply
}

type reply struct {
	datagram []byte
	seq      uint32
}

// Send takes requests.
func (s *Socket) Send(datagram []byte) error {
	order := binary.NativeEndian
	for len(datagram) > 0 {
		length, flags, seq := order.Uint32(datagram), order.Uint16(datagram[6:]), order.Uint32(datagram[8:])
		const isGet, wantsAck, isDump = 2, 4, 0x300
		request := Request{Type: order.Uint16(datagram[4:]), Dump: flags&isDump == isDump}
		if request.Type%4 == isGet {
			request.parse(datagram[16:length])
		}
		answers := s.kernel.answer(request)
		if flags&wantsAck != 0 {
			answers = [][]byte{Status(TypeError, 0)}
		}
		for _, answer := range answers {
			s.unread = append(s.unread, reply{answer, seq})
		}
		datagram = datagram[length:]
	}
	return nil
}

// Receive gives the next datagram. Where a real socket would block, it fails.
func (s *Socket) Receive(buf []byte) (size int, sender uint32, err error) {
	if len(s.unread) == 0 {
		return 0, 0, errors.New("the receive would block for ever")
	}
	next := s.unread[0]
	s.unread = s.unread[1:]
	for rest := buf[:copy(buf, next.datagram)]; len(rest) >= 16; rest = rest[min(int(binary.NativeEndian.Uint32(rest)), len(rest)):] {
		binary.NativeEndian.PutUint32(rest[8:], next.seq)
	}
	return len(next.datagram), 0, nil
}

// Readable reports whether a datagram waits.
func (s *Socket) Readable() bool { return len(s.unread) > 0 }

// Close does nothing.
func (*Socket) Close() error { return nil }

// Status is an acknowledgement or the end of a dump, with an error number or 0.
func Status(kind uint16, errno int32) []byte {
	body := native.U32(uint32(-errno))
	if kind == TypeError {
		body = append(body, native.Message(0, 0, nil)...)
	}
	return native.Message(kind, 0, body)
}

func (r *Request) parse(body []byte) {
	order := binary.NativeEndian
	r.ipv4, r.ipv6 = body[0] != 10, body[0] != 2
	headerLen, linkAttr := 12, uint16(4) // RTA_OIF
	switch r.Type {
	case GetLink:
		headerLen, r.Link = 16, int(order.Uint32(body[4:]))
	case GetAddress:
		headerLen, r.Link = 8, int(order.Uint32(body[4:]))
	case GetNeighbor:
		linkAttr, r.Link, r.proxy = 8, int(order.Uint32(body[4:])), body[10] == 8 // NDA_IFINDEX, NTF_PROXY
	}
	for rest := body[min(headerLen, len(body)):]; len(rest) > 0; rest = rest[(order.Uint16(rest)+3)&^3:] {
		switch kind, value := order.Uint16(rest[2:]), rest[4:order.Uint16(rest)]; {
		case r.Type == GetLink && kind == 29: // IFLA_EXT_MASK
			r.Mask = order.Uint32(value)
		case r.Type == GetLink && kind == 3: // IFLA_IFNAME
			r.Link = -1
			if index, err := strconv.Atoi(string(bytes.Trim(value, "v\x00"))); err == nil {
				r.Link = index
			}
		case r.Type != GetLink && kind == linkAttr:
			r.Link = int(order.Uint32(value))
		}
	}
}

// answer generates each reply once, so that a benchmark does not time that.
func (k *Kernel) answer(r Request) [][]byte {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.requests = append(k.requests, r)
	if k.Old && r.Dump {
		r.Link = 0
	}
	if k.NoIPv6 {
		r.ipv4, r.ipv6 = true, false
	}
	if _, made := k.replies[r]; !made {
		if k.replies == nil {
			k.replies = map[Request][][]byte{}
		}
		k.replies[r] = k.generate(r)
	}
	return k.replies[r]
}

func (k *Kernel) generate(r Request) (datagrams [][]byte) {
	const noDevice, withFunctions, skipStats, nameOnly = 19, 1 << 0, 1 << 3, 1 << 8
	first, last := 1, k.Links
	switch {
	case r.Type%4 != 2:
		return nil
	case r.Link < 0 || r.Link > k.Links || r.Link == 0 && !r.Dump:
		return [][]byte{Status(TypeError, noDevice)}
	case r.Link != 0:
		first, last = r.Link, r.Link
	}
	size := k.DatagramSize
	if size == 0 {
		size = 32 << 10
	}
	add := func(body []byte) {
		message := native.Message(r.Type-2, 0, body)
		if n := len(datagrams); n == 0 || len(datagrams[n-1])+len(message) > size {
			datagrams = append(datagrams, nil)
		}
		datagrams[len(datagrams)-1] = append(datagrams[len(datagrams)-1], message...)
	}
	for index := first; index <= last; index++ {
		switch {
		case r.Type == GetLink && r.Mask&nameOnly != 0 && !k.Old:
			add(native.linkStart(index))
		case r.Type == GetLink && k.LinkAttrs != nil:
			add(native.Link(index, r.Mask&skipStats == 0, k.LinkAttrs(index, r.Mask&withFunctions != 0)))
		case r.Type == GetLink:
			add(native.Link(index, r.Mask&skipStats == 0))
		case r.Type == GetAddress && r.ipv4:
			add(native.Address(index, false))
		case r.Type == GetNeighbor && r.ipv4 && !r.proxy:
			add(native.Neighbor(index))
		}
	}
	for index := first; r.Type == GetAddress && r.ipv6 && index <= last; index++ {
		add(native.Address(index, true))
	}
	for n := 0; r.Type == GetRoute && r.ipv4 && n < k.Routes; n++ {
		if index := n%k.Links + 1; first <= index && index <= last {
			add(native.Route(n, index))
		}
	}
	if r.Dump {
		datagrams = append(datagrams, Status(TypeDone, 0))
	}
	return datagrams
}
