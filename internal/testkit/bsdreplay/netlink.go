package bsdreplay

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// NetlinkRequest is one request, with a sequence number of 0, and the datagrams that answered it.
type NetlinkRequest struct {
	Protocol int     `json:"protocol"`
	Request  Bytes   `json:"request"`
	Replies  []Bytes `json:"replies"`
}

const netlinkSeqAt, netlinkHeaderSize = 8, 16

func withoutSeq(request []byte) Bytes {
	request = bytes.Clone(request)
	clear(request[netlinkSeqAt:][:4])
	return request
}

func (r *Recording) findNetlink(protocol int, request []byte) int {
	request = withoutSeq(request)
	return slices.IndexFunc(r.Netlink, func(n NetlinkRequest) bool { return n.Protocol == protocol && bytes.Equal(n.Request, request) })
}

// netlinkSocket answers recorded requests, and announces nothing.
type netlinkSocket struct {
	kernel   *Kernel
	protocol int
	replies  [][]byte
}

// OpenNetlink implements bsdkernel.Kernel.
func (k *Kernel) OpenNetlink(protocol int, _ ...int) (bsdkernel.Socket, error) {
	if len(k.recording.Netlink) == 0 {
		return nil, bsdkernel.EAFNOSUPPORT
	}
	return &netlinkSocket{kernel: k, protocol: protocol}, nil
}

func (*netlinkSocket) Close() error { return nil }

func (s *netlinkSocket) Write(request []byte) error {
	i := s.kernel.recording.findNetlink(s.protocol, request)
	if i < 0 {
		return fmt.Errorf("netlink request %x: %w", request, ErrNotRecorded)
	}
	for _, recorded := range s.kernel.recording.Netlink[i].Replies {
		datagram := bytes.Clone(recorded)
		for m := datagram; len(m) >= netlinkHeaderSize; {
			copy(m[netlinkSeqAt:][:4], request[netlinkSeqAt:])
			length := max(int(s.kernel.abi.Uint32(m)), netlinkHeaderSize)
			m = m[min(bsdkernel.Padded(length, 4), len(m)):]
		}
		s.replies = append(s.replies, datagram)
	}
	return nil
}

func (s *netlinkSocket) Read(ctx context.Context, into []byte) (int, error) {
	if len(s.replies) == 0 {
		<-ctx.Done()
		return 0, ctx.Err()
	}
	n := copy(into, s.replies[0])
	s.replies = s.replies[1:]
	return n, nil
}

// recordedNetlink files each datagram under the last request, if it answers that.
type recordedNetlink struct {
	bsdkernel.Socket
	recorder *Recorder
	protocol int
	position int
	seq      []byte
}

// OpenNetlink implements bsdkernel.Kernel.
func (r *Recorder) OpenNetlink(protocol int, groups ...int) (bsdkernel.Socket, error) {
	socket, err := r.Kernel.OpenNetlink(protocol, groups...)
	if err != nil {
		return nil, err
	}
	return &recordedNetlink{Socket: socket, recorder: r, protocol: protocol}, nil
}

func (s *recordedNetlink) Write(request []byte) error {
	s.recorder.mu.Lock()
	defer s.recorder.mu.Unlock()
	recording := s.recorder.Recording
	s.position, s.seq = recording.findNetlink(s.protocol, request), bytes.Clone(request[netlinkSeqAt:][:4])
	if s.position < 0 {
		s.position, recording.Netlink = len(recording.Netlink), append(recording.Netlink, NetlinkRequest{})
	}
	recording.Netlink[s.position] = NetlinkRequest{Protocol: s.protocol, Request: withoutSeq(request)}
	return s.Socket.Write(request)
}

func (s *recordedNetlink) Read(ctx context.Context, into []byte) (int, error) {
	n, err := s.Socket.Read(ctx, into)
	if n >= netlinkHeaderSize && bytes.Equal(into[netlinkSeqAt:][:4], s.seq) {
		s.recorder.mu.Lock()
		defer s.recorder.mu.Unlock()
		replies := &s.recorder.Recording.Netlink[s.position].Replies
		*replies = append(*replies, bytes.Clone(into[:n]))
	}
	return n, err
}
