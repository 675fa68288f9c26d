//go:build linux || freebsd

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

const maxRounds = 301

var environment = []string{"PATH=" + systemPath, "LC_ALL=C", "IFKIT_NO_HANDOVER=1"}

// A race is one case at one size.
type race struct {
	*bench
	benchCase
	lab   *lab.Lab
	size  int
	paths *strings.Replacer // From the words that stand for files.
}

// A lane is one contender's progress in a race.
type lane struct {
	contender
	timing  timing
	samples []usage
	spent   time.Duration
}

// run times the contenders in turn, round after round, so that all meet the
// same noise. A peer drops out once it has had its share of time.
func (r *race) run() (result, error) {
	if err := r.setUp(); err != nil {
		return result{}, err
	}
	var lanes []*lane
	for _, c := range r.contenders(r.extraPeers, r.baseline) {
		l := &lane{contender: c, timing: timing{Name: c.name, Command: strings.Join(c.argv, " ")}}
		if _, err := r.programs.find(c.program); err != nil && c.optional {
			continue
		}
		if r.over[r.name+"/"+c.name] {
			l.timing.Over, l.timing.Seconds = true, r.limit.Seconds()
		}
		lanes = append(lanes, l)
	}
	ours := lanes[0]
	if ours.timing.timed() {
		if err := r.check(ours.contender); err != nil {
			ours.timing.Failure = err.Error()
		}
	}
	runs, share := r.runs, r.share
	switch {
	case r.heavy:
		runs = min(runs, 3)
	case r.withBaseline && r.baseline != "":
		share *= 20
	}
	for round := 0; ours.timing.timed() && round < maxRounds && (round < runs || ours.spent < share); round++ {
		if round > 0 && r.outOfTime() {
			break
		}
		// Whoever follows a peer finds the caches cold, so ifkit and the next take turns.
		order := slices.Clone(lanes)
		if round%2 == 1 && len(order) > 1 {
			order[0], order[1] = order[1], order[0]
		}
		for _, l := range order {
			if l.timing.timed() && (!isPeer(l.name) || l.spent < 3*r.share) {
				r.lap(l)
			}
		}
	}
	out := result{Case: r.name, Command: r.command, Shape: string(r.shape), Size: r.size, System: r.system, OneCore: r.oneCore}
	for _, l := range lanes {
		if l.timing.timed() && len(l.samples) == 0 {
			continue
		}
		if l.timing.timed() {
			l.summarize()
		}
		out.Timings = append(out.Timings, l.timing)
	}
	return out, nil
}

func (l *lane) summarize() {
	var elapsed, cpu []float64
	for _, sample := range l.samples {
		elapsed, cpu = append(elapsed, sample.elapsed.Seconds()), append(cpu, (sample.user+sample.system).Seconds())
		l.timing.UserSeconds += sample.user.Seconds() / float64(len(l.samples))
	}
	l.timing.Seconds, l.timing.CPUSeconds = median(elapsed), median(cpu)
}

func (r *race) lap(l *lane) {
	start := time.Now()
	used, err := r.time(l.contender, nil)
	elapsed := used.elapsed
	if r.write != nil { // Setting up again is most of a write's cost.
		l.spent += time.Since(start)
	} else {
		l.spent += max(elapsed, 3*time.Millisecond)
	}
	l.timing.Runs++
	switch {
	case errors.Is(err, errOverLimit):
		l.timing.Over, l.timing.Seconds = true, r.limit.Seconds()
		r.over[r.name+"/"+l.name] = true
	case err != nil:
		l.timing.Failure = err.Error()
	}
	l.samples = append(l.samples, used)
	l.timing.PeakMiB = max(l.timing.PeakMiB, float64(used.peakKiB)/1024)
	if elapsed > 5*time.Second {
		fmt.Fprintf(os.Stderr, "%s %d: %s ran for %.0f s\n", r.name, r.size, l.name, elapsed.Seconds())
	}
}

// check makes sure that ifkit does the whole job before it gets a time.
func (r *race) check(ours contender) error {
	var output bytes.Buffer
	if _, err := r.time(ours, &output); err != nil {
		return err
	}
	want := r.size
	if r.rows != nil {
		want = r.rows(r.size)
	}
	if r.write != nil {
		if err := r.shell(r.write.list, &output); err != nil {
			return err
		}
		if r.write.empties {
			want = 0
		}
	}
	if got := bytes.Count(output.Bytes(), []byte(r.row)); got != want {
		return fmt.Errorf("%d rows with %q, not %d", got, r.row, want)
	}
	return nil
}
