package helm

import (
	"encoding/json"
	"strings"

	"renderlint/internal/data"
	"renderlint/internal/gotemplate"
	"renderlint/render/facts"
)

// know records a value path and its ancestors.
func (d *description) know(path []string, use facts.ValueUse) {
	for length := range len(path) + 1 {
		key := strings.Join(path[:length], "/")
		known := d.Chart.Values[key]
		if length == len(path) {
			known.Open, known.Default = known.Open || use.Open, known.Default || use.Default
		}
		d.Chart.Values[key] = known
	}
}

func (d *description) readDefaults(c *Chart) {
	at := facts.Ref{File: c.origins["values.yaml"]}
	defaults, failure := ReadValues(at.File, c.text("values.yaml"))
	if failure != nil {
		d.Failures = append(d.Failures, *failure)
	}
	data.Walk(defaults, func(path data.Path, value any) bool {
		keys := make([]string, len(path))
		for i, step := range path {
			keys[i] = step.(string)
		}
		children, isMap := value.(data.Map)
		d.know(keys, facts.ValueUse{Default: value != nil, Open: len(path) > 0 && len(children) == 0})
		return isMap
	})
	for _, template := range templatesIn(facts.Layer{At: at, Values: defaults}) {
		if parsed, fault := gotemplate.Parse(template.Text, gotemplate.Options{}); fault == nil {
			d.readTemplate(parsed, false)
		}
		if !c.Fetched() {
			d.Templates = append(d.Templates, template)
		}
	}
}

// readDeclarations adds the paths that Chart.yaml and the schema give a meaning.
func (d *description) readDeclarations(c *Chart) {
	open := facts.ValueUse{Open: true}
	d.know([]string{"global"}, open)
	d.know([]string{"tags"}, open)
	d.know([]string{"exports"}, open)
	for _, declared := range c.Metadata.Dependencies {
		for condition := range strings.SplitSeq(declared.Condition, ",") {
			if condition = strings.TrimSpace(condition); condition != "" {
				d.know(strings.Split(condition, "."), open)
			}
		}
		for _, imported := range declared.ImportValues {
			// The short form imports keys that only the dependency's values name.
			parent := strings.FieldsFunc(data.String(imported, "parent"), func(r rune) bool { return r == '.' })
			d.know(parent, open)
		}
	}
	var schema any
	if json.Unmarshal(c.text("values.schema.json"), &schema) == nil {
		d.readSchema(nil, schema)
	}
}

func (d *description) readSchema(path []string, schema any) {
	properties := data.MapAt(schema, "properties")
	isOpen := len(path) > 0 && len(properties) == 0
	for _, key := range []string{"$ref", "allOf", "anyOf", "oneOf", "patternProperties"} {
		isOpen = isOpen || data.Get(schema, key) != nil
	}
	d.know(path, facts.ValueUse{Open: isOpen})
	for key, property := range properties {
		d.readSchema(append(path[:len(path):len(path)], key), property)
	}
}
