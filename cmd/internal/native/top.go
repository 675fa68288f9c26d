package native

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/rates"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
)

// top is the top command's flags, and what it remembers from round to round.
type top struct {
	*app
	interval     time.Duration
	count, limit uint
	sortBy       string
	patterns     []string

	meters map[meterKey]*meter
	round  uint
	// unread is the latest failure to read some of the namespaces.
	unread error
}

type meterKey struct {
	namespace uint64
	index     int
}

type meter struct {
	rates.Meter
	// round is the last one in which the link was there.
	round uint
}

func (a *app) topCommand() *cobra.Command {
	t := &top{app: a, interval: time.Second, sortBy: "bytes"}
	command := &cobra.Command{
		Use:   "top [PATTERN...]",
		Short: "Show which links are busy",
		Long: `Show the bytes, packets, drops and errors a second of each link, busiest first,
until interrupted. A terminal is refreshed, and shows as many links as fit; a
pipe gets a table for each round, with plain numbers. A PATTERN is the name of a
link, or a shell pattern.

A link appears once it has been read twice, and a counter that was reset counts
as 0 for that round, so neither gives a false peak.`,
		Example: `  ifkit top
  ifkit top 'vlan*' --sort drops --interval 5s
  ifkit top --all-netns
  ifkit top --count 1 --limit 10 --jsonl`,
		GroupID:           groupFollow,
		ValidArgsFunction: a.completeLinks,
		RunE: func(command *cobra.Command, args []string) error {
			t.patterns = args
			return t.run(command.Context())
		},
	}
	allowAllNamespaces(command)
	flags := command.Flags()
	flags.UintVarP(&t.count, "count", "c", 0, "stop after `N` rounds")
	flags.FuncP("interval", "i", "the `TIME` of a round, such as 500ms or 2 (default 1s)", func(text string) (err error) {
		t.interval, err = parseInterval(text)
		return err
	})
	flags.UintVarP(&t.limit, "limit", "n", 0, "show only the first `N` links")
	flags.Func("sort", "put the highest `KEY` first: bytes, packets, drops, errors or a column; or sort by name", func(text string) (err error) {
		t.sortBy, err = oneOf(strings.TrimPrefix(text, "-"), rateKeys()...)
		return err
	})
	completeFlag(command, "sort", completeWords(rateKeys()...))
	a.addFormatFlags(command, formatJSONLines)
	return command
}

// parseInterval takes a bare number for seconds.
func parseInterval(text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	interval, err := time.ParseDuration(text)
	if err != nil || interval < time.Millisecond {
		return 0, errors.New("not a time of at least 1ms, such as 500ms or 2s")
	}
	return interval, nil
}

func (t *top) run(ctx context.Context) error {
	if t.from != "" {
		return usagef(`a snapshot has one reading; for its counters, use "ifkit links --stats"`)
	}
	t.meters = map[meterKey]*meter{}
	for {
		start := time.Now()
		err := visitPlaces(ctx, t.app, t.read, t.show)
		if _, some := errors.AsType[*unreadError](err); some {
			t.unread, err = err, t.env.Out.Flush()
		}
		switch {
		case err != nil:
			return err
		case t.count > 0 && t.round == t.count:
			return t.unread
		case t.round == 0 && t.unread != nil && t.count == 0: // no end will come to say so
			t.env.Warnf("ifkit top: %v\n", t.unread)
		}
		t.round++
		if err := sleep(ctx, t.interval-time.Since(start)); err != nil {
			return err
		}
	}
}

func (t *top) read(ctx context.Context, p place) (*blocks.Queue[rates.Reading], error) {
	links, err := chooseLinks(ctx, p.host, t.patterns, t.round == 0 && !t.allNetns)
	if err != nil {
		return nil, err
	}
	readings := new(blocks.Queue[rates.Reading])
	for link, err := range p.host.Links(ctx, core.LinkFilter{Index: links.only(), With: core.WithStats}) {
		switch {
		case errors.Is(err, core.ErrInterrupted): // a link that was missed is back two rounds later
		case err != nil:
			return nil, err
		case link.Stats != nil && links.hasLink(&link):
			// Each has its own time, as a long dump may be held up halfway.
			reading := rates.Read(&link, t.env.Now())
			readings.Add(&reading)
		}
	}
	return readings, nil
}

func (t *top) show(visits []visit[*blocks.Queue[rates.Reading]]) error {
	var store blocks.Queue[rateRow]
	var rows []*rateRow
	now := t.env.Now()
	stamp := now.Truncate(time.Millisecond).Format(time.RFC3339Nano)
	for _, v := range visits {
		for reading := range v.result.All() {
			key := meterKey{v.ID, reading.Index}
			m := t.meters[key]
			if m == nil {
				m = new(meter)
				t.meters[key] = m
			} else if m.round == t.round { // a changing host may list a link twice
				continue
			}
			m.round = t.round
			if perSecond, known := m.Next(reading); known {
				rows = append(rows, store.Add(new(newRateRow(stamp, v.Label, reading, &perSecond))))
			}
		}
	}
	maps.DeleteFunc(t.meters, func(_ meterKey, m *meter) bool { return m.round != t.round })
	if t.round == 0 {
		return nil
	}
	sortRates(rows, t.sortBy)
	if err := t.print(rows[:min(uint(len(rows)), cmp.Or(t.limit, math.MaxUint))], len(rows), now); err != nil {
		return err
	}
	return t.env.Out.Flush()
}
