package ifkit

import (
	"errors"

	freebsd "github.com/ifkit/ifkit/backend_freebsd"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

func openSystem(config backend.Config) (backend.Backend, error) {
	if config.Namespace != "" {
		return nil, &core.Error{Op: "open namespace", Object: config.Namespace, Reason: "FreeBSD has jails instead", Err: errors.ErrUnsupported}
	}
	kernel, err := bsdkernel.Open()
	if err != nil {
		return nil, &core.Error{Op: "open the network stack", Err: err}
	}
	return freebsd.New(kernel), nil
}
