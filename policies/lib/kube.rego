# Objects, units and places.
package renderlint.lib.kube

# The objects of one group and kind.
objects(group, kind) := [found |
	some id in input.kinds[kind]
	found := input.objects[id]
	found.group == group
]

is(id, group, kind) if {
	input.objects[id].kind == kind
	input.objects[id].group == group
}

unit_of(id) := input.units[input.objects[id].unit]

# The value at a path of an object, or null.
value(id, path) := object.get(input.objects[id].manifest, path, null)

annotation(id, key) := input.objects[id].manifest.metadata.annotations[key]

# Whether a label or an annotation has a value, in any case.
marked(id, key, wanted) if {
	some field in ["labels", "annotations"]
	lower(input.objects[id].manifest.metadata[field][key]) == wanted
}

label(id) := sprintf("%s %s", [input.objects[id].kind, input.objects[id].name])

# Whether an unknown patch, plugin or value may make the real object differ.
uncertain(id) if unit_of(id).gaps[_] in {"changes", "values"}

# Whether a unit is plain files that nothing is known to apply.
loose(unit) if {
	unit.kind == "manifests"
	not unit.assumed
}

# Whether a text still has a placeholder, a variable or an action in it.
unresolved(text) if renderlint.unknown(text)

unresolved(text) if regex.match(`\$\{|\{\{`, text)

at(id, path) := {"object": id, "path": path}

name_at(id) := at(id, ["metadata", "name"])

# The place of a field below another place.
below(place, steps) := object.union(place, {"path": array.concat(object.get(place, "path", []), steps)})

# A place narrowed to where a text stands.
quoting(place, text) := object.union(place, {"text": text})

# Where a unit is declared.
unit_at(unit) := name_at(unit.declaration) if unit.declaration != ""

unit_at(unit) := unit.at if unit.declaration == ""

starts_with(path, prefix) if array.slice(path, 0, count(prefix)) == prefix

empty(content) if content in {null, "", [], {}}

# The nearest of some names, if it is close enough to be a slip.
slip(name, names) := near.name if {
	near := renderlint.nearest(name, names)
	near.distance <= 2
	near.distance * 3 <= count(name)
}

# A short list for a message.
listed(names) := concat(", ", sort(names)) if count(names) <= 5

listed(names) := sprintf("%s and %d more", [concat(", ", array.slice(sort(names), 0, 4)), count(names) - 4]) if count(names) > 5
