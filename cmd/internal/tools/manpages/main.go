// Manpages writes ifkit's manual pages to a directory. They are dated by
// SOURCE_DATE_EPOCH, or not at all, so that a build is reproducible.
//
//	go run ./cmd/internal/tools/manpages DIR
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/native"
	"github.com/ifkit/ifkit/cmd/multicall"
)

func main() {
	if len(os.Args) != 2 || strings.HasPrefix(os.Args[1], "-") {
		fmt.Fprintln(os.Stderr, "usage: manpages DIR")
		os.Exit(2)
	}
	if err := generate(os.Args[1], os.Getenv("SOURCE_DATE_EPOCH")); err != nil {
		fmt.Fprintln(os.Stderr, "manpages:", err)
		os.Exit(1)
	}
}

func generate(dir, epoch string) error {
	date := ""
	if epoch != "" {
		seconds, err := strconv.ParseInt(epoch, 10, 64)
		if err != nil {
			return fmt.Errorf("SOURCE_DATE_EPOCH: %w", err)
		}
		date = time.Unix(seconds, 0).UTC().Format(time.DateOnly)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root := native.Commands(cli.NewEnv(os.Stdin, os.Stdout, os.Stderr), multicall.Tools())
	for _, command := range append(root.Commands(), root) {
		if err := os.WriteFile(filepath.Join(dir, pageName(command)+".1"), []byte(page(command, date)), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func pageName(command *cobra.Command) string {
	return strings.ReplaceAll(command.CommandPath(), " ", "-")
}

// page writes roff itself: cobra's generator reads help as Markdown, which
// loses the stars of patterns and the backslashes of escapes.
func page(command *cobra.Command, date string) string {
	var b strings.Builder
	fmt.Fprintf(&b, ".TH %s 1 %q ifkit \"ifkit manual\"\n.nh\n.ad l\n", strings.ToUpper(pageName(command)), date)
	fmt.Fprintf(&b, ".SH NAME\n%s \\- %s\n", roff(pageName(command)), roff(command.Short))
	fmt.Fprintf(&b, ".SH SYNOPSIS\n%s\n.SH DESCRIPTION\n", roff(command.UseLine()))
	for i, paragraph := range strings.Split(command.Long, "\n\n") {
		if i > 0 {
			b.WriteString(".PP\n")
		}
		if strings.HasPrefix(paragraph, " ") {
			fmt.Fprintf(&b, ".nf\n%s\n.fi\n", roff(paragraph))
		} else {
			fmt.Fprintf(&b, "%s\n", roff(paragraph))
		}
	}
	if command.HasSubCommands() {
		b.WriteString(".SH COMMANDS\n")
		for _, sub := range command.Commands() {
			fmt.Fprintf(&b, ".TP\n.BR %s (1)\n%s\n", roff(pageName(sub)), roff(sub.Short))
		}
	}
	options(&b, "OPTIONS", command.NonInheritedFlags())
	options(&b, "GLOBAL OPTIONS", command.InheritedFlags())
	fmt.Fprintf(&b, ".SH EXAMPLES\n.nf\n%s\n.fi\n", roff(command.Example))
	if command.HasParent() {
		b.WriteString(".SH SEE ALSO\n.BR ifkit (1)\n")
	}
	return b.String()
}

func options(b *strings.Builder, title string, flags *pflag.FlagSet) {
	if !flags.HasAvailableFlags() {
		return
	}
	fmt.Fprintf(b, ".SH %s\n", title)
	flags.VisitAll(func(flag *pflag.Flag) {
		spelling := "--" + flag.Name
		if flag.Shorthand != "" {
			spelling = "-" + flag.Shorthand + ", " + spelling
		}
		value, usage := pflag.UnquoteUsage(flag)
		if value != "" {
			value = ` \fI` + roff(value) + `\fR`
		}
		fmt.Fprintf(b, ".TP\n\\fB%s\\fR%s\n%s\n", roff(spelling), value, roff(usage))
	})
}

// roff keeps text from being read as requests or typeset out of recognition.
func roff(text string) string {
	text = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "\n.", "\n\\&.").Replace("\n" + text)
	return text[1:]
}
