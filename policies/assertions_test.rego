# What the rules' tests assert.
#
# A rule is {"id": ..., "severity": its usual one}. A repository is a map of
# files, each a text or a list of documents; or a list of ready-made inputs.
package renderlint.testing

# The rule gives exactly one finding, of that severity and with that text in its message.
reports(rule, repository, severity, text) if {
	found := findings(rule, inputs(repository))
	print("findings:", {[object.get(one, "severity", rule.severity), one.message] | some one in found})
	count(found) == 1
	some finding in found
	object.get(finding, "severity", rule.severity) == severity
	contains(finding.message, text)
}

# The rule gives nothing, and not just because the repository fails to render.
silent(rule, repository) if {
	rendered := inputs(repository)
	found := findings(rule, rendered)
	print("findings:", {one.message | some one in found})
	count(found) == 0
	(count([1 | rendered[_].objects[_]]) + count([1 | rendered[_].files[_]])) + count([1 | rendered[_].suppressions[_]]) > 0
	count([1 | rendered[_].failures[_]]) == 0
}

findings(rule, rendered) := found if {
	[category, name] := split(rule.id, "/")
	print("failures:", {failure.message | some failure in rendered[_].failures})
	sets := [one | some cluster in rendered; one := data.renderlint.rules[category][name].findings with input as cluster]
	count(sets) == count(rendered)
	found := {finding | some one in sets; some finding in one}
}

inputs(repository) := repository if is_array(repository)

inputs(repository) := renderlint.render({name: text_of(content) | some name, content in repository}) if is_object(repository)

text_of(content) := content if is_string(content)

text_of(content) := concat("---\n", [yaml.marshal(document) | some document in content]) if is_array(content)

# The inputs for a commit and the one before it. A Secret's values are masked, so the test names the keys that changed.
commits(before, now, changed_keys) := [object.union(cluster, {"revisions": revisions}) |
	earlier := inputs(before)
	some cluster in inputs(now)
	revisions := [{"object": current.id, "before": old, "changed_keys": changed_keys} |
		some current in cluster.objects
		some old in earlier[_].objects
		[old.apiVersion, old.kind, old.name] == [current.apiVersion, current.kind, current.name]
	]
]
