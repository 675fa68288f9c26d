//go:build !freebsd

package native

import "errors"

func checkFIB(uint32) error { return errors.ErrUnsupported }
