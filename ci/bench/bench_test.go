//go:build linux || freebsd

package main

import (
	"encoding/xml"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func at(size int, ours, floor float64, peer timing) result {
	peer.Name, peer.Runs = "ip", 1
	return result{Case: "case", Command: "ip <a>", Size: size, Timings: []timing{
		{Name: ifkitName, Seconds: ours, CPUSeconds: 2 * ours, UserSeconds: 0.002, Runs: 1, PeakMiB: 20}, {Name: floorName, Seconds: floor, CPUSeconds: floor, Runs: 1}, peer,
		{Name: startUpName, Seconds: 0.5, Runs: 1},
	}}
}

func TestVerdicts(t *testing.T) {
	good := []result{at(100, 1, 1, timing{Seconds: 3}), at(400, 4, 3, timing{Seconds: 30, Over: true})}
	quadratic := []result{at(100, 1, 1, timing{Seconds: 0.9}), at(400, 16, 4, timing{Failure: "status 1"})}
	failed := []result{{Size: 100, Timings: []timing{{Name: ifkitName, Failure: "3 rows"}}}}
	several := []result{at(100, 1, 1, timing{Seconds: 3, CPUSeconds: 3})}
	several[0].Timings = append(several[0].Timings, timing{Name: "ip 7.1", Seconds: 1.5, CPUSeconds: 1.5},
		timing{Name: "busybox", Seconds: 0.1}, timing{Name: baselineName, Seconds: 0.1, UserSeconds: 0.004})
	for _, c := range []struct {
		target  target
		results []result
		want    []string
	}{
		{atMost(1.15, floorName), good, []string{met, missed}},
		{nearFloor(), good, []string{met, missed}},
		{faster(5, "ip"), good, []string{missed, met}},
		{faster(8, "ip").at(400), good, []string{missed}},
		{faster(1, "absent").at(100), good, []string{missed}},
		{fasterStartUpAside(5, "ip").at(100), good, []string{met}},
		{fasterStartUpAside(5.1, "ip").at(100), good, []string{missed}},
		{memory(24).at(100), good, []string{met}},
		{memory(19).at(100), good, []string{missed}},
		{memory(24).at(200), good, []string{notRun}},
		{memory(24), failed, []string{missed}},
		{ahead(), good, []string{met, met}},
		{ahead(), quadratic, []string{missed, missed}},
		{aheadOfEvery("ip", "ahead", 1.5, wallTime), several, []string{met}},
		{aheadOfEvery("ip", "twice", 2, wallTime), several, []string{missed}},
		{aheadOfEvery("ip", "in CPU time", 1, cpuTime), several, []string{missed}},
		{aheadOfEvery("arp", "absent", 1, wallTime), several, []string{missed}},
		{userTimeAtMost(50), several, []string{met}},
		{userTimeAtMost(40), several, []string{missed}},
		{userTimeAtMost(40).at(100), good, []string{notRun}},
		{cpuAtMost(2.5, floorName), good, []string{met, missed}},
		{megabytes(21).at(100), good, []string{met}},
		{megabytes(20).at(100), good, []string{missed}},
		{linear(), good, []string{met}},
		{linear(), quadratic, []string{missed}},
		{linear(), good[:1], []string{notRun}},
	} {
		var got []string
		for _, v := range c.target.verdicts(c.results) {
			got = append(got, v.outcome)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", c.target.text, diff)
		}
	}
}

func TestCasesHaveNamesOfTheirOwn(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range cases() {
		if seen[c.name] {
			t.Errorf("got two cases named %s, want one", c.name)
		}
		seen[c.name] = true
	}
}

func TestReport(t *testing.T) {
	results := []result{at(1000, 0.0123, 0.01, timing{Seconds: 3}), at(4000, 4, 3, timing{Seconds: 30, Over: true})}
	for _, want := range []string{"| 1,000 | 12.3 ms | 1.23 | 20.0 | 24.6 ms | 2.00 ms | 10.0 ms | 3.00 s (244 ×) |", "| over 30 s |"} {
		if got := markdown(results); !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	var svg struct {
		Curves []struct{} `xml:"g"`
	}
	if err := xml.Unmarshal([]byte(chart(results)), &svg); err != nil || len(svg.Curves) != 3 {
		t.Errorf("the chart has %d curves, %v", len(svg.Curves), err)
	}
	dir := t.TempDir()
	if err := save(dir, results); err != nil {
		t.Fatal(err)
	}
	again, err := readResults(filepath.Join(dir, "results.jsonl"))
	if diff := cmp.Diff(results, again); err != nil || diff != "" {
		t.Errorf("read back: %v %s", err, diff)
	}
}
