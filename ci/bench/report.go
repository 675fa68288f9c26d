//go:build linux || freebsd

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// summary is a result in one line.
func summary(r result) string {
	var parts []string
	for _, t := range r.Timings {
		parts = append(parts, strings.TrimSpace(t.Name+" "+t.String()+" "+t.Failure))
	}
	return fmt.Sprintf("%s %d: %s", r.Case, r.Size, strings.Join(parts, ", "))
}

// byCase groups results by case, each in order of size.
func byCase(results []result) (groups [][]result) {
	for _, r := range results {
		i := slices.IndexFunc(groups, func(g []result) bool { return g[0].Case == r.Case })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], r)
	}
	for _, g := range groups {
		slices.SortStableFunc(g, func(a, b result) int { return a.Size - b.Size })
	}
	return groups
}

// names lists the contenders in a case's results, ifkit first.
func names(results []result) (all []string) {
	for _, r := range results {
		for _, t := range r.Timings {
			if !slices.Contains(all, t.Name) {
				all = append(all, t.Name)
			}
		}
	}
	return all
}

func markdown(results []result) string {
	if len(results) == 0 {
		return ""
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s. Medians of interleaved runs, with output to /dev/null. In brackets: a peer's time over ifkit's.\n", results[0].System)
	groups := byCase(results)
	for _, group := range groups {
		writeCase(&b, group)
	}
	var rows [][]string
	for _, group := range groups {
		for _, c := range cases() {
			// A log can come from the other system, whose cases share names with ours.
			if c.name != group[0].Case || string(c.shape) != group[0].Shape {
				continue
			}
			for _, t := range c.targets {
				for _, v := range t.verdicts(group) {
					size := ""
					if v.size > 0 {
						size = grouped(v.size)
					}
					rows = append(rows, []string{c.name, size, v.target, v.measured, v.outcome})
				}
			}
		}
	}
	if rows != nil {
		b.WriteString("\n### Targets\n\n")
		writeTable(&b, []string{"case", "size", "target", "measured", "outcome"}, rows)
	}
	return b.String()
}

func writeCase(b *strings.Builder, results []result) {
	cores := ""
	if results[0].OneCore {
		cores = ", on one core"
	}
	fmt.Fprintf(b, "\n### %s: `%s`%s\n\n", results[0].Case, results[0].Command, cores)
	for _, peer := range results[0].peers() {
		if peer.Command != results[0].Command {
			fmt.Fprintf(b, "%s runs `%s`.\n\n", peer.Name, peer.Command)
		}
	}
	others := names(results)[1:]
	var rows [][]string
	var failures string
	for _, r := range results {
		ours := r.ifkit()
		row := []string{grouped(r.Size), ours.String(), "", "", duration(ours.CPUSeconds), duration(ours.UserSeconds)}
		if floor, ok := r.timing(floorName); ok && floor.timed() && ours.timed() {
			row[2] = figure(ours.Seconds / floor.Seconds)
		}
		if ours.timed() && ours.PeakMiB > 0 { // FreeBSD samples memory, and can miss a short run.
			row[3] = figure(ours.PeakMiB)
		}
		for _, name := range others {
			row = append(row, cellOf(r, name))
		}
		rows = append(rows, row)
		for _, t := range r.Timings {
			if t.Failure != "" {
				failures += fmt.Sprintf("\n%s failed at %s: %s\n", t.Name, grouped(r.Size), t.Failure)
			}
		}
	}
	writeTable(b, append([]string{"size", ifkitName, "× floor", "peak MiB", "CPU", "user"}, others...), rows)
	b.WriteString(failures)
}

func cellOf(r result, name string) string {
	t, ran := r.timing(name)
	switch {
	case !ran:
		return ""
	case !t.timed() || !r.ifkit().timed():
		return t.String()
	case name == baselineName:
		return t.String() + ", user " + duration(t.UserSeconds)
	case isPeer(name):
		return t.String() + " (" + lead(t, r.ifkit().Seconds) + ")"
	}
	return t.String()
}

func writeTable(b *strings.Builder, header []string, rows [][]string) {
	fmt.Fprintf(b, "| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	for _, row := range rows {
		fmt.Fprintf(b, "| %s |\n", strings.Join(row, " | "))
	}
}

// save writes the tables, the raw results and the charts into dir, if any.
func save(dir string, results []result) error {
	if dir == "" || len(results) == 0 {
		return nil
	}
	var lines bytes.Buffer
	for _, r := range results {
		if err := json.NewEncoder(&lines).Encode(r); err != nil {
			return err
		}
	}
	files := map[string]string{"results.md": markdown(results), "results.jsonl": lines.String()}
	for _, group := range byCase(results) {
		if svg := chart(group); svg != "" {
			files[filepath.Base(group[0].Case)+".svg"] = svg
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}
