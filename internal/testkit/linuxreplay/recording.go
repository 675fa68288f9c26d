// Package linuxreplay stands in for a Linux kernel with what a real one
// answered, beside what the real tools printed on that host. See
// docs/recordings-linux.md.
package linuxreplay

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Recording is one host. Its bytes are little-endian.
type Recording struct {
	About About
	// Tables holds the messages of each of Dumps, by name.
	Tables   map[string][]byte
	Answers  []Answer
	Commands []Command
}

// About describes the recording as a whole.
type About struct {
	Kernel string `json:"kernel"`
	// Seconds is how long recording took, and so how far a timer that a tool
	// printed may be from the one in the tables.
	Seconds int `json:"seconds"`
}

// Answer is the reply to a request that no table can answer, such as a route query.
type Answer struct {
	Type    uint16 `json:"type"`
	Request []byte `json:"request"` // without its header
	Reply   []byte `json:"reply"`
}

// Command is what the tools printed for one command line.
type Command struct {
	Argv []string `json:"argv"`
	// LinkOnly is set where ifkit by its own name differs on purpose.
	LinkOnly bool `json:"link_only,omitzero"`
	// Versions are the releases of iproute2 that gave this outcome, as 615 for
	// 6.15. Another tool has none.
	Versions []int  `json:"versions,omitzero"`
	Status   int    `json:"status"`
	Stdout   string `json:"stdout"`
}

// Load reads the recording in a directory.
func Load(dir string) (*Recording, error) {
	r := &Recording{Tables: map[string][]byte{}}
	about, err := readLines[About](filepath.Join(dir, "about.json"))
	if err != nil {
		return nil, err
	}
	if len(about) != 1 {
		return nil, errors.New(dir + ": about.json is not one object")
	}
	r.About = about[0]
	for _, dump := range Dumps {
		r.Tables[dump.Name], err = os.ReadFile(filepath.Join(dir, "netlink", dump.Name+".bin"))
		if err != nil {
			return nil, err
		}
	}
	r.Answers, err = readLines[Answer](filepath.Join(dir, "answers.jsonl"))
	if err != nil {
		return nil, err
	}
	r.Commands, err = readLines[Command](filepath.Join(dir, "commands.jsonl"))
	return r, err
}

// Save writes what Load reads.
func (r *Recording) Save(dir string) error {
	errs := []error{
		os.MkdirAll(filepath.Join(dir, "netlink"), 0o755),
		writeLines(filepath.Join(dir, "about.json"), []About{r.About}),
		writeLines(filepath.Join(dir, "answers.jsonl"), r.Answers),
		writeLines(filepath.Join(dir, "commands.jsonl"), r.Commands),
	}
	for name, messages := range r.Tables {
		errs = append(errs, os.WriteFile(filepath.Join(dir, "netlink", name+".bin"), messages, 0o644))
	}
	return errors.Join(errs...)
}

type line interface{ About | Answer | Command }

func readLines[T line](path string) ([]T, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var lines []T
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var next T
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF):
			return lines, nil
		case err != nil:
			return nil, &os.PathError{Op: "read", Path: path, Err: err}
		}
		lines = append(lines, next)
	}
}

func writeLines[T line](path string, lines []T) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for i := range lines {
		if err := encoder.Encode(&lines[i]); err != nil {
			return err
		}
	}
	return os.WriteFile(path, text.Bytes(), 0o644)
}
