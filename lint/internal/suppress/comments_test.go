package suppress_test

import (
	"fmt"
	"strings"
	"testing"

	"renderlint/lint/internal/place"
	"renderlint/lint/internal/suppress"
)

// In each text, @ stands for the marker. want gives each rule with the lines that it covers.
var cases = []struct{ name, text, want string }{
	{"on a line", "a: 1 # @ x/y why\nb: 2\n", "x/y 1-1"},
	{"above a line", "# @ x/y\n\n# more\na: 1\nb: 2\n", "x/y 1-4"},
	{"several rules", "a: 1 # @ x/y,conftest/main.k8s why, and more\n", "x/y 1-1; conftest/main.k8s 1-1"},
	{"stacked", "# @ x/y\n# @ x/z\na: 1\n", "x/y 1-3; x/z 2-3"},
	{"no rule", "a: 1 # @\n", " 1-1"},
	{"another word", "a: 1 # @d x/y\n", ""},
	{"a map", "a: # @ x/y\n  b: 1\n  c: 2\nd: 3\n", "x/y 1-3"},
	{"a list at the key's depth", "a: # @ x/y\n- 1\n- 2\nb: 3\n", "x/y 1-3"},
	{"one item", "# @ x/y\n- a: 1\n  b: 2\n- c: 3\n", "x/y 1-3"},
	{"a block", "a: | # @ x/y\n  one\n\n  two\nb: 1\n", "x/y 1-4"},
	{"not the next document", "a: 1\n# @ x/y\n---\nb: 1\n", "x/y 2-3"},
	{"inside a block", "a: |\n  # @ x/y\n  text\n", ""},
	{"late in a folded block", "a: >\n  one\n  two\n  three\n  four # @ x/y\n", ""},
	{"inside quotes", "a: \"one\n  two # @ x/y\"\n", ""},
	{"after quotes that hold one", "a: \"b # @ x/y\" # @ x/z\n", "x/z 1-1"},
	{"in a template", "{{- /* @ x/y why */ -}}\na: {{ .b }}\nc: 1\n", "x/y 1-2"},
	{"a template's in a block", "a: |\n  {{/*@ x/y*/}}\n  {{ .b }}\n  # @ x/z\n", "x/y 2-3"},
	{"across control actions", "a: # @ x/y\n{{- if .b }}\n  c: 1\n{{- end }}\n  d: 1\ne: 1\n", "x/y 1-5"},
	{"above a control action", "{{/* @ x/y */}}\n{{- if .b }}\n  c: 1\n{{- end }}\n", "x/y 1-2"},
	{"CRLF and a byte-order mark", "\ufeff# @ x/y\r\na: 1\r\nb: 2\r\n", "x/y 1-2"},
	{"at the end", "a: 1\n# @ x/y", "x/y 2-2"},
	{"dotenv", "# @ x/y\nA=1\nB=2\n", "x/y 1-2"},
}

func expand(text string) []byte { return []byte(strings.ReplaceAll(text, "@", suppress.Marker)) }

func TestComments(t *testing.T) {
	for _, one := range cases {
		var got []string
		for _, comment := range suppress.Comments(expand(one.text)) {
			got = append(got, fmt.Sprintf("%s %d-%d", comment.Rule, comment.First, comment.Last))
		}
		if strings.Join(got, "; ") != one.want {
			t.Errorf("%s: got %q, want %q", one.name, got, one.want)
		}
	}
}

func FuzzComments(f *testing.F) {
	f.Add(expand("名: é # @ x/y,x/z\n"))
	for _, one := range cases {
		f.Add(expand(one.text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		lines := place.Lines(text)
		for _, comment := range suppress.Comments(text) {
			if comment.First < 1 || comment.First > comment.Line || comment.Line > comment.Last || comment.Last > len(lines) {
				t.Fatalf("%+v lies outside %d lines", comment, len(lines))
			}
			if rest := string([]rune(lines[comment.Line-1])[comment.Column-1:]); !strings.HasPrefix(rest, comment.Rule) {
				t.Fatalf("%+v points at %q", comment, rest)
			}
		}
	})
}
