//go:build !freebsd

package main

import (
	"errors"

	"github.com/ifkit/ifkit/internal/bsdkernel"
)

func openKernel() (bsdkernel.Kernel, error) { return nil, errors.New("this is not FreeBSD") }
