package place

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	keyOfLine    = regexp.MustCompile(`^\s*(- +)?("[^"]*"|[\w./-]+)( *=|:( |$))`)
	markup       = regexp.MustCompile(`\{\{.*?\}\}|\$+\{\w+\}`)
	codeString   = regexp.MustCompile(`"(\\.|[^"\\])*"|\x60[^\x60]*\x60`)
	secretKind   = regexp.MustCompile(`kind"?: *["']?Secret["']?\s*(,|#|\}|$)`)
	dataField    = regexp.MustCompile(`(^|[\s{,"])(data|stringData|literals)"?:`)
	blockOpening = regexp.MustCompile(`: *[|>][-+0-9]* *(#.*)?$`)
)

// Excerpt returns the line of a place, with anything that may be a secret starred out.
func (f *Finder) Excerpt(at Place) string {
	source := f.file(at.File)
	line := source.line(at.Line)
	holders := source.holders(at.Line)
	inSecret := slices.ContainsFunc(append(holders, line), dataField.MatchString) && source.documentIsSecret(at.Line)
	if !inSecret && !f.holdsSecrets(at.File) {
		return f.result.Scrub(line)
	}
	kept := markupIn(line)
	// Inside a block, or in a file that is one value, what looks like a key is a part of the secret.
	isText := slices.ContainsFunc(holders, blockOpening.MatchString) || (!inSecret && len(source.lines) <= 2 && !strings.Contains(at.File, ".env"))
	if key := keyOfLine.FindStringIndex(line); key != nil && !isText {
		kept = append(kept, key)
	}
	var masked strings.Builder
	for offset, character := range line {
		if offset >= indentOf(line) && !slices.ContainsFunc(kept, func(span []int) bool { return offset >= span[0] && offset < span[1] }) {
			character = '*'
		}
		masked.WriteRune(character)
	}
	return shorten(masked.String(), at.End)
}

// markupIn returns the stretches of a line that are template code. A string in
// that code can be the secret itself, unless it is an escape.
func markupIn(line string) (spans [][]int) {
	for _, span := range markup.FindAllStringIndex(line, -1) {
		from := span[0]
		for _, text := range codeString.FindAllStringIndex(line[span[0]:span[1]], -1) {
			if start, end := span[0]+text[0], span[0]+text[1]; !strings.Contains(line[start:end], "{{") {
				spans, from = append(spans, []int{from, start + 1}), end-1
			}
		}
		spans = append(spans, []int{from, span[1]})
	}
	return spans
}

// shorten cuts a long run of stars at the end of a line.
func shorten(line string, keep int) string {
	trimmed := strings.TrimRight(line, "*")
	stars := min(len(line)-len(trimmed), max(8, keep-1-utf8.RuneCountInString(trimmed)))
	return trimmed + strings.Repeat("*", stars)
}

// holders returns the lines of the keys and items that enclose a line.
func (f *file) holders(number int) (lines []string) {
	indent := indentOf(f.line(number))
	if strings.HasPrefix(strings.TrimSpace(f.line(number)), "- ") {
		indent++
	}
	for number--; number >= 1 && indent > 0; number-- {
		line := f.line(number)
		if text := strings.TrimSpace(line); text != "" && text[0] != '#' && !strings.HasPrefix(text, "{{") && indentOf(line) < indent {
			if lines, indent = append(lines, line), indentOf(line); strings.HasPrefix(text, "- ") {
				indent++
			}
		}
	}
	return lines
}

// documentIsSecret goes by text, so that it works in templates and in broken YAML.
func (f *file) documentIsSecret(number int) bool {
	for _, step := range []int{-1, 1} {
		for i := number; i >= 1 && i <= len(f.lines) && !strings.HasPrefix(f.line(i), "---"); i += step {
			if secretKind.MatchString(f.line(i)) || strings.HasPrefix(f.line(i), "secretGenerator:") {
				return true
			}
		}
	}
	return false
}

// holdsSecrets reports whether a whole file is, or should be, encrypted, or feeds a Secret.
func (f *Finder) holdsSecrets(name string) bool {
	return f.secrets.Get(true, func() map[string]bool {
		files := map[string]bool{}
		for _, described := range f.result.Files {
			files[described.Path] = described.Unsealed != nil || (described.SOPS != nil && !described.SOPS.Kubernetes) ||
				(described.SOPS != nil && len(described.SOPS.Plain) > 0)
		}
		for _, cluster := range f.result.Clusters {
			for _, id := range cluster.Kinds["Secret"] {
				for _, input := range cluster.Objects[id].Origin.Inputs {
					files[input.File] = files[input.File] || len(input.Path) == 0
				}
			}
		}
		return files
	})[name]
}
