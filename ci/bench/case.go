//go:build linux || freebsd

package main

import (
	"strings"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

// A benchCase is one piece of work, measured at each of its sizes.
type benchCase struct {
	name  string
	shape lab.Shape
	sizes []int
	// command is ifkit's arguments.
	command string
	// floor is the floor's arguments; a write has none.
	floor string
	peers []contender
	// references are other commands of ifkit's own, for targets to compare with.
	references []contender
	// row occurs once in the output for each item of the size.
	row     string
	targets []target

	// rows, if set, says how often row occurs instead.
	rows func(size int) int
	// prepare, if set, is a shell command that runs once before the race.
	prepare string
	// driven says that the command is the benchmark's own, and not ifkit's.
	driven bool
	// viaLink runs ifkit under the name of the tool, as a drop-in link does.
	viaLink bool
	// oneCore confines every contender to one processor.
	oneCore bool
	// withBaseline also times the ifkit of -baseline, and for longer: the kernel
	// tells user time from its own only by sampling, a few hundred times a second.
	withBaseline bool
	// heavy says that a run takes seconds, so that a few must do.
	heavy bool
	// fixedSize keeps -sizes from applying.
	fixedSize bool
	// onRequest keeps the case out of a run that does not name it.
	onRequest bool
	// startUp, if set, is a command to time on an empty host as well.
	startUp string
	// write is set for a case that changes the host.
	write *write
}

// A write is undone before each run, and checked by listing what it did.
type write struct {
	// files gives each file's content, by the word that stands for its path.
	files func(size int) map[string]string
	// reset and list are shell commands.
	reset, list string
	// empties says that the list must have no rows afterwards.
	empties bool
}

// A contender is one program in a race.
type contender struct {
	name string
	// program is a path, a name to find in the system's directories, or one of
	// the benchmark's own three.
	program string
	argv    []string
	// optional lets a system lack the program.
	optional bool
}

// The names of the contenders that are not peers, and of the own programs.
const (
	ifkitName    = "ifkit"
	floorName    = "floor"
	startUpName  = "start-up"
	benchName    = "bench"
	baselineName = "baseline"
)

// system is the system's own tool, named by its command's first word.
func system(command string) contender {
	argv := strings.Fields(command)
	return contender{name: argv[0], program: argv[0], argv: argv}
}

func own(name, program, args string) contender {
	return contender{name: name, program: program, argv: strings.Fields(program + " " + args)}
}

// contenders lists ifkit first, then the floor and the peers. An extra peer
// runs wherever the system tool that its name begins with does.
func (c benchCase) contenders(extra []contender, baseline string) []contender {
	all := []contender{own(ifkitName, ifkitName, c.command)}
	if c.driven {
		all[0] = own(ifkitName, benchName, c.command)
	}
	if c.viaLink {
		all[0].argv = all[0].argv[1:]
	}
	if c.floor != "" {
		all = append(all, own(floorName, floorName, c.floor))
	}
	if c.startUp != "" {
		all = append(all, own(startUpName, ifkitName, c.startUp))
	}
	if c.withBaseline && baseline != "" {
		all = append(all, contender{name: baselineName, program: baseline, argv: all[0].argv})
	}
	all = append(all, c.references...)
	for _, peer := range c.peers {
		all = append(all, peer)
		for _, e := range extra {
			if tool, _, _ := strings.Cut(e.name, " "); tool == peer.program {
				all = append(all, contender{name: e.name, program: e.program, argv: peer.argv})
			}
		}
	}
	return all
}

// listing is a case in which ifkit and the system's tool take the same words.
func listing(name string, shape lab.Shape, sizes []int, command, floor, row string, targets ...target) benchCase {
	return benchCase{
		name: name, shape: shape, sizes: sizes, command: command, floor: floor, row: row,
		peers: []contender{system(command)}, targets: targets,
	}
}

func (c benchCase) pickingOne() benchCase {
	c.rows = exactly(1)
	return c
}

func exactly(count int) func(int) int { return func(int) int { return count } }

func (c benchCase) against(peers ...contender) benchCase {
	c.peers = append(c.peers, peers...)
	return c
}
