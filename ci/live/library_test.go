//go:build linux || freebsd

package live

import (
	"context"
	"errors"
	"fmt"
	"net"
	"reflect"
	"sync"
	"testing"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/ci/internal/lab"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/testkit/tally"
)

func TestLibraryAgreesWithPackageNetWithoutPrivileges(t *testing.T) {
	h := newHost(t)
	h.grow(t, lab.Small, 3)
	h.asUser().inside(t, func() {
		library := watchOpen(t)
		ours, err := library.Interfaces(t.Context())
		theirs, theirErr := net.Interfaces()
		if err != nil || theirErr != nil || len(ours) != len(theirs) {
			t.Fatalf("%d interfaces, %v; package net has %d, %v", len(ours), err, len(theirs), theirErr)
		}
		for i, want := range theirs {
			wantAddrs, err := want.Addrs()
			if got, want := fmt.Sprint(ifkit.NetInterface(ours[i].Link), ifkit.NetAddrs(ours[i].Addresses)), fmt.Sprint(want, wantAddrs); got != want || err != nil {
				t.Errorf("got %s, want %s, %v", got, want, err)
			}
		}
		watchInBackground(t, library, core.WatchOptions{}, nil)
	})
}

func TestLibrarySnapshotHasTheListingsRowsInOrder(t *testing.T) {
	h := newHost(t)
	watchFurnish(t, h, 300)
	h.inside(t, func() {
		library := watchOpen(t)
		got, err := library.Snapshot(t.Context(), core.SnapshotOptions{})
		want, dumpErr := tally.Dump(t.Context(), library)
		if err != nil || dumpErr != nil || !got.Consistent {
			t.Fatalf("consistent: %v, %v, %v", got != nil && got.Consistent, err, dumpErr)
		}
		if difference := tally.Difference(tally.Of(want), tally.Of(got)); difference != "" {
			t.Fatal(difference)
		}
		// Another namespace can reorder the neighbours at any time.
		if !reflect.DeepEqual(got.Links, want.Links) || !reflect.DeepEqual(got.Addresses, want.Addresses) || !reflect.DeepEqual(got.Routes, want.Routes) {
			t.Error("the order differs")
		}
		const parts = core.WithStats | core.WithDetails | core.WithNamespaceNames | core.WithVirtualFunctions
		got, err = library.Snapshot(t.Context(), core.SnapshotOptions{Objects: core.AddressObjects, With: parts})
		if err != nil || got.Links[1].Stats == nil || got.Links[1].Details == nil || len(got.Addresses) != len(want.Addresses) || len(got.Routes) > 0 {
			t.Errorf("with every part and only addresses: %v", err)
		}
	})
}

// Run it with -race too.
func TestLibraryInConcurrentUseUnderChurn(t *testing.T) {
	h := newHost(t)
	watchFurnish(t, h, 200)
	h.inside(t, func() {
		library := watchOpen(t)
		untouched, err := library.Interfaces(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		names := new(core.Names)
		watchInBackground(t, library, core.WatchOptions{Names: names}, nil)
		watchChurn(t, 500)
		var users sync.WaitGroup
		for range 4 {
			users.Go(func() {
				for range 10 {
					interfaces, err := library.Interfaces(t.Context())
					if err != nil {
						t.Error(err)
						return
					}
					byIndex := map[int]core.Interface{}
					for _, i := range interfaces {
						byIndex[i.Index] = i
					}
					for _, want := range untouched {
						if ref, _ := names.Cached(want.Index); ref.Name != want.Name || !reflect.DeepEqual(byIndex[want.Index], want) {
							t.Errorf("got %+v, cached as %q; want %+v", byIndex[want.Index], ref.Name, want)
							return
						}
					}
				}
				if _, err := library.Snapshot(t.Context(), core.SnapshotOptions{}); err != nil {
					t.Error(err)
				}
			})
		}
		users.Wait()
	})
}

func TestLibraryHeedsCancellation(t *testing.T) {
	h := newHost(t)
	h.inside(t, func() {
		library := watchOpen(t)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var watchErr error
		for event, err := range library.Watch(ctx, core.WatchOptions{}) {
			watchErr = err
			if event.Type == core.EventSynced {
				go cancel()
			}
		}
		_, interfacesErr := library.Interfaces(ctx)
		_, snapshotErr := library.Snapshot(ctx, core.SnapshotOptions{})
		_, dumpErr := tally.Dump(ctx, library)
		for i, err := range []error{watchErr, interfacesErr, snapshotErr, dumpErr} {
			if !errors.Is(err, context.Canceled) {
				t.Errorf("call %d: %v", i, err)
			}
		}
	})
}
