package table

import (
	"cmp"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

func TestNaturalAgreesWithTheObviousWay(t *testing.T) {
	tokens := regexp.MustCompile(`[0-9]+|[^0-9]`)
	obvious := func(a, b string) int {
		left, right := tokens.FindAllString(a, -1), tokens.FindAllString(b, -1)
		byValue := slices.CompareFunc(left, right, func(x, y string) int {
			m, isM := new(big.Int).SetString(x, 10)
			n, isN := new(big.Int).SetString(y, 10)
			if isM && isN {
				return m.Cmp(n)
			}
			return cmp.Compare(x[0], y[0])
		})
		return cmp.Or(byValue, slices.CompareFunc(left, right, func(x, y string) int { return cmp.Compare(len(x), len(y)) }))
	}
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"0", "0", "1", "2", "9", "10", "18446744073709551616", "a", "vlan", ".", "-"}
	name := func() (s string) {
		for range random.IntN(5) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 50_000 {
		a, b := name(), name()
		if got, want := Natural(a, b), obvious(a, b); got != want || (got == 0) != (a == b) {
			t.Fatalf("Natural(%q, %q) = %d, want %d", a, b, got, want)
		}
	}
}

type sample struct {
	name string
	age  core.Optional[time.Duration]
}

func sampleColumns() []Column[sample] {
	return []Column[sample]{
		Text("name", func(s *sample) string { return s.name }).In(Cyan),
		Duration("age", func(s *sample) core.Optional[time.Duration] { return s.age }),
	}
}

func printed(t *testing.T, write func(*output.Writer) error) string {
	t.Helper()
	var text strings.Builder
	out := output.NewWriter(&text)
	if err := cmp.Or(write(out), out.Flush()); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestPrint(t *testing.T) {
	rows := []*sample{{"網卡網", core.Some(192 * time.Second)}, {"e\u0301", core.Some(50 * time.Hour)}, {"\x1b", core.Some(-time.Second)}, {name: "=a,b"}}
	got := printed(t, func(out *output.Writer) error { return Print(out, sampleColumns(), rows, Style{Header: true}) })
	if want := "NAME      AGE\n網卡網  3m12s\ne\u0301        2d2h\n\\x1b       0s\n=a,b        -\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	colored := printed(t, func(out *output.Writer) error {
		return Print(out, sampleColumns(), rows, Style{Header: true, Color: true})
	})
	if colored == got || regexp.MustCompile("\x1b\\[[0-9]+m").ReplaceAllString(colored, "") != got {
		t.Errorf("colour is missing, or moves the text: %q", colored)
	}
	got = printed(t, func(out *output.Writer) error { return PrintCSV(out, sampleColumns(), rows, true) })
	if want := "name,age\n網卡網,192\ne\u0301,180000\n\\x1b,0\n\"\\x3da,b\",\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestOneLongCellIsUncutAndPadsNoOtherRow(t *testing.T) {
	long := strings.Repeat("n", 1000)
	got := printed(t, func(out *output.Writer) error {
		return Print(out, sampleColumns(), []*sample{{name: long}, {name: "a"}}, Style{})
	})
	if got != long+"  -\na  -\n" {
		t.Errorf("got %q", got)
	}
}

func TestSortKeepsTiesInOrderAndPutsAbsentFirst(t *testing.T) {
	var rows []*sample
	for i := range 200 {
		rows = append(rows, &sample{strings.Repeat("a", i), core.Optional[time.Duration]{Valid: i%2 == 0}})
	}
	Sort(rows, sampleColumns()[1:])
	for i, row := range rows {
		if want := (2*i + 1 - i/100) % 200; len(row.name) != want {
			t.Fatalf("row %d was row %d, want %d", i, len(row.name), want)
		}
	}
}
