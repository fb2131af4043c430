// Package report writes a check's outcome in each format. Whatever comes from
// the repository stays text: it can be no markup, command or terminal escape.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"renderlint/lint"
)

// Formats lists what Write accepts. The first is the default.
var Formats = []string{"text", "json"}

// Run is a report with what its formats need besides.
type Run struct {
	*lint.Report
	Rules   []lint.Rule
	Version string
	Elapsed time.Duration
	// Root is the absolute folder that paths are relative to.
	Root string
	// ListSkips lists each skip, where text would otherwise count them.
	ListSkips bool
	Colour    bool
}

// Write writes a run in one of the Formats.
func Write(out io.Writer, format string, run Run) error {
	if format == "json" {
		return JSON(out, run.Report)
	}
	_, err := io.WriteString(out, text(run))
	return err
}

// JSON writes a value as indented JSON.
func JSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// Printable replaces each character that a terminal would act on, so that the text keeps its length.
func Printable(text string) string {
	return strings.Map(func(character rune) rune {
		switch {
		case character == '\t' || character == '\n':
			return ' '
		case unicode.IsControl(character) || unicode.In(character, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			return unicode.ReplacementChar
		}
		return character
	}, text)
}

// PrintableLines is Printable for a text whose line breaks are meant.
func PrintableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

// Count writes a number with its noun.
func Count(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", number, noun)
}
