package listing

import (
	"context"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/snapshot"
)

func TestLinksKeepTheirOrderAndNameTheirRelatives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.SampledFrom([]int{1, 5, 128, 129, 400}).Draw(t, "count")
		relative := rapid.IntRange(0, count+1) // the last has vanished
		isUp := func(index int) bool { return index%3 != 0 }
		nameOf := func(index int) string {
			if index == 0 || index > count {
				return ""
			}
			return "e" + strconv.Itoa(index)
		}
		stored := new(core.Snapshot)
		for index := 1; index <= count; index++ {
			link := core.Link{Index: index, Name: nameOf(index), Parent: core.Some(relative.Draw(t, "parent")), Master: relative.Draw(t, "master")}
			if isUp(index) {
				link.Flags = core.LinkUp
			}
			link.ParentNamespaceID.Valid = index%7 == 0
			stored.Links = append(stored.Links, link)
		}
		filter := core.LinkFilter{Up: rapid.Bool().Draw(t, "up")}
		var want []int
		for index := 1; index <= count; index++ {
			if !filter.Up || isUp(index) {
				want = append(want, index)
			}
		}
		for link, err := range Links(context.Background(), snapshot.Backend{Snapshot: stored}, filter) {
			parent := nameOf(link.Parent.Value)
			if link.ParentNamespaceID.Valid {
				parent = ""
			}
			if err != nil || len(want) == 0 || link.Index != want[0] || link.ParentName != parent || link.MasterName != nameOf(link.Master) ||
				link.ParentDown != (parent != "" && !isUp(link.Parent.Value)) {
				t.Fatalf("%+v, %v", link, err)
			}
			want = want[1:]
		}
		if len(want) > 0 {
			t.Fatalf("missing: %v", want)
		}
	})
}
