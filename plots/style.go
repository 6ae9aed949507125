package plots

import (
	"image/color"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var (
	blue   = color.RGBA{0x1b, 0x63, 0xb0, 0xff}
	orange = color.RGBA{0xe8, 0x7d, 0x10, 0xff}
	green  = color.RGBA{0x1e, 0x96, 0x54, 0xff}
	red    = color.RGBA{0xcc, 0x2b, 0x33, 0xff}
	slate  = color.RGBA{0x55, 0x60, 0x6e, 0xff}
	mist   = color.RGBA{0xb4, 0xc0, 0xcc, 0xff}
	pale   = color.RGBA{0xe8, 0xe8, 0xe8, 0xff}

	palette = []color.RGBA{
		blue, orange, green, red, {0x86, 0x56, 0xb8, 0xff}, {0x85, 0x55, 0x3a, 0xff},
		{0xe0, 0x6c, 0xb8, 0xff}, {0x30, 0x30, 0x30, 0xff}, {0xad, 0xb0, 0x1c, 0xff}, {0x14, 0xb4, 0xc8, 0xff},
	}
)

func stroke(c color.Color, width vg.Length, dashes ...vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width, Dashes: dashes}
}

// variableStroke tells twenty variables apart: by colour, and then by dashes.
func variableStroke(k int) draw.LineStyle {
	style := stroke(palette[k%len(palette)], 1)
	if k/len(palette)%2 == 1 {
		style.Dashes = []vg.Length{4, 2}
	}
	return style
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func lettering(size vg.Length) text.Style {
	return text.Style{Color: color.Black, Font: sans(size), Handler: plot.DefaultTextHandler}
}

// fit makes a caller's text one line of at most the given width. The SVG writer
// escapes markup, but lets through control characters, which XML forbids.
func fit(s string, style text.Style, width vg.Length) string {
	var line strings.Builder
	count := 0
	for _, r := range s {
		if !unicode.IsGraphic(r) {
			r = ' '
		}
		// The count ends a text of marks that have no width.
		count++
		if count > 300 || style.Width(line.String()+string(r)+"…") > width {
			return line.String() + "…"
		}
		line.WriteRune(r)
	}
	return line.String()
}

func shortName(name string) string { return fit(name, lettering(10), 150) }
