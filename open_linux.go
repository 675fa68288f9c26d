package ifkit

import (
	linux "github.com/ifkit/ifkit/backend_linux"
	"github.com/ifkit/ifkit/internal/backend"
)

func openSystem(config backend.Config) (backend.Backend, error) { return linux.Open(config.Namespace) }
