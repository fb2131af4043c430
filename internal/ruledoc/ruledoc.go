// Package ruledoc writes a rule's page, for explain and for docs/rules.
package ruledoc

import (
	"fmt"

	"renderlint/lint"
)

// Page returns a rule's page in Markdown.
func Page(rule lint.Rule) string {
	return fmt.Sprintf("# %s\n\n%s (%s)\n\n%s\n\n## Fix\n\n%s\n", rule.ID, rule.Title, rule.Severity, rule.Why, rule.Fix)
}
