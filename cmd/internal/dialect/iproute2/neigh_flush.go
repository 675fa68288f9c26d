package iproute2

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/hint"
)

func parseNeighborFlush(a *args) (plan, error) {
	if !a.more() {
		return plan{}, failf(statusFailed, "Flush requires arguments.\n")
	}
	flushable := allStates &^ stateBit(core.NeighborNoARP)
	sel := parseNeighborSelector(a, flushable&^stateBit(core.NeighborPermanent), flushable)
	if a.json && a.stats > 1 {
		a.fail(cli.NotNative("-json"))
	}
	return a.done(plan{run: sel.flush})
}

// flush goes in rounds, since traffic may bring entries back meanwhile.
func (sel *neighborSelector) flush(s *session) error {
	const mostRounds = 10
	if err := sel.resolve(s); err != nil {
		return err
	}
	s.env.Commit() // two goroutines will use env
	for round := range mostRounds {
		count, err := sel.deleteSelected(s)
		switch {
		case err != nil || count == 0 && s.stats == 0:
			return err
		case count == 0 && round == 0:
			s.out.Str("Nothing to flush.\n")
			return nil
		case count == 0:
			fmt.Fprintf(s.out, "*** Flush is complete after %d %s ***\n", round, "rounds"[:min(4+round, 6)])
			return nil
		case s.stats > 0:
			fmt.Fprintf(s.out, "\n*** Round %d, deleting %d entries ***\n", round+1, count)
		}
		// A deleted entry that is still in use lingers as failed.
		sel.states &^= stateBit(core.NeighborFailed)
	}
	fmt.Fprintf(s.out, "*** Flush not complete bailing out after %d rounds\n", mostRounds)
	return failf(statusFailed, "")
}

// deleteSelected deletes while it reads. The dump may then skip an entry, which
// the next round finds; so it waits for the end if the rounds are printed.
func (sel *neighborSelector) deleteSelected(s *session) (count int, err error) {
	const chunkLen = 512
	chunks, failed := make(chan []core.Change, 4), make(chan error)
	go func() {
		var err error
		for chunk := range chunks {
			if err == nil {
				err = s.deleteNeighbors(chunk)
			}
		}
		failed <- err
	}()
	var chunk []core.Change
	err = sel.each(s, func(n *core.Neighbor) error {
		if n.Flags&core.NeighborOwn != 0 { // it goes only with its address
			return nil
		}
		count++
		chunk = append(chunk, core.DeleteNeighbor{Neighbor: *n})
		if len(chunk) == chunkLen && s.stats == 0 {
			chunks <- chunk
			chunk = make([]core.Change, 0, chunkLen)
		}
		if s.stats > 1 {
			s.print.Neighbor(n, !sel.device.Valid)
		}
		return s.out.EndRow()
	})
	if err == nil {
		chunks <- chunk
	}
	close(chunks)
	return count, cmp.Or(<-failed, err)
}

func (s *session) deleteNeighbors(changes []core.Change) error {
	// A warning would be written beside the goroutine that prints.
	for _, failure := range s.env.ApplyAll(hint.WithWarnings(s.ctx, nil), changes...) {
		if !errors.Is(failure, fs.ErrNotExist) {
			return cli.Exitf(statusFailed, "Failed to send flush request: %s\n", cli.Strerror(failure))
		}
	}
	return nil
}
