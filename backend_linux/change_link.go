//go:build linux

package linux

import (
	"errors"

	"github.com/ifkit/ifkit/core"
)

func addLink(*core.AddLink, *openNamespaces) (*request, error) { return nil, errors.ErrUnsupported }

func setLink(*core.SetLink, *openNamespaces) (*request, error) { return nil, errors.ErrUnsupported }

func deleteLink(core.DeleteLink) (*request, error) { return nil, errors.ErrUnsupported }
