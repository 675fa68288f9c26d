// Package promtext writes Prometheus's text format.
package promtext

import (
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/internal/escape"
)

// Labels is the text between a sample's braces.
type Labels []byte

// With appends a label, unless its value is empty: Prometheus takes the two
// alike. A value may be any bytes.
func (l Labels) With(name, value string) Labels {
	if value == "" {
		return l
	}
	if len(l) > 0 {
		l = append(l, ',')
	}
	if !escape.IsPlain(value) {
		value = strings.ReplaceAll(strings.ReplaceAll(escape.Text(value), `\`, `\\`), `"`, `\"`)
	}
	return append(append(append(append(l, name...), '=', '"'), value...), '"')
}

// The types of metric.
const (
	Counter = "counter"
	Gauge   = "gauge"
)

// Writer writes one metric after another. One without samples is left out.
type Writer struct {
	Out           *output.Writer
	name, heading string
}

// Start begins a metric.
func (w *Writer) Start(name, metricType, help string) {
	w.name, w.heading = name, "# HELP "+name+" "+help+"\n# TYPE "+name+" "+metricType+"\n"
}

// Uint writes a sample. An error in writing stays in Out.
func (w *Writer) Uint(labels Labels, value uint64) {
	w.end(strconv.AppendUint(w.begin(labels), value, 10))
}

// Int is Uint for a value that may be negative.
func (w *Writer) Int(labels Labels, value int64) {
	w.end(strconv.AppendInt(w.begin(labels), value, 10))
}

func (w *Writer) begin(labels Labels) []byte {
	b := w.Out.Buf
	if w.heading != "" {
		b, w.heading = append(b, w.heading...), ""
	}
	b = append(b, w.name...)
	if len(labels) == 0 {
		return append(b, ' ')
	}
	return append(append(append(b, '{'), labels...), '}', ' ')
}

func (w *Writer) end(b []byte) {
	w.Out.Buf = append(b, '\n')
	_ = w.Out.EndRow() // the final Flush returns it
}
