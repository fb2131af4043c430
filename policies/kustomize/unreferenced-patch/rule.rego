# METADATA
# title: A patch file is listed nowhere
# description: |
#   A HelmRelease fragment or a JSON patch lies beside a kustomization that is built, or beside a file that one lists, and
#   no kustomization reads it. The build succeeds without it.
#
#   A file whose entry is commented out was switched off on purpose, and is fine.
# custom:
#   severity: warning
#   fix: >-
#     List it under patches, or delete it.
package renderlint.rules.kustomize["unreferenced-patch"]

findings contains finding if {
	some file in input.files
	not file.unlisted.commented
	is_patch(file.unlisted)
	finding := {
		"message": "no kustomization lists this patch, so it is never applied",
		"help": "list it under patches, or delete it",
		"at": {"file": file.path},
		"related": [{"at": {"file": file.unlisted.kustomization}, "message": "the nearest kustomization"}],
	}
}

is_patch(file) if file.operations

is_patch(file) if {
	some document in file.documents
	document.kind == "HelmRelease"
	regex.match(`^helm\.(toolkit\.)?fluxcd\.io/`, document.apiVersion)
	count({"chartRef", "chart.spec.sourceRef", "chart.git", "chart.repository"} & {field | some field in document.fields}) == 0
}
