# METADATA
# title: Argo CD drops helm.values beside valuesObject
# description: |
#   A source with `valuesObject` ignores its `values` string altogether. The two are never merged.
# custom:
#   severity: error
#   fix: >-
#     Keep one of the two fields.
package renderlint.rules.argocd["helm-value-lost"]

import data.renderlint.lib.kube

findings contains finding if {
	some application in kube.objects("argoproj.io", "Application")
	some path in array.concat([["spec", "source", "helm"]], [["spec", "sources", i, "helm"] | application.manifest.spec.sources[i]])
	helm := kube.value(application.id, path)
	is_object(helm.valuesObject)
	not kube.empty(yaml.unmarshal(helm.values))
	trim_space(helm.values) != ""
	finding := {
		"message": "valuesObject is set, so Argo CD drops all of values",
		"help": "move these into valuesObject",
		"at": kube.at(application.id, array.concat(path, ["values"])),
		"related": [{"at": kube.at(application.id, array.concat(path, ["valuesObject"])), "message": "this wins"}],
	}
}
