//go:build linux || freebsd

package main

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// The chart has no background, and only mid-tones, to suit light and dark pages.
const (
	chartWidth, chartHeight                  = 760, 420
	plotLeft, plotRight, plotTop, plotBottom = 64.0, 560.0, 48.0, 364.0
	labelHeight                              = 17.0
	inkColour, ifkitColour                   = "#7d8590", "#1f9d55"
)

var peerColours = []string{"#e0524d", "#3987e5", "#bf8700", "#a56be8", "#d958a0"}

// A curve is one contender's line. Only its last point can be over the limit.
type curve struct {
	colour string
	sizes  []int
	points []timing
}

func (c curve) last() timing { return c.points[len(c.points)-1] }

func curvesOf(results []result) (curves []curve) {
	peers := 0
	for _, name := range names(results) {
		c := curve{colour: inkColour}
		switch {
		case name == startUpName, name == baselineName:
			continue
		case name == ifkitName:
			c.colour = ifkitColour
		case isPeer(name):
			c.colour = peerColours[peers%len(peerColours)]
			peers++
		}
		for _, r := range results {
			if t, ok := r.timing(name); ok && t.Failure == "" && t.Runs > 0 {
				c.sizes, c.points = append(c.sizes, r.Size), append(c.points, t)
			}
		}
		if c.points != nil {
			curves = append(curves, c)
		}
	}
	return curves
}

// chart draws a case's times against its sizes, both on logarithmic axes. It
// returns "" if there is no line to draw.
func chart(results []result) string {
	curves := curvesOf(results)
	smallest, largest := results[0].Size, results[len(results)-1].Size
	if smallest == largest || curves == nil {
		return ""
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, c := range curves {
		for _, t := range c.points {
			low, high = min(low, math.Floor(math.Log10(t.Seconds))), max(high, math.Floor(math.Log10(t.Seconds))+1)
		}
	}
	x := func(size int) float64 {
		return plotLeft + 16 + (plotRight-plotLeft-32)*math.Log(float64(size)/float64(smallest))/math.Log(float64(largest)/float64(smallest))
	}
	y := func(seconds float64) float64 {
		return plotBottom - (plotBottom-plotTop)*(math.Log10(seconds)-low)/(high-low)
	}

	var b strings.Builder
	text := func(x, y float64, attributes, s string) {
		fmt.Fprintf(&b, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, attributes, html.EscapeString(s))
	}
	rule := func(x1, y1, x2, y2 float64) {
		fmt.Fprintf(&b, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=%q stroke-opacity=\".3\"/>\n", x1, y1, x2, y2, inkColour)
	}
	title := results[0].Command + ": time by size, both axes logarithmic"
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d" role="img" font-family="sans-serif" font-size="13" fill=%q>`+"\n<title>%s</title>\n",
		chartWidth, chartHeight, inkColour, html.EscapeString(title))
	text(plotLeft, 26, `font-size="16" font-weight="bold"`, title)
	text((plotLeft+plotRight)/2, plotBottom+42, `text-anchor="middle"`, strings.TrimRight(results[0].Shape, "46"))
	for exponent := low; exponent <= high; exponent++ {
		seconds := math.Pow(10, exponent)
		label := fmt.Sprintf("%g s", seconds)
		if exponent < 0 {
			label = fmt.Sprintf("%g ms", math.Pow(10, exponent+3))
		}
		rule(plotLeft, y(seconds), plotRight, y(seconds))
		text(plotLeft-8, y(seconds)+4, `text-anchor="end"`, label)
	}
	for _, r := range results {
		rule(x(r.Size), plotTop, x(r.Size), plotBottom)
		text(x(r.Size), plotBottom+20, `text-anchor="middle"`, grouped(r.Size))
	}

	slices.SortStableFunc(curves, func(a, b curve) int { return cmp.Compare(b.last().Seconds, a.last().Seconds) })
	labelY := 0.0
	for _, c := range curves {
		var line, marks strings.Builder
		for i, t := range c.points {
			px, py := x(c.sizes[i]), y(t.Seconds)
			if t.Over { // An arrow, off the line: the true time is somewhere above.
				fmt.Fprintf(&marks, `<path d="M%.1f %.1fh12l-6-11z"/>`, px-6, py)
				continue
			}
			fmt.Fprintf(&line, "%.1f,%.1f ", px, py)
			fmt.Fprintf(&marks, `<circle cx="%.1f" cy="%.1f" r="3.5"/>`, px, py)
		}
		stroke, weight := `stroke-width="2"`, "normal"
		switch c.last().Name {
		case ifkitName:
			stroke, weight = `stroke-width="3"`, "bold"
		case floorName:
			stroke += ` stroke-dasharray="6 5"`
		}
		fmt.Fprintf(&b, "<g fill=%q><polyline points=%q fill=\"none\" stroke=%[1]q %[3]s/>%s</g>\n", c.colour, line.String(), stroke, &marks)
		labelY = max(labelY+labelHeight, y(c.last().Seconds)+4)
		text(plotRight+8, labelY, fmt.Sprintf("fill=%q font-weight=%q", c.colour, weight), c.last().Name+": "+c.last().String())
	}
	return b.String() + "</svg>\n"
}
