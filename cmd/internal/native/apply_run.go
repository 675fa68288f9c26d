package native

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/applylock"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/apply"
)

var errNotConfirmed = errors.New("the changes were not confirmed")

// applyRun carries out one plan. From its first write to its last, nothing may
// block on the terminal, which the plan itself may have cut off.
type applyRun struct {
	*app
	plan  *apply.Plan
	files applylock.Host
	lock  *applylock.Lock
	// patience is the time to confirm in, or 0. readsAnswer is set if standard input may do that.
	patience    time.Duration
	readsAnswer bool
	// accepter is the process that confirmed, and waits for the outcome.
	accepter net.Conn
	messages chan string
	// showsProgress is set while a line of progress stands on the terminal.
	showsProgress bool
}

func (r *applyRun) carryOut(ctx context.Context) error {
	// A stopped process could undo nothing. After a hang-up the operator may still
	// confirm from a new connection.
	ignored := []os.Signal{syscall.SIGPIPE, syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU}
	ending := []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT}
	if r.patience > 0 || signal.Ignored(syscall.SIGHUP) {
		ignored = append(ignored, syscall.SIGHUP)
	} else {
		ending = append(ending, syscall.SIGHUP)
	}
	signal.Ignore(ignored...)
	ctx, stop := signal.NotifyContext(ctx, ending...)
	defer stop()
	endMessages := r.startMessages()

	warned := len(r.plan.Warnings)
	r.showProgress("applying")
	err := r.plan.Start(ctx)
	if err == nil && r.patience > 0 {
		err = r.awaitConfirmation(ctx)
	}
	if err == nil {
		err = r.plan.Finish(ctx)
	}
	status, outcome := 0, "it was confirmed"
	if errors.Is(err, context.Canceled) {
		err = context.Cause(ctx) // which names the signal
	}
	if err != nil {
		status, outcome = r.undo(context.WithoutCancel(ctx), err)
	}
	if r.patience > 0 || status == statusNotUndone {
		_ = r.lock.Record(time.Now().Format(time.DateTime) + ": " + outcome) // it is printed too
	}
	if r.accepter != nil {
		_, _ = fmt.Fprint(r.accepter, status, " ", outcome) // it may not have waited
		_ = r.accepter.Close()
	}
	_ = r.lock.Close() // before the terminal can block
	stop()
	endMessages()
	if status != 0 {
		return cli.Exitf(status, "ifkit apply: %s\n", outcome)
	}
	for _, warning := range r.plan.Warnings[warned:] {
		r.env.Warnf("ifkit apply: warning: %s\n", warning)
	}
	return nil
}

func (r *applyRun) undo(ctx context.Context, cause error) (status int, outcome string) {
	status, outcome = statusTrouble, cause.Error()
	if errors.Is(cause, errNotConfirmed) {
		status = statusNo
	}
	if _, isStep := errors.AsType[*core.Error](cause); isStep {
		outcome = "cannot " + outcome
	}
	r.showProgress("undoing")
	if left := r.plan.Undo(ctx); len(left) > 0 {
		return statusNotUndone, outcome + "\nThis could not be undone:\n  " + strings.Join(left, "\n  ")
	}
	return status, outcome + "\nThe host is as it was."
}

// startMessages prints in the background. The function that it returns waits for the last.
func (r *applyRun) startMessages() (end func()) {
	r.messages = make(chan string, 16)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for message := range r.messages {
			_, _ = r.env.Stderr.Write([]byte(message)) // the terminal may be gone
		}
	}()
	return func() {
		close(r.messages)
		<-ended
	}
}

// say drops the message if the terminal is far behind.
func (r *applyRun) say(message string) {
	select {
	case r.messages <- message:
	default:
	}
}

// showProgress keeps one line up to date, once the work has taken a while.
func (r *applyRun) showProgress(doing string) {
	const delay, interval, clearLine = 500 * time.Millisecond, 100 * time.Millisecond, "\r\x1b[K"
	if file, ok := r.env.Stderr.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return
	}
	if r.showsProgress {
		r.say(clearLine)
	}
	next := time.Now().Add(delay)
	r.plan.Progress = func(done, total int) {
		switch now := time.Now(); {
		case done == total && r.showsProgress:
			r.say(clearLine)
			r.showsProgress = false
		case done < total && now.After(next):
			r.say(fmt.Sprintf("%s%s: %d of %d changes", clearLine, doing, done, total))
			next, r.showsProgress = now.Add(interval), true
		}
	}
}

func (r *applyRun) awaitConfirmation(ctx context.Context) error {
	listener, err := r.files.Listen()
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	connected, answered, over := make(chan net.Conn), make(chan bool, 1), make(chan struct{})
	defer close(over)
	go func() {
		connection, err := listener.Accept()
		if err != nil {
			return
		}
		select {
		case connected <- connection:
		case <-over:
			_ = connection.Close()
		}
	}()
	how := `run "ifkit apply --accept"`
	if r.readsAnswer {
		how = "type yes, or " + how
		go r.readAnswer(answered)
	}
	r.say(fmt.Sprintf("To keep these changes, %s, within %v.\n", how, r.patience))
	select {
	case r.accepter = <-connected:
		return nil
	case yes := <-answered:
		if yes {
			return nil
		}
		return errNotConfirmed
	case <-time.After(r.patience):
		return fmt.Errorf("%w within %v", errNotConfirmed, r.patience)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// readAnswer takes the end of the input for no answer, as a hang-up ends it too.
func (r *applyRun) readAnswer(answered chan<- bool) {
	for lines := bufio.NewScanner(r.env.Stdin); lines.Scan(); {
		switch strings.ToLower(strings.TrimSpace(lines.Text())) {
		case "yes", "y":
			answered <- true
			return
		case "no", "n":
			answered <- false
			return
		}
	}
}
