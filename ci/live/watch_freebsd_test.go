package live

import (
	"testing"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

func watchFurnish(t *testing.T, h *host, links int) { h.grow(t, lab.VLANs, links) }
