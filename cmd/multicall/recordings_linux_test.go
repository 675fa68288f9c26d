package multicall

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ifkit/ifkit"
	linux "github.com/ifkit/ifkit/backend_linux"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/testkit/linuxreplay"
)

const linuxRecordings = "../../internal/testkit/linuxreplay/testdata"

func TestEveryRecordedLinuxCommand(t *testing.T) {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		t.Skip("the recordings are of a little-endian kernel")
	}
	dirs, err := os.ReadDir(linuxRecordings)
	if err != nil || len(dirs) == 0 {
		t.Fatalf("found %d recordings: %v", len(dirs), err)
	}
	for _, dir := range dirs {
		recording, err := linuxreplay.Load(filepath.Join(linuxRecordings, dir.Name()))
		if err != nil || len(recording.Commands) == 0 {
			t.Fatalf("%s holds no command: %v", dir.Name(), err)
		}
		for _, command := range recording.Commands {
			for _, release := range releasesOf(command) {
				name := fmt.Sprintf("%s/%d/%s", dir.Name(), release.Version, strings.Join(command.Argv, " "))
				if !release.Faithful {
					name = dir.Name() + "/own/" + strings.Join(command.Argv, " ")
				}
				t.Run(name, func(t *testing.T) { replayLinux(t, recording, command, release) })
			}
		}
	}
}

// releasesOf lists the wordings in which ifkit must give the recorded outcome.
func releasesOf(command linuxreplay.Command) []profile.Profile {
	var releases []profile.Profile
	if !command.LinkOnly && (command.Versions == nil || slices.Contains(command.Versions, int(profile.OwnIPRoute2.Version))) {
		releases = append(releases, profile.OwnIPRoute2)
	}
	for _, version := range command.Versions {
		releases = append(releases, profile.Profile{Version: profile.Version(version), Faithful: true})
	}
	return releases
}

func replayLinux(t *testing.T, recording *linuxreplay.Recording, command linuxreplay.Command, release profile.Profile) {
	var stdout, stderr strings.Builder
	kernel := &linuxreplay.Kernel{Recording: recording}
	env := cli.NewEnv(strings.NewReader(""), &stdout, &stderr)
	env.Options, env.IPRoute2 = []ifkit.Option{backend.Use(linux.OpenOn(kernel.Dial))}, release
	env.Getenv = func(string) string { return "" }
	if status := Run(t.Context(), env, command.Argv); status != command.Status {
		t.Errorf("got status %d, want %d; stderr: %s", status, command.Status, &stderr)
	}

	want, wantTimers := cutTimers(command.Stdout)
	got, gotTimers := cutTimers(stdout.String())
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-recorded +ifkit:\n%s", diff)
	}
	for i, seconds := range gotTimers {
		if math.Abs(seconds-wantTimers[i]) > float64(recording.About.Seconds+1) {
			t.Errorf("timer %d: got %v, want about %v", i+1, seconds, wantTimers[i])
		}
	}
}

// tickingSeconds finds the numbers that ran on while the host was recorded.
var tickingSeconds = regexp.MustCompile(`(_timer"?:?|_lft|_life_time":|\bexpires"?:?|"(?:used|confirmed|updated)":|\bused) *(\d{1,9}(?:[./]\d+)*)(sec|\b|probes)`)

// cutTimers returns the text without its timers' values, and those values.
func cutTimers(text string) (string, []float64) {
	var timers []float64
	for _, match := range tickingSeconds.FindAllStringSubmatch(text, -1) {
		for number := range strings.SplitSeq(match[2], "/") {
			seconds, _ := strconv.ParseFloat(number, 64)
			timers = append(timers, seconds)
		}
	}
	return tickingSeconds.ReplaceAllString(text, "$1 N$3"), timers
}
