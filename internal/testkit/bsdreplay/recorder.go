package bsdreplay

import (
	"bytes"
	"errors"
	"slices"
	"sync"

	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// Recorder is a kernel that adds every sysctl and ioctl that it passes on to a
// recording.
type Recorder struct {
	bsdkernel.Kernel
	Recording *Recording
	mu        sync.Mutex
}

// Sysctl implements bsdkernel.Kernel. It leaves out the dumps that a replay
// derives from a whole table.
func (r *Recorder) Sysctl(mib []int32, into []byte) (int, error) {
	n, err := r.Kernel.Sysctl(mib, into)
	key, whole := wholeTable(mib)
	if err == nil && (into != nil || n == 0) && key == whole {
		r.keep(key, into[:n])
	}
	return n, err
}

// SysctlByName implements bsdkernel.Kernel.
func (r *Recorder) SysctlByName(name string, into []byte) (int, error) {
	n, err := r.Kernel.SysctlByName(name, into)
	if err == nil && into != nil {
		r.keep(name, into[:n])
	}
	return n, err
}

func (r *Recorder) keep(key string, reply []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Recording.Sysctls[key] = bytes.Clone(reply)
}

// Ioctl implements bsdkernel.Kernel.
func (r *Recorder) Ioctl(call bsdkernel.Ioctl) error {
	record := question(call)
	err := r.Kernel.Ioctl(call)
	errno, refused := errors.AsType[bsdkernel.Errno](err)
	r.mu.Lock()
	defer r.mu.Unlock()
	if (err == nil || refused) && call.Request != bsdkernel.GetIndex && !slices.ContainsFunc(r.Recording.Ioctls, record.sameQuestion) {
		record.ArgOut, record.BufferOut, record.Errno = trimmed(call.Arg), trimmed(call.Buffer), errno
		r.Recording.Ioctls = append(r.Recording.Ioctls, record)
	}
	return err
}
