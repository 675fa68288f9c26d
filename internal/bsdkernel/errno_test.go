package bsdkernel

import (
	"errors"
	"io/fs"
	"syscall"
	"testing"
)

func TestErrnoMeansTheSameOnEverySystem(t *testing.T) {
	targets := []error{fs.ErrNotExist, fs.ErrExist, fs.ErrPermission, errors.ErrUnsupported, syscall.ENOBUFS, syscall.ENETUNREACH}
	for _, test := range []struct {
		number Errno
		text   string
		is     error
	}{
		{1, "operation not permitted", fs.ErrPermission},
		{3, "no such process", fs.ErrNotExist},
		{6, "device not configured", fs.ErrNotExist},
		{17, "file exists", fs.ErrExist},
		{45, "operation not supported", errors.ErrUnsupported},
		{49, "can't assign requested address", fs.ErrNotExist},
		{51, "network is unreachable", syscall.ENETUNREACH},
		{55, "no buffer space available", syscall.ENOBUFS},
	} {
		if got := test.number.Error(); got != test.text {
			t.Errorf("error %d is %q, want %q", test.number, got, test.text)
		}
		for _, target := range targets {
			if got := errors.Is(test.number, target); got != (target == test.is) {
				t.Errorf("errors.Is(%q, %q) = %t", test.number, target, got)
			}
		}
	}
}
