//go:build !linux && !freebsd

package ifkit

import (
	"errors"
	"net"
	"runtime"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/portable"
)

func openSystem(config backend.Config) (backend.Backend, error) {
	if config.Namespace != "" {
		return nil, &core.Error{Op: "open namespace", Object: config.Namespace, Reason: "only Linux has them", Err: errors.ErrUnsupported}
	}
	return &portable.Backend{Name: core.System(runtime.GOOS), Interfaces: net.Interfaces, Addrs: (*net.Interface).Addrs}, nil
}
