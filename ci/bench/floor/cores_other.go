//go:build freebsd

package main

import "errors"

func keepToOneCore() error { return errors.ErrUnsupported }
