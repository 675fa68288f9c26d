package native

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
)

// screen returns the size of the terminal, or zeros for a pipe or a file.
// COLUMNS and LINES override it, as POSIX has it.
func (a *app) screen() (columns, lines int) {
	if !a.env.Out.Terminal {
		return 0, 0
	}
	columns, lines, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil {
		columns, lines = 0, 0
	}
	override := func(variable string, size int) int {
		if set, err := strconv.Atoi(a.env.Getenv(variable)); err == nil && set > 0 {
			return set
		}
		return size
	}
	return override("COLUMNS", columns), override("LINES", lines)
}

func (a *app) personSeesWarnings() bool {
	stderr, isFile := a.env.Stderr.(*os.File)
	return isFile && term.IsTerminal(int(stderr.Fd()))
}

// tableStyle lets a table drop its spare columns to fit a terminal.
func (a *app) tableStyle(spare []string) table.Style {
	width, _ := a.screen()
	return table.Style{Header: true, Color: a.colored(), Width: width, Spare: spare}
}

// printFitted prints a table, and says which columns had no room.
func printFitted[R any](a *app, columns []table.Column[R], rows []*R, style table.Style) error {
	var dropped []string
	style.Dropped = func(names []string) { dropped = names }
	err := table.Print(a.env.Out, columns, rows, style)
	if len(dropped) > 0 {
		a.paint(table.Faint, fold(style.Indent+"(no room for "+strings.Join(dropped, ", ")+")", style.Indent, style.Width))
		a.env.Out.Byte('\n')
	}
	return err
}

// wrap folds a paragraph of help to the usual width.
func wrap(text string) string { return fold(strings.TrimSpace(text), "", 80) }

// fold breaks text between words, and starts each further line with indent. The
// first line keeps its own.
func fold(text, indent string, width int) string {
	lead := len(text) - len(strings.TrimLeft(text, " "))
	return foldAfter(text[:lead], text, indent, width)
}

func foldAfter(start, text, indent string, width int) string {
	var b strings.Builder
	b.WriteString(start)
	column, first := len(start), true
	for word := range strings.FieldsSeq(text) {
		switch {
		case first:
		case column+1+len(word) > width:
			b.WriteString("\n" + indent)
			column = len(indent)
		default:
			b.WriteByte(' ')
			column++
		}
		b.WriteString(word)
		column, first = column+len(word), false
	}
	return b.String()
}

// fitHelp folds the help of every command to a terminal's width.
func (a *app) fitHelp(root *cobra.Command) {
	usual := root.HelpFunc()
	root.SetHelpFunc(func(command *cobra.Command, args []string) {
		width, _ := a.screen()
		if width == 0 {
			usual(command, args)
			return
		}
		var help strings.Builder
		command.SetOut(&help)
		usual(command, args)
		command.SetOut(a.env.Out)
		a.env.Out.Str(foldHelp(help.String(), width))
	})
}

// foldHelp folds paragraphs, and the descriptions of commands and flags. It
// leaves examples whole, so that they can be copied.
func foldHelp(help string, width int) string {
	const narrowestDescription, ownLineIndent = 30, "          "
	entry := regexp.MustCompile(`^( +(?:-\S+ )?\S+(?: \S+)?  +| +\S+ )(\S.*)$`)
	paragraphs := strings.Split(strings.TrimSuffix(help, "\n"), "\n\n")
	for i, paragraph := range paragraphs {
		lines := strings.Split(paragraph, "\n")
		longest := slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) })
		switch {
		case len(longest) <= width, lines[0] == "Examples:", lines[0] == "Usage:":
			continue
		case !strings.Contains(paragraph, "\n "):
			paragraphs[i] = fold(paragraph, "", width)
			continue
		}
		for j, line := range lines {
			switch parts := entry.FindStringSubmatch(line); {
			case parts == nil:
			case width-len(parts[1]) < narrowestDescription:
				lines[j] = strings.TrimRight(parts[1], " ") + "\n" + fold(ownLineIndent+parts[2], ownLineIndent, width)
			default:
				lines[j] = foldAfter(parts[1], parts[2], strings.Repeat(" ", len(parts[1])), width)
			}
		}
		paragraphs[i] = strings.Join(lines, "\n")
	}
	return strings.Join(paragraphs, "\n\n") + "\n"
}
