package namespaces

import (
	"context"
	"fmt"
	"strconv"
	"testing"

	"github.com/ifkit/ifkit/core"
)

// numbering knows a namespace by its position, and counts its requests.
type numbering struct{ requests *int }

func (n numbering) NamespaceID(_ context.Context, path string) (core.Optional[int32], error) {
	*n.requests++
	id, err := strconv.ParseInt(path, 10, 32)
	return core.Some(int32(id)), err
}

func TestParentsTakeAboutOneRequestEach(t *testing.T) {
	const size = 200
	for _, shape := range []string{"star of veths", "look-alike pairs", "macvlans"} {
		requests, all := 0, make([]Listed, size)
		for i := range all {
			all[i] = Listed{Namespace: Namespace{Name: fmt.Sprint("ns", i), Path: strconv.Itoa(i)}, Host: numbering{&requests}}
		}
		add := func(here, index int, kind string, there, parent int) {
			all[here].Links = append(all[here].Links, &core.Link{
				Index: index, Name: fmt.Sprint(here, "/", index), Kind: kind,
				Parent: core.Some(parent), ParentNamespaceID: core.Optional[int32]{Value: int32(there), Valid: kind != ""},
			})
		}
		for i := range size {
			switch {
			case shape == "look-alike pairs":
				add(i, 2, "veth", i^1, 2)
			case shape == "star of veths" && i > 0:
				add(0, 100+i, "veth", i, 2)
				add(i, 2, "veth", 0, 100+i)
			case shape == "macvlans" && i < size-1:
				add(i, 2, "macvlan", size-1, 2)
			case shape == "macvlans":
				add(i, 2, "", 0, 0)
			}
		}
		if err := NameAllParents(t.Context(), all); err != nil || requests > 2*size {
			t.Errorf("%s: %d requests, %v", shape, requests, err)
		}
		for _, namespace := range all {
			for _, l := range namespace.Links {
				if id, ok := l.ParentNamespaceID.Get(); ok && (l.ParentNamespace != fmt.Sprint("ns", id) || l.ParentName != fmt.Sprint(id, "/", l.Parent.Value)) {
					t.Fatalf("%s: %s has the parent %q in %q", shape, l.Name, l.ParentName, l.ParentNamespace)
				}
			}
		}
	}
}
