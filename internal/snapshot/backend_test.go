package snapshot

import (
	"errors"
	"io/fs"
	"testing"

	"github.com/ifkit/ifkit/core"
)

func TestNamesIncludeAlternativeOnes(t *testing.T) {
	b := Backend{Snapshot: &core.Snapshot{Links: []core.Link{{Index: 1, Name: "lo"}, {Index: 2, Name: "eth0", AltNames: []string{"uplink"}}}}}
	for name, index := range map[string]int{"eth0": 2, "uplink": 2, "other": 0} {
		ref, err := core.NewNames(b.NameSource()).ByName(t.Context(), name)
		if ref.Index != index || errors.Is(err, fs.ErrNotExist) != (index == 0) {
			t.Errorf("%s: %+v, %v", name, ref, err)
		}
	}
}
