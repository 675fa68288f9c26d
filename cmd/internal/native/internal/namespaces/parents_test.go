package namespaces

import (
	"context"
	"fmt"
	"testing"

	"github.com/ifkit/ifkit/core"
)

func TestParentsTakeAboutOneRequestEach(t *testing.T) {
	const size = 200
	for _, shape := range []string{"star of veths", "look-alike pairs", "macvlans"} {
		requests, all := 0, make([]Listed, size)
		for i := range all {
			all[i] = Listed{Namespace: &Namespace{Label: Label{Netns: fmt.Sprint("ns", i)}, ID: uint64(i)}}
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
		err := nameAllParents(t.Context(), all, func(_ context.Context, _, there *Namespace) (core.Optional[int32], error) {
			requests++
			return core.Some(int32(there.ID)), nil
		})
		if err != nil {
			t.Fatal(err)
		}
		if requests > 2*size {
			t.Errorf("%s: got %d requests, want at most %d", shape, requests, 2*size)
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
