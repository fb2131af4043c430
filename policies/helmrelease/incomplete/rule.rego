# METADATA
# title: A HelmRelease patch is applied as if it were a whole release
# description: |
#   An applied HelmRelease lacks its chart or its interval, so the API server rejects it. It is usually a patch that got
#   there by itself: listed under `resources`, swept into the kustomization that Flux generates for a folder without one,
#   read by Flux v1's plain scan, or printed by a Flux v1 generator. It needs no SOPS key.
#
#   Files that are used only as patches, and bases that every overlay completes, are fine.
# custom:
#   severity: error
#   fix: >-
#     List the file under patches in a kustomization.yaml. Under Flux v1, put .flux.yaml at or above the git-path.
package renderlint.rules.helmrelease.incomplete

import data.renderlint.lib.kube

findings contains finding if {
	some id in input.kinds.HelmRelease
	not whole(input.objects[id].manifest)
	lacking := missing(input.objects[id].group, object.get(input.objects[id].manifest, "spec", {}))
	lacking != []
	applied(id)
	route := route_of(input.objects[id].origin, kube.unit_of(id), lacking)
	finding := {
		"message": sprintf("%s has no %s, so the API server rejects it%s", [kube.label(id), concat(" and no ", lacking), route.how]),
		"help": route.help,
		"at": kube.name_at(id),
		"related": route.related,
		"hides": [{"rule": "kustomize/unreferenced-patch", "topic": input.objects[id].origin.at.file}],
	}
}

findings contains finding if {
	some failure in input.failures
	failure.fragment
	finding := {
		"message": sprintf("this patch is read as a resource, so the build fails: %s", [failure.message]),
		"help": "list it under patches in a kustomization.yaml",
		"at": failure.at,
		"unit": failure.unit,
		"related": [{"at": at, "message": "involved in the failure"} | some at in failure.related],
		"topics": [failure.id],
		"hides": [{"rule": "render/failed", "topic": failure.id}],
	}
}

# The usual case, which spares working out what is missing.
whole(manifest) if {
	count(manifest.spec.interval) > 0
	count(manifest.spec.chart.spec.chart) > 0
	count(manifest.spec.chart.spec.sourceRef) > 0
}

missing("helm.toolkit.fluxcd.io", spec) := [name |
	some name, path in required(spec)
	kube.empty(object.get({"spec": spec}, array.concat(["spec"], path), null))
]

missing("helm.fluxcd.io", spec) := ["chart" | not spec.chart]

required(spec) := {"interval": ["interval"]} if {
	not kube.empty(spec.chartRef)
	spec.chartRef
} else := {"chart.spec.chart": ["chart", "spec", "chart"], "chart.spec.sourceRef": ["chart", "spec", "sourceRef"], "interval": ["interval"]} if {
	not kube.empty(spec.chart)
	spec.chart
} else := {"chart or chartRef": ["chart"], "interval": ["interval"]}

applied(id) if {
	not kube.loose(kube.unit_of(id))
	not kube.uncertain(id)
	not kube.marked(id, "kustomize.toolkit.fluxcd.io/ssa", "ignore")
	not kube.marked(id, "kustomize.toolkit.fluxcd.io/reconcile", "disabled")
	not kube.marked(id, "config.kubernetes.io/local-config", "true")
	not duplicated(id)
}

# Flux v1 keeps both of two objects with one id, and the failure is then the finding.
duplicated(id) if {
	some failure in input.failures
	failure.fragment
	failure.at.file == input.objects[id].origin.at.file
}

route_of(_, _, ["interval"]) := {"how": "", "help": "add spec.interval", "related": []}

route_of(origin, unit, lacking) := fragment_route(origin, unit) if lacking != ["interval"]

fragment_route(origin, _) := {
	"how": "; a generator prints it beside the build",
	"help": "write the decrypted file with sops --output or >, so that it is not printed",
	"related": [{"at": origin.printed_by, "message": "this prints it"}],
} if {
	origin.printed_by
}

fragment_route(origin, unit) := {
	"how": "; Flux v1 finds no .flux.yaml and applies each file by itself",
	"help": "put a file named exactly .flux.yaml at or above the git-path",
	"related": array.concat(
		[{"at": {"file": file, "line": 1}, "message": "Flux does not find this"} | some file in unit.ignored],
		[{"at": unit.at, "message": "the git-path"}],
	),
} if {
	not origin.printed_by
	unit.applier == "flux-v1"
}

fragment_route(origin, unit) := {
	"how": "; the folder has no kustomization.yaml, so Flux applies each file by itself",
	"help": "add a kustomization.yaml that lists the base under resources and this file under patches",
	"related": [{"at": kube.below(unit.at, ["spec", "path"]), "message": "the folder that Flux scans"}],
} if {
	origin.swept
	unit.applier != "flux-v1"
}

fragment_route(origin, unit) := {
	"how": "; it is applied as a resource, not as a patch",
	"help": "complete it, or list it under patches beside its base",
	"related": [],
} if {
	not origin.swept
	unit.applier != "flux-v1"
}
