package bsdreplay

import (
	"bytes"
	"slices"

	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// hopGroups makes up NET_RT_NHGRP from the routes, for a recording without it.
// The kernel gives a new group the lowest number that no next hop or group has.
func (k *Kernel) hopGroups(mib []int32) (table []byte) {
	const weightAt, numberAt = 11, 12 // words of a route's metrics
	word := func(m []byte, at int) uint32 { return uint32(k.abi.Uint(m[32+at*k.abi.WordSize:], k.abi.WordSize)) }
	routes := slices.Clone(mib)
	routes[opAt] = bsdkernel.OpRoutes
	_, whole := wholeTable(routes)

	used := map[uint32]bool{0: true}
	var groups [][]uint32 // each is the numbers and weights of one route's next hops
	var previous []byte
	for m := range k.messages(k.filter(k.recording.Sysctls[whole], routes)) {
		if len(m) < k.abi.RouteHeaderSize() {
			break
		}
		prefix := slices.Concat(k.routeAddress(m, slotDestination), k.routeAddress(m, slotNetmask))
		if groups == nil || !bytes.Equal(prefix, previous) {
			groups = append(groups, nil)
		}
		last := &groups[len(groups)-1]
		*last, previous, used[word(m, numberAt)] = append(*last, word(m, numberAt), word(m, weightAt)), prefix, true
	}
	var number uint32
	for i, hops := range groups {
		if len(hops) == 2 || slices.ContainsFunc(groups[:i], func(earlier []uint32) bool { return slices.Equal(earlier, hops) }) {
			continue
		}
		for used[number] {
			number++
		}
		used[number] = true
		table = append(table, k.hopGroup(number, hops)...)
	}
	return table
}

// hopGroup is a header, a struct nhgrp_external and one container of next hops.
func (k *Kernel) hopGroup(number uint32, hops []uint32) []byte {
	const version, countAt, hopsAt = 5, 12, 16
	m := make([]byte, k.abi.RouteHeaderSize()+hopsAt+4*len(hops))
	k.abi.PutUint16(m, uint16(len(m)))
	m[2], m[typeAt] = version, typeGet
	body := m[k.abi.RouteHeaderSize():]
	k.abi.PutUint32(body, number)
	k.abi.PutUint16(body[countAt:], uint16(len(hops)/2))
	for i, n := range hops {
		k.abi.PutUint32(body[hopsAt+4*i:], n)
	}
	return m
}
