// Compat guards what a release promises: the exported Go API and the JSON
// Schema. It lists each as facts, one a line, and compares them with the
// baselines in this directory.
//
//	go run ./ci/compat           fail if a fact is gone, or is new and not yet recorded
//	go run ./ci/compat -update   record the new facts; still fail if one is gone
//
// Only deleting a baseline, or lines of it, lets an incompatible change pass.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
)

func main() {
	update := flag.Bool("update", false, "record new facts in the baselines")
	flag.Parse()
	api, apiErr := apiFacts(".", ".", "./core", "./ifkittest")
	if apiErr == nil {
		apiErr = compare("ci/compat/api.txt", api, *update)
	}
	schema, schemaErr := schemaFacts("docs/schema.json")
	if schemaErr == nil {
		schemaErr = compare("ci/compat/schema.txt", schema, *update)
	}
	if err := errors.Join(apiErr, schemaErr); err != nil {
		fmt.Fprintln(os.Stderr, "compat:", err)
		os.Exit(1)
	}
}

// compare holds facts to a baseline. A new fact fails too, until it is
// recorded: otherwise nothing would guard it.
func compare(baseline string, facts []string, update bool) error {
	facts = slices.Compact(slices.Sorted(slices.Values(facts)))
	text, err := os.ReadFile(baseline)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	gone, added := without(promised, facts), without(facts, promised)
	gone = slices.DeleteFunc(gone, func(old string) bool {
		return slices.ContainsFunc(added, func(now string) bool { return widens(old, now) })
	})
	switch {
	case len(gone) > 0:
		return fmt.Errorf("incompatible change: these lines of %s no longer hold:\n\t%s", baseline, strings.Join(gone, "\n\t"))
	case update:
		return os.WriteFile(baseline, []byte(strings.Join(facts, "\n")+"\n"), 0o644)
	case len(added) > 0:
		return fmt.Errorf("%s lacks these; to promise them for ever, run `go run ./ci/compat -update`:\n\t%s", baseline, strings.Join(added, "\n\t"))
	}
	return nil
}

func without(all, others []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(others, s) })
}

// union finds the types that a constraint admits.
var union = regexp.MustCompile(`[\w.~]+( \| [\w.~]+)+`)

// widens reports whether a fact is an old one whose constraint admits more types,
// which breaks no caller.
func widens(old, now string) bool {
	terms := func(fact string) []string { return strings.Split(union.FindString(fact), " | ") }
	return union.ReplaceAllString(old, "") == union.ReplaceAllString(now, "") && len(without(terms(old), terms(now))) == 0
}
