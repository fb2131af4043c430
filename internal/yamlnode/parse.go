// Package yamlnode parses YAML into nodes that know their place in the file,
// and finds the place of a value.
package yamlnode

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
)

// Node is a parsed YAML value.
type Node = yaml.Node

// Limits on one file, far above any real manifest.
const (
	maxDepth         = 200
	maxExpandedNodes = 2_000_000
)

// ErrLimit marks YAML that is too deep or that aliases make too large.
var ErrLimit = errors.New("YAML is over a limit")

// IsUTF16 reports whether text starts with a UTF-16 byte-order mark.
func IsUTF16(text []byte) bool {
	return bytes.HasPrefix(text, []byte{0xff, 0xfe}) || bytes.HasPrefix(text, []byte{0xfe, 0xff})
}

// UTF8 returns text as UTF-8 with no byte-order mark.
func UTF8(text []byte) []byte {
	if IsUTF16(text) {
		if decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(text); err == nil {
			return decoded
		}
	}
	return bytes.TrimPrefix(text, []byte("\ufeff"))
}

// Documents parses a YAML stream and leaves out empty documents. On an error
// it also returns the documents before it.
func Documents(text []byte) (documents []*Node, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("yaml: %v", cause)
		}
	}()
	decoder := yaml.NewDecoder(bytes.NewReader(UTF8(text)))
	budget := maxExpandedNodes
	for {
		var document Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return documents, err
		}
		if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
			continue
		}
		if err := measure(document.Content[0], 0, &budget); err != nil {
			return documents, err
		}
		documents = append(documents, document.Content[0])
	}
}

func measure(node *Node, depth int, budget *int) error {
	*budget--
	if depth > maxDepth {
		return fmt.Errorf("line %d: %w: nested deeper than %d levels", node.Line, ErrLimit, maxDepth)
	}
	if *budget < 0 {
		return fmt.Errorf("line %d: %w: it expands to more than %d values", node.Line, ErrLimit, maxExpandedNodes)
	}
	for _, child := range Resolve(node).Content {
		if err := measure(child, depth+1, budget); err != nil {
			return err
		}
	}
	return nil
}

var (
	anchorUse    = regexp.MustCompile(`&[\w-]+[\s\[{]`)
	aliasUse     = regexp.MustCompile(`[\s\[{,]\*[^\s*]`)
	deepIndent   = bytes.Repeat([]byte(" "), maxDepth)
	deepItems    = bytes.Repeat([]byte("- "), maxDepth/2)
	errorLineTag = regexp.MustCompile(`line (\d+)`)
)

// CheckLimits returns an ErrLimit if text must not be handed to a library
// that would expand it. It parses only text that looks able to be over a limit.
func CheckLimits(text []byte) error {
	text = UTF8(text)
	hasAliases := bytes.IndexByte(text, '&') >= 0 && bytes.Count(text, []byte("*")) > 1 && anchorUse.Match(text) && aliasUse.Match(text)
	if !hasAliases && !opensDeeply(text) && !bytes.Contains(text, deepIndent) {
		return nil
	}
	if _, err := Documents(text); errors.Is(err, ErrLimit) {
		return err
	}
	return nil
}

// opensDeeply reports whether brackets, or list items on one line, seem to nest beyond the limit.
func opensDeeply(text []byte) bool {
	depth := 0
	for _, character := range text {
		switch character {
		case '[', '{':
			if depth++; depth >= maxDepth {
				return true
			}
		case ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return bytes.Contains(text, deepItems)
}

// ErrorLine returns the line that a YAML error message names, or 0.
func ErrorLine(message string) int {
	match := errorLineTag.FindStringSubmatch(message)
	if match == nil {
		return 0
	}
	line, _ := strconv.Atoi(match[1])
	return line
}
