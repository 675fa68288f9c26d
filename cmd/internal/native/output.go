package native

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/internal/modeljson"
)

// formatFlags is the flags that say how a command prints.
type formatFlags struct {
	json, jsonl, csv, prometheus bool
	color                        string
}

// The formats besides text. Each is a flag.
const (
	formatJSON       = "json"
	formatJSONLines  = "jsonl"
	formatCSV        = "csv"
	formatPrometheus = "prometheus"
)

func (a *app) addFormatFlags(command *cobra.Command, formats ...string) {
	flags := command.Flags()
	for _, format := range formats {
		switch format {
		case formatJSON:
			flags.BoolVarP(&a.json, format, "j", false, "print JSON")
		case formatJSONLines:
			flags.BoolVar(&a.jsonl, format, false, "print one JSON object a line")
		case formatCSV:
			flags.BoolVar(&a.csv, format, false, "print comma-separated values")
		case formatPrometheus:
			flags.BoolVar(&a.prometheus, format, false, "print metrics for the node exporter's textfile collector")
		}
	}
}

func (a *app) checkFormat(command *cobra.Command) error {
	chosen := given(map[string]bool{formatJSON: a.json, formatJSONLines: a.jsonl, formatCSV: a.csv, formatPrometheus: a.prometheus})
	if len(chosen) > 1 {
		return usagef("--%s and --%s exclude each other", chosen[0], chosen[1])
	}
	if len(chosen) == 1 && command.Flags().Lookup(chosen[0]) == nil { // it came before the command
		return usagef("unknown flag: --%s", chosen[0])
	}
	return nil
}

func (a *app) addColorFlag(root *cobra.Command) {
	choices := []string{"auto", "always", "never"}
	root.PersistentFlags().Func("color", "`WHEN` to use colour: auto, always or never; auto honours NO_COLOR", func(text string) (err error) {
		a.color, err = oneOf(text, choices...)
		return err
	})
	completeFlag(root, "color", completeWords(choices...))
}

func (a *app) colored() bool {
	if a.color == "always" || a.color == "never" {
		return a.color == "always"
	}
	return a.env.Out.Terminal && a.env.Getenv("NO_COLOR") == "" && a.env.Getenv("TERM") != "dumb"
}

// paint prints text that is safe already.
func (a *app) paint(color table.Color, text string) {
	if !a.colored() {
		color = table.Plain
	}
	a.env.Out.Buf = table.Paint(a.env.Out.Buf, color, text)
}

// printJSONRows prints rows as --json or --jsonl asks.
func printJSONRows[T any](a *app, rows []*T) error {
	if a.jsonl {
		return printJSONLines(a.env.Out, rows)
	}
	return printJSONArray(a.env.Out, rows)
}

// printJSON prints one object.
func printJSON[T any](out *output.Writer, value *T) error {
	return printJSONLines(out, []*T{value})
}

func printJSONLines[T any](out *output.Writer, rows []*T) error {
	encoder := modeljson.NewEncoder[T]()
	for _, row := range rows {
		out.Buf = append(encoder.Append(out.Buf, row), '\n')
		if err := out.EndRow(); err != nil {
			return err
		}
	}
	return nil
}

// printJSONArray gives each row a line, so that grep and diff work on it too.
func printJSONArray[T any](out *output.Writer, rows []*T) error {
	encoder := modeljson.NewEncoder[T]()
	out.Byte('[')
	for i, row := range rows {
		if i > 0 {
			out.Byte(',')
		}
		out.Byte('\n')
		out.Buf = encoder.Append(out.Buf, row)
		if err := out.EndRow(); err != nil {
			return err
		}
	}
	if len(rows) > 0 {
		out.Byte('\n')
	}
	out.Str("]\n")
	return nil
}

// buffered adapts print to a destination.
func buffered(print func(*output.Writer)) func(io.Writer) error {
	return func(to io.Writer) error {
		out, isBuffered := to.(*output.Writer)
		if !isBuffered {
			out = output.NewWriter(to)
		}
		print(out)
		return out.Flush()
	}
}
