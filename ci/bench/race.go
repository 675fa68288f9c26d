//go:build linux || freebsd

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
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
	samples []float64
	spent   time.Duration
}

// run times the contenders in turn, round after round, so that all meet the
// same noise. A peer drops out once it has had its share of time.
func (r *race) run() (result, error) {
	if err := r.writeFiles(); err != nil {
		return result{}, err
	}
	var lanes []*lane
	for _, c := range r.contenders(r.extraPeers) {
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
	for round := 0; ours.timing.timed() && round < maxRounds && (round < r.runs || ours.spent < r.share); round++ {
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
	out := result{Case: r.name, Command: r.command, Shape: string(r.shape), Size: r.size, System: r.system}
	for _, l := range lanes {
		if l.timing.timed() && len(l.samples) == 0 {
			continue
		}
		if l.timing.timed() {
			l.timing.Seconds = median(l.samples)
		}
		out.Timings = append(out.Timings, l.timing)
	}
	return out, nil
}

func (r *race) lap(l *lane) {
	start := time.Now()
	elapsed, peakMiB, err := r.time(l.contender, nil)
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
	l.samples = append(l.samples, elapsed.Seconds())
	l.timing.PeakMiB = max(l.timing.PeakMiB, peakMiB)
	if elapsed > 5*time.Second {
		fmt.Fprintf(os.Stderr, "%s %d: %s ran for %.0f s\n", r.name, r.size, l.name, elapsed.Seconds())
	}
}

// check makes sure that ifkit does the whole job before it gets a time.
func (r *race) check(ours contender) error {
	var output bytes.Buffer
	if _, _, err := r.time(ours, &output); err != nil {
		return err
	}
	want := r.size
	if r.oneRow {
		want = 1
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

var errOverLimit = errors.New("stopped at the time limit")

// time runs c once. With no stdout, the output goes to /dev/null.
func (r *race) time(c contender, stdout io.Writer) (elapsed time.Duration, peakMiB float64, err error) {
	path, err := r.programs.find(c.program)
	if err != nil {
		return 0, 0, err
	}
	if r.write != nil {
		if err := r.shell(r.write.reset, nil); err != nil {
			return 0, 0, err
		}
	}
	report, reportEnd, err := os.Pipe()
	if err != nil {
		return 0, 0, err
	}
	defer func() { _ = report.Close() }()
	cmd := exec.Command(r.programs[floorName], "time", fmt.Sprint(r.limit.Seconds()), path)
	for _, word := range c.argv {
		cmd.Args = append(cmd.Args, r.paths.Replace(word))
	}
	var stderr bytes.Buffer
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = environment, stdout, &stderr, []*os.File{reportEnd}
	where := r.lab
	if c.name == startUpName {
		where = r.emptyLab
	}
	var peakKiB, status int
	if err = errors.Join(where.Run(cmd), reportEnd.Close()); err == nil {
		_, err = fmt.Fscan(report, &elapsed, &peakKiB, &status)
	}
	complaint, _, _ := strings.Cut(stderr.String(), "\n")
	switch {
	case err != nil:
		err = fmt.Errorf("%w: %s", err, complaint)
	case elapsed >= r.limit:
		err = errOverLimit
	case status != 0:
		err = fmt.Errorf("status %d: %s", status, complaint)
	}
	return elapsed, float64(peakKiB) / 1024, err
}

func (r *race) shell(script string, stdout io.Writer) error {
	cmd := exec.Command("/bin/sh", "-ec", r.paths.Replace(script))
	cmd.Env, cmd.Stdout, cmd.Stderr = environment, stdout, os.Stderr
	if err := r.lab.Run(cmd); err != nil {
		return fmt.Errorf("%s: %w", script, err)
	}
	return nil
}

func (r *race) writeFiles() error {
	var pairs []string
	if r.write != nil {
		for word, content := range r.write.files(r.size) {
			path := filepath.Join(r.scratch, strings.ToLower(word))
			if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
				return err
			}
			pairs = append(pairs, word, path)
		}
	}
	r.paths = strings.NewReplacer(pairs...)
	return nil
}
