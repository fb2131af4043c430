// Package policies holds the built-in rules.
//
// A rule is the folder CATEGORY/NAME, with rule.rego, its test and an example.
// lib has the helpers that rules share, and tables the facts about other software.
package policies

import "embed"

// Files holds the rules, their examples, the helpers and the tables.
//
//go:embed */*/rule.rego */*/example.txtar lib/*.rego tables/*.yaml
var Files embed.FS
