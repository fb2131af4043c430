// Package suppress reads ignore comments.
package suppress

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"renderlint/internal/yamlnode"
	"renderlint/lint/internal/place"
)

// Marker starts an ignore comment.
const Marker = "renderlint:ignore"

// Comment suppresses one rule in a range of lines.
type Comment struct {
	Rule string
	// Line and Column are where the rule's id stands.
	Line, Column int
	First, Last  int
}

var directive = regexp.MustCompile(`((?:^|\s)#|\{\{-?\s*/\*)\s*` + Marker + `(?:\s+([\w./,-]*[\w])|\b)`)

// Comments lists a file's ignore comments. One covers its own line, or the
// next if it stands alone, and all of the value that starts there.
func Comments(text []byte) (comments []Comment) {
	if !bytes.Contains(yamlnode.UTF8(text), []byte(Marker)) {
		return nil
	}
	lines, content := place.Lines(text), contentLines(text)
	for i, line := range lines {
		match := directive.FindStringSubmatchIndex(line)
		if match == nil || content[i+1] {
			continue
		}
		target := i + 1
		for target < len(lines) && isOnlyComment(lines[target-1]) {
			target++
		}
		rules, offset := "", match[3]
		if match[4] >= 0 {
			rules, offset = line[match[4]:match[5]], match[4]
		}
		for rule := range strings.SplitSeq(rules, ",") {
			comments = append(comments, Comment{rule, i + 1, utf8.RuneCountInString(line[:offset]) + 1, i + 1, place.BlockEnd(lines, target)})
			offset += len(rule) + 1
		}
	}
	return comments
}

var templateComment = regexp.MustCompile(`^\{\{-?\s*/\*.*\*/\s*-?\}\}$`)

func isOnlyComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#' || templateComment.MatchString(line)
}

// contentLines marks the lines on which the marker is part of a YAML string, and so no comment.
func contentLines(text []byte) map[int]bool {
	content := map[int]bool{}
	var visit func(node *yamlnode.Node)
	visit = func(node *yamlnode.Node) {
		if strings.Contains(node.Value, Marker) && !strings.Contains(node.Value, "/* "+Marker) {
			first := node.Line
			if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
				first++
			}
			for line := first; line <= yamlnode.LastLine(node); line++ {
				content[line] = true
			}
		}
		for _, child := range node.Content {
			visit(child)
		}
	}
	documents, _ := yamlnode.Documents(text) // a chart template is no YAML, and all its comments count
	for _, document := range documents {
		visit(document)
	}
	return content
}
