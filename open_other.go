//go:build !linux && !freebsd

package ifkit

import (
	"errors"
	"runtime"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

func openSystem(backend.Config) (backend.Backend, error) {
	return nil, &core.Error{Op: "open the network stack of", Object: runtime.GOOS, Err: errors.ErrUnsupported}
}
