package main

import "github.com/ifkit/ifkit/internal/bsdkernel"

func openKernel() (bsdkernel.Kernel, error) { return bsdkernel.Open() }
