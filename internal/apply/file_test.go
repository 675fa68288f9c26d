package apply

import (
	"fmt"
	"strings"
	"testing"
)

func TestReadAllocatesLittleForEachRow(t *testing.T) {
	const rows, mostEach = 10_000, 5
	addresses := make([]string, rows)
	for i := range addresses {
		addresses[i] = fmt.Sprintf(`{"link": "vlan%d", "prefix": "10.%d.%d.1/24"}`, i, i>>8, i&0xff)
	}
	text := `{"addresses": [` + strings.Join(addresses, ",\n") + "]}"
	allocations := testing.AllocsPerRun(1, func() {
		file, err := Read("", strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		last := file.rows.Addresses[rows-1]
		if line := file.sources[file.has][rows-1].line; line != rows || last.LinkName != "vlan9999" {
			t.Errorf("the last row is of %q, on line %d", last.LinkName, line)
		}
	})
	if each := allocations / rows; each > mostEach {
		t.Errorf("%.1f allocations a row, want at most %d", each, mostEach)
	}
}
