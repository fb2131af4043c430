package lint

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// withoutConsequences drops the findings that another one explains.
func withoutConsequences(found []placed) []placed {
	type cause struct{ by, rule string }
	causes := map[string][]cause{}
	for _, one := range found {
		for _, hidden := range one.hides {
			causes[hidden.Topic] = append(causes[hidden.Topic], cause{one.Rule, hidden.Rule})
		}
	}
	return slices.DeleteFunc(found, func(one placed) bool {
		return slices.ContainsFunc(one.topics, func(topic string) bool {
			return slices.ContainsFunc(causes[topic], func(c cause) bool { return c.by != one.Rule && strings.HasPrefix(one.Rule, c.rule) })
		})
	})
}

// merge makes one finding of a mistake that several clusters or releases reach.
func merge(found []placed) (merged []placed) {
	type key struct {
		rule, file, message string
		line, column        int
	}
	index := map[key]int{}
	for _, one := range found {
		at := key{rule: one.Rule, file: one.File, line: one.Line, column: one.Column}
		if !one.exact {
			at.message = one.Message
		}
		i, seen := index[at]
		if !seen {
			index[at], merged = len(merged), append(merged, one)
			continue
		}
		first := &merged[i]
		if !first.Severity.AtLeast(one.Severity) {
			*first, one = one, *first
		}
		first.wanted, first.Stalls = first.wanted || one.wanted, append(first.Stalls, one.Stalls...)
		first.Clusters = slices.Compact(slices.Sorted(slices.Values(slices.Concat(first.Clusters, one.Clusters))))
		for _, related := range one.Related {
			if !related.IsSource() {
				first.addRelated(related)
			}
		}
	}
	return merged
}

var pathInText = regexp.MustCompile(`[^\s(]*(/[^\s,;)]*|\.(ya?ml|json|env|ini))\b`)

// essence is what stays of a finding when its lines move and its file is renamed.
func essence(finding Finding) string {
	subject := strings.TrimSpace(finding.Excerpt)
	if finding.Object != nil {
		subject = finding.Object.String()
	}
	return finding.Rule + "\x00" + subject + "\x00" + pathInText.ReplaceAllString(finding.Message, "")
}

func addFingerprints(findings []Finding) {
	seen := map[string]int{}
	for i, finding := range findings {
		key := finding.File + "\x00" + essence(finding)
		findings[i].Fingerprint = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, key, seen[key])))[:32]
		seen[key]++
	}
}

// withoutExisting drops the findings that old has too. Each old one excuses one
// new one: first on an equal line of the same file, then in that file, then anywhere.
func withoutExisting(findings, old []Finding) []Finding {
	findings, old = slices.Clone(findings), slices.Clone(old)
	for _, keyOf := range []func(Finding) string{
		func(f Finding) string { return f.File + strings.TrimSpace(f.Excerpt) + essence(f) },
		func(f Finding) string { return f.File + essence(f) },
		essence,
	} {
		unmatched, matched := map[string]int{}, map[string]int{}
		key := func(f Finding) string { return string(f.Severity) + keyOf(f) }
		for _, finding := range old {
			unmatched[key(finding)]++
		}
		findings = slices.DeleteFunc(findings, func(f Finding) bool {
			if unmatched[key(f)] == matched[key(f)] {
				return false
			}
			matched[key(f)]++
			return true
		})
		old = slices.DeleteFunc(old, func(f Finding) bool {
			matched[key(f)]--
			return matched[key(f)] >= 0
		})
	}
	return findings
}
