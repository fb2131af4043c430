package engine

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/types"
)

// renderlint.undeclared(value, shape) lists the highest paths of value whose
// key the shape lacks. A shape is a map of shapes, or true for anything; the
// items of a list all have the list's shape. Rego has no recursion to do this with.
func init() {
	registerTerms("renderlint.undeclared", 2, types.NewArray(nil, types.A), func(terms []*ast.Term) *ast.Term {
		return ast.ArrayTerm(undeclared(terms[0], terms[1], make([]*ast.Term, 0, 8), nil)...)
	})
}

func undeclared(value, shape *ast.Term, path, found []*ast.Term) []*ast.Term {
	keys, isClosed := shape.Value.(ast.Object)
	if !isClosed {
		return found
	}
	switch value := value.Value.(type) {
	case ast.Object:
		value.Foreach(func(key, child *ast.Term) {
			if below := keys.Get(key); below != nil {
				found = undeclared(child, below, append(path, key), found)
			} else {
				found = append(found, ast.ArrayTerm(append(slices.Clone(path), key)...))
			}
		})
	case *ast.Array:
		for i := range value.Len() {
			found = undeclared(value.Elem(i), shape, append(path, ast.InternedTerm(i)), found)
		}
	}
	return found
}
