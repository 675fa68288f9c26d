package linuxreplay

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// Kernel answers from a recording. Of a dump's filters it applies only the
// family, as kernels before 4.20 do. It makes no change.
type Kernel struct {
	Recording *Recording
	// Live, if set, is asked what the recording lacks, and its reply is added.
	Live func(request []byte) ([]byte, error)

	mu sync.Mutex
}

// Dial opens a socket.
func (k *Kernel) Dial() (*Socket, error) { return &Socket{kernel: k}, nil }

// Socket is a connection to a Kernel.
type Socket struct {
	kernel *Kernel
	unread [][]byte
}

// Send takes requests, and queues each message of their replies as a datagram.
func (s *Socket) Send(datagram []byte) error {
	for request := range messages(datagram) {
		replies, err := s.kernel.answer(request)
		if err != nil {
			return err
		}
		for _, reply := range replies {
			reply = slices.Clone(reply)
			copy(reply[8:12], request[8:12]) // the sequence number
			s.unread = append(s.unread, reply)
		}
	}
	return nil
}

// Receive returns the next datagram.
func (s *Socket) Receive(buf []byte) (size int, sender uint32, err error) {
	if len(s.unread) == 0 {
		return 0, 0, errors.New("a read that would block for ever")
	}
	next := s.unread[0]
	s.unread = s.unread[1:]
	copy(buf, next)
	return len(next), 0, nil
}

// Readable reports whether a datagram waits.
func (s *Socket) Readable() bool { return len(s.unread) > 0 }

// Close has nothing to release.
func (*Socket) Close() error { return nil }

func (k *Kernel) answer(request message) ([]message, error) {
	switch {
	case request.isDump():
		return k.dump(request)
	case request.kind() == getLink:
		return []message{k.link(request)}, nil
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, answer := range k.Recording.Answers {
		if answer.Type == request.kind() && bytes.Equal(answer.Request, request.body()) {
			return slices.Collect(messages(answer.Reply)), nil
		}
	}
	const operationMask, operationGet = 3, 2 // rtnetlink numbers its types new, delete, get, set
	if k.Live == nil || request.kind()&operationMask != operationGet {
		return nil, notRecorded(request)
	}
	reply, err := k.Live(request)
	if err != nil {
		return nil, err
	}
	k.Recording.Answers = append(k.Recording.Answers, Answer{request.kind(), slices.Clone(request.body()), reply})
	return slices.Collect(messages(reply)), nil
}

func notRecorded(request message) error {
	return fmt.Errorf("not in the recording: message type %d, %x", request.kind(), request.body())
}

func (k *Kernel) dump(request message) ([]message, error) {
	at := slices.IndexFunc(Dumps, func(d Dump) bool { return d.answers(request) })
	if at < 0 {
		return nil, notRecorded(request)
	}
	family := request.body()[0]
	var replies []message
	for m := range messages(k.Recording.Tables[Dumps[at].Name]) {
		if m.kind() == typeDone || m.kind() == typeError || family == 0 || m.body()[0] == family {
			replies = append(replies, m)
		}
	}
	return replies, nil
}

// link finds one link by its index, name or alternative name.
func (k *Kernel) link(request message) message {
	index, names := order.Uint32(request.body()[4:]), namesOf(request)
	for m := range messages(k.Recording.Tables["links"]) {
		if m.kind() == typeDone {
			break
		}
		if index != 0 && order.Uint32(m.body()[4:]) == index || index == 0 && len(names) > 0 && slices.Contains(namesOf(m), names[0]) {
			return newMessage(m.kind(), 0, m.body())
		}
	}
	code := int32(-19) // ENODEV
	return newMessage(typeError, 0, append(order.AppendUint32(nil, uint32(code)), request...))
}

func namesOf(link message) []string {
	var names []string
	for kind, value := range attributes(link.body()[linkHeaderLen:]) {
		switch kind {
		case linkName, linkAltName:
			names = append(names, string(value))
		case linkProperties:
			for _, name := range attributes(value) {
				names = append(names, string(name))
			}
		}
	}
	return names
}

// Ends reports whether a datagram is the last of a dump.
func Ends(datagram []byte) bool {
	for m := range messages(datagram) {
		if m.kind() == typeDone || m.kind() == typeError {
			return true
		}
	}
	return false
}
