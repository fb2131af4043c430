package world

import (
	"fmt"

	"renderlint/render/facts"
)

// Limits on declarations that each make new ones.
const (
	maxDepth        = 32
	maxDeclarations = 25_000
)

// Admits reports whether a declaration may be followed. The first that may not becomes a failure of its unit.
func (w *World) Admits(declaration *facts.Object) bool {
	owner, depth := w.units[declaration.Unit], 0
	for unit := owner; unit != nil; unit = w.units[unit.Parent] {
		depth++
	}
	var problem string
	switch w.declarations++; {
	case w.declarations > maxDeclarations:
		problem = fmt.Sprintf("one entry point leads to more than %d declarations", maxDeclarations)
	case depth > maxDepth:
		problem = fmt.Sprintf("declarations lead to each other more than %d levels deep", maxDepth)
	default:
		return true
	}
	if !w.refused {
		w.refused = true
		owner.Failures = append(owner.Failures, &facts.Failure{
			ID: owner.ID + "!limit", Unit: owner.ID, Cause: facts.CauseLimit, At: declaration.At("metadata", "name"),
			Message: fmt.Sprintf("%s, so %s %s and those after it are not rendered", problem, declaration.Kind, declaration.Name),
		})
	}
	return false
}
