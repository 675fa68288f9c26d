//go:build linux || freebsd

// Bench times ifkit, its peers and the kernel floor side by side, in labs of
// growing size, and judges the targets. It needs root.
//
// Progress goes to stderr and the tables to stdout. A missed target is only
// reported; the status is 1 if ifkit failed a case or printed the wrong rows.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

type options struct {
	cases, labs          []string
	sizes                []int
	extraPeers           []contender
	limit, budget, share time.Duration
	runs                 int
	out, from, baseline  string
	json, list           bool
}

func main() {
	var err error
	switch {
	case len(os.Args) == 3 && os.Args[1] == libraryCommand:
		err = listWithLibrary(os.Args[2])
	case len(os.Args) == 4 && os.Args[1] == watchCommand:
		err = driveWatch(os.Args[2], os.Args[3])
	default:
		err = run(parseOptions())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseOptions() (o options) {
	flag.BoolVar(&o.list, "list", false, "list the cases and stop")
	flag.Func("cases", "run only these `names`, comma-separated", func(s string) error {
		o.cases = strings.Split(s, ",")
		return nil
	})
	flag.Func("labs", "run only the cases on labs of these `shapes`, comma-separated", func(s string) error {
		o.labs = strings.Split(s, ",")
		return nil
	})
	flag.Func("sizes", "use these `sizes`, comma-separated, for every case", func(s string) error {
		for word := range strings.SplitSeq(s, ",") {
			size, err := strconv.Atoi(word)
			if err != nil {
				return err
			}
			o.sizes = append(o.sizes, size)
		}
		return nil
	})
	flag.Func("peer", "also time `'TOOL LABEL=PATH'` wherever TOOL is a peer, as in 'ip 7.1=/opt/ip'; repeatable", func(s string) error {
		name, path, _ := strings.Cut(s, "=")
		if !strings.Contains(name, " ") || !filepath.IsAbs(path) {
			return errors.New("want 'TOOL LABEL=/absolute/path'")
		}
		o.extraPeers = append(o.extraPeers, contender{name: name, program: path})
		_, err := os.Stat(path)
		return err
	})
	flag.Func("baseline", "also time the earlier ifkit at `path`, in the cases that compare with one", func(path string) (err error) {
		o.baseline, err = filepath.Abs(path)
		if err == nil {
			_, err = os.Stat(o.baseline)
		}
		return err
	})
	flag.DurationVar(&o.limit, "limit", 30*time.Second, "stop any one run after this long, and skip that program's larger sizes")
	flag.DurationVar(&o.budget, "budget", 0, "start nothing new after this long, and report what was reached")
	flag.IntVar(&o.runs, "runs", 9, "time ifkit and the floor at least this often")
	flag.DurationVar(&o.share, "share", 700*time.Millisecond, "go on until ifkit has run this long; a peer drops out after three times as long")
	flag.StringVar(&o.out, "out", "", "keep results.md, results.jsonl and a chart per case in `directory`")
	flag.BoolVar(&o.json, "json", false, "also print each result to stdout as a line of JSON, as it comes")
	flag.StringVar(&o.from, "from", "", "measure nothing: report the JSON lines in `file`, such as a VM's log")
	flag.Parse()
	if flag.NArg() > 0 || o.runs < 1 {
		flag.Usage()
		os.Exit(2)
	}
	return o
}

func run(o options) error {
	if o.list {
		for _, c := range cases() {
			fmt.Printf("%-18s %-40s %s %v\n", c.name, c.command, c.shape, c.sizes)
		}
		return nil
	}
	if o.from != "" {
		results, err := readResults(o.from)
		if err != nil {
			return err
		}
		return finish(o, results)
	}
	chosen, err := choose(cases(), o)
	if err != nil {
		return err
	}
	var results []result
	err = measure(o, chosen, func(r result) error {
		results = append(results, r)
		fmt.Fprintln(os.Stderr, summary(r))
		if o.json {
			if err := json.NewEncoder(os.Stdout).Encode(r); err != nil {
				return err
			}
		}
		return save(o.out, results)
	})
	return errors.Join(err, finish(o, results))
}

func finish(o options, results []result) error {
	_, err := fmt.Print(markdown(results))
	err = errors.Join(err, save(o.out, results))
	for _, r := range results {
		if failure := r.ifkit().Failure; failure != "" {
			err = errors.Join(err, fmt.Errorf("%s at %d: %s", r.Case, r.Size, failure))
		}
	}
	return err
}

func choose(all []benchCase, o options) ([]benchCase, error) {
	for _, name := range o.cases {
		if !slices.ContainsFunc(all, func(c benchCase) bool { return c.name == name }) {
			return nil, fmt.Errorf("unknown case %q; see -list", name)
		}
	}
	for _, shape := range o.labs {
		if !slices.ContainsFunc(all, func(c benchCase) bool { return string(c.shape) == shape }) {
			return nil, fmt.Errorf("no case has a lab of shape %q; see -list", shape)
		}
	}
	var chosen []benchCase
	for _, c := range all {
		if o.labs != nil && !slices.Contains(o.labs, string(c.shape)) {
			continue
		}
		if o.sizes != nil && !c.fixedSize {
			c.sizes = o.sizes
		}
		if slices.Contains(o.cases, c.name) || o.cases == nil && !c.onRequest {
			chosen = append(chosen, c)
		}
	}
	return chosen, nil
}

func readResults(path string) (results []result, err error) {
	log, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(log) {
		if !bytes.HasPrefix(line, []byte(`{"case":`)) {
			continue
		}
		var r result
		if err := json.Unmarshal(line, &r); err != nil || len(r.Timings) == 0 {
			return nil, fmt.Errorf("%s: not a whole result: %s", path, bytes.TrimSpace(line))
		}
		results = append(results, r)
	}
	if results == nil {
		return nil, fmt.Errorf("%s holds no results; they come from -json or -out", path)
	}
	return results, nil
}
