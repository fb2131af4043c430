package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"renderlint/lint/internal/engine"
	"renderlint/lint/internal/place"
	"renderlint/render/facts"
)

// placed is a finding with what is needed to merge and to narrow it.
type placed struct {
	Finding
	topics []string
	hides  []engine.Hidden
	// exact is set if the place alone tells this mistake from others of the rule.
	exact bool
	// wanted is set if it lies in the result's paths, or was rendered from them.
	wanted bool
}

func (c *check) place(cluster *facts.Cluster, raw engine.Finding) placed {
	rule, _ := c.rule(raw.Rule)
	object := c.result.Object(cmp.Or(raw.Object, raw.At.Object))
	unit := c.result.Unit(raw.Unit)
	if unit == nil && object != nil {
		unit = c.result.Unit(object.Unit)
	}
	at := c.places.Find(raw.At)
	one := placed{hides: raw.Hides, exact: !strings.HasPrefix(raw.Rule, "conftest/") && (at.Quoted || (at.Whole && raw.At.Text == "")), Finding: Finding{
		Rule: raw.Rule, Severity: c.severityOf(rule, Severity(raw.Severity)), Message: raw.Message, Help: cmp.Or(raw.Help, rule.Fix),
		Related: []Related{}, Clusters: []string{}, Stalls: slices.Clip(raw.Stalls),
	}}
	if strings.HasPrefix(raw.Rule, "render/") { // it quotes the errors of libraries
		one.Message = c.result.Scrub(one.Message)
	}
	for _, related := range raw.Related {
		one.relate(c.places.Find(related.At), related.Message)
	}
	if source := c.result.Object(raw.At.Object); source != nil && source.Origin.Release != "" && at.File != source.Origin.Ref.File {
		one.relate(c.places.InTemplate(source, raw.At), "the template prints it here")
	}
	if at.External() {
		at = c.leaveThirdParty(&one, at, c.result.Object(raw.At.Object), unit, raw.Mendable)
	}
	one.File, one.Line, one.Column, one.EndColumn, one.Excerpt = at.File, at.Line, at.Column, at.End, c.places.Excerpt(at)
	one.Related = slices.DeleteFunc(one.Related, func(related Related) bool { return related.File == at.File && related.Line == at.Line })
	if at.Quoted {
		one.Replacements = raw.Replacements
	}
	c.addContext(&one, cluster, object, unit)
	one.topics = append(append(one.topics, raw.Topics...), at.File)
	return one
}

// severityOf lets the configuration change a rule's severity, but not raise its mere notes.
func (c *check) severityOf(rule Rule, given Severity) Severity {
	if !given.Valid() {
		given = rule.Severity
	}
	if configured := Severity(c.config.Rules[rule.ID]); configured.Valid() && (given != Note || rule.Severity == Note) {
		return configured
	}
	return given
}

func (p *placed) relate(at place.Place, message string) {
	p.addRelated(Related{File: at.File, Line: at.Line, Column: at.Column, Message: message, External: at.External()})
}

const maxRelated = 8

func (p *placed) addRelated(related Related) {
	if related.File != "" && len(p.Related) < maxRelated && !slices.ContainsFunc(p.Related, func(other Related) bool {
		return other.File == related.File && other.Line == related.Line
	}) {
		p.Related = append(p.Related, related)
	}
}

// leaveThirdParty moves a finding out of a fetched source, to the line that
// brings that in. If nothing in the repository is involved, it is only a note.
func (c *check) leaveThirdParty(one *placed, at place.Place, object *facts.Object, unit *facts.Unit, mendable bool) place.Place {
	if !mendable && !slices.ContainsFunc(one.Related, func(related Related) bool { return !related.External }) {
		one.Severity = Note
	}
	one.relate(at, "in the third-party source")
	one.exact = false
	return c.entryTo(at, object, unit)
}

// entryTo finds the nearest place in the repository that leads to an external one.
func (c *check) entryTo(at place.Place, object *facts.Object, unit *facts.Unit) place.Place {
	if object != nil {
		if release, found := c.places.Release(object); found {
			at = release
		}
	}
	for ; at.External() && unit != nil; unit = c.result.Unit(unit.Parent) {
		at = c.places.Find(declarationOf(unit))
	}
	at.Quoted = false
	return at
}

func declarationOf(unit *facts.Unit) facts.Ref {
	if unit.Declaration == "" {
		return unit.At
	}
	return unit.At.Field("metadata", "name")
}

func (c *check) addContext(one *placed, cluster *facts.Cluster, object *facts.Object, unit *facts.Unit) {
	one.wanted = c.result.InPaths(one.File) || slices.ContainsFunc(one.Related, func(related Related) bool { return c.result.InPaths(related.File) })
	if cluster.Name != "" {
		one.Clusters = []string{cluster.Name}
	}
	if object != nil {
		one.Object = &Object{object.APIVersion, object.Kind, object.Namespace, object.Name}
		one.topics, one.wanted = append(one.topics, object.ID), one.wanted || c.result.ObjectFromPaths(object)
	}
	if unit == nil {
		return
	}
	one.topics, one.wanted = append(one.topics, unit.ID), one.wanted || (object == nil && c.result.FromPaths(unit))
	if unit.Declaration != "" && (object == nil || unit.Declaration != object.ID) {
		declared, name := c.places.Find(declarationOf(unit)), Object{Kind: unit.Kind, Namespace: unit.Namespace, Name: unit.Name}
		one.Source = fmt.Sprintf("%s (%s:%d)", name, declared.File, declared.Line)
		if declared.File != one.File || declared.Line != one.Line {
			one.relate(declared, renderedBy+name.String())
		}
	}
}

// renderedBy starts the message of the related place that Finding.Source repeats.
const renderedBy = "rendered by "

// IsSource reports whether the place is the one that a finding's Source names.
func (r Related) IsSource() bool { return strings.HasPrefix(r.Message, renderedBy) }
