# Which versions of operators a cluster evidently runs.
package renderlint.lib.operators

import data.renderlint.lib.kube

# The images that match a pattern, whose first group is the version.
images(pattern) := [{"version": match[1], "object": id, "at": kube.at(id, array.concat(pod, ["containers", i, "image"]))} |
	some id in input.kinds.Deployment
	pod := input.objects[id].pod
	some i, container in kube.value(id, pod).containers
	match := regex.find_all_string_submatch_n(pattern, container.image, 1)[0]
]

# The releases of an unavailable chart that pin an exact version and leave its image tag alone.
charts(name) := [{"version": trim_prefix(version, "v"), "object": unit.declaration, "at": release.at} |
	some release in input.releases
	release.chart == ""
	unit := input.units[release.unit]
	version := pinned(unit, name)
	every layer in release.layers {
		not layer.values.image.tag
	}
	semver.is_valid(trim_prefix(version, "v"))
]

pinned(unit, name) := unit.spec.chart.spec.version if unit.spec.chart.spec.chart == name

pinned(unit, name) := unit.spec.source.targetRevision if unit.spec.source.chart == name

pinned(unit, name) := source.manifest.spec.ref.tag if {
	some source in kube.objects("source.toolkit.fluxcd.io", "OCIRepository")
	source.name == unit.spec.chartRef.name
	source.namespace == object.get(unit.spec.chartRef, "namespace", unit.namespace)
	endswith(source.manifest.spec.url, concat("", ["/", name]))
}

# The image tags that the values of an unavailable chart set.
tags(name) := [{"version": trim_prefix(layer.values.image.tag, "v"), "object": unit.declaration, "at": kube.below(layer.at, ["image", "tag"])} |
	some release in input.releases
	release.chart == ""
	unit := input.units[release.unit]
	pinned(unit, name)
	some layer in release.layers
]
