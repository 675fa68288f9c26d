// Package exporter writes links' counters and state under the names that
// Prometheus's node exporter gives them, as of its release 1.5.
package exporter

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/promtext"
	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

// Stack is what was read in one namespace.
type Stack struct {
	namespaces.Label
	Links []*core.Link
	// Modes holds the speed and duplex of the links that tell them, by index.
	Modes map[int]Mode
	// ARPEntries counts by a link's name.
	ARPEntries map[string]int
}

// Mode is a link's speed in megabits a second, or -1, and its duplex.
type Mode struct {
	Speed  int32
	Duplex string
}

// CountsAsARPEntry is true of what /proc/net/arp lists.
func CountsAsARPEntry(n *core.Neighbor) bool {
	return n.Addr.Is4() && (n.Flags&core.NeighborProxy != 0 || n.State&^core.NeighborNoARP != 0)
}

// series is a link, with the labels that each of its samples has.
type series struct {
	*core.Link
	labels promtext.Labels
	mode   core.Optional[Mode]
}

// Write writes each metric once, with the samples of all the stacks.
func Write(out *output.Writer, stacks []*Stack) {
	w := &promtext.Writer{Out: out}
	const usualLength = 32
	var links []series
	for _, stack := range stacks {
		links = slices.Grow(links, len(stack.Links))
		for _, link := range stack.Links {
			mode, known := stack.Modes[link.Index]
			labels := make(promtext.Labels, 0, usualLength).With("device", link.Name).With("netns", stack.Netns)
			links = append(links, series{link, labels, core.Optional[Mode]{Value: mode, Valid: known}})
		}
	}
	for _, c := range counters() {
		w.Start("node_network_"+c.name+"_total", promtext.Counter, "Network device statistic "+c.name+".")
		for i := range links {
			if stats := links[i].Stats; stats != nil {
				w.Uint(links[i].labels, c.get(stats))
			}
		}
	}
	for _, p := range properties() {
		w.Start("node_network_"+p.name, p.metricType, cmp.Or(p.help, "Network device property: "+p.name))
		for i := range links {
			if value, known := p.get(&links[i]); known {
				w.Int(links[i].labels, value)
			}
		}
	}
	writeInfo(w, links)
	writeStacks(w, stacks)
}

func writeInfo(w *promtext.Writer, links []series) {
	w.Start("node_network_info", promtext.Gauge, "Non-numeric data from /sys/class/net/<iface>, value is always 1.")
	var labels promtext.Labels
	for i := range links {
		l := &links[i]
		labels = append(labels[:0], l.labels...).With("address", l.HardwareAddr.String()).With("broadcast", l.BroadcastAddr.String()).
			With("duplex", l.mode.Value.Duplex).With("ifalias", l.Alias).With("operstate", l.State.String())
		w.Uint(labels, 1)
	}
}

func writeStacks(w *promtext.Writer, stacks []*Stack) {
	var labels promtext.Labels
	w.Start("node_arp_entries", promtext.Gauge, "ARP entries by device")
	for _, stack := range stacks {
		for _, name := range slices.Sorted(maps.Keys(stack.ARPEntries)) {
			labels = labels[:0].With("device", name).With("netns", stack.Netns)
			w.Int(labels, int64(stack.ARPEntries[name]))
		}
	}
	w.Start("ifkit_netns_info", promtext.Gauge, "The first process in each network namespace, value is always 1.")
	for _, stack := range stacks {
		if stack.Netns != "" {
			w.Uint(labels[:0].With("netns", stack.Netns).With("process", stack.Process), 1)
		}
	}
}
