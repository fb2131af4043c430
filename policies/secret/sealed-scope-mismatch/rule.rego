# METADATA
# title: A SealedSecret is applied under another name than it was sealed for
# description: |
#   The ciphertext is bound to the name and namespace, unless the object's own annotations widen the scope. A prefix or a
#   namespace from the build, or a scope annotation that is only on the template, means that it cannot be unsealed. If the
#   file itself disagrees with its template, it is a warning.
# custom:
#   severity: error
#   fix: >-
#     Seal it again for the final name, or with a wider scope. Adding the annotation alone does not work.
package renderlint.rules.secret["sealed-scope-mismatch"]

import data.renderlint.lib.kube

findings contains fault(sealed) if some sealed in kube.objects("bitnami.com", "SealedSecret")

fault(sealed) := {
	"message": sprintf("only the template is annotated %s, and the scope is read from the object, so it cannot be unsealed", [wider]),
	"help": "put the same annotation under metadata.annotations",
	"at": kube.at(sealed.id, ["spec", "template", "metadata", "annotations", concat("", [prefix, wider])]),
} if {
	wider := scope(sealed.manifest.spec.template.metadata)
	width[wider] > width[scope(sealed.manifest.metadata)]
} else := {
	"message": sprintf("it was sealed for the %s %s and is applied with %s, so it cannot be unsealed", [field, written.template[field], sealed[field]]),
	"at": kube.at(sealed.id, ["metadata", field]),
} if {
	field := moved(sealed)[0]
	written := sealed.origin.written
	written.metadata[field] == written.template[field]
} else := {
	"message": sprintf("the template's %s is %s and the object's is %s; if it was sealed for the first, it cannot be unsealed", [field, sealed.origin.written.template[field], sealed[field]]),
	"help": "seal it again, or make the two agree",
	"severity": "warning",
	"at": kube.at(sealed.id, ["metadata", field]),
} if {
	field := moved(sealed)[0]
}

prefix := "sealedsecrets.bitnami.com/"

width := {"strict": 0, "namespace-wide": 1, "cluster-wide": 2}

scope(metadata) := found if {
	found := [name | some name in ["cluster-wide", "namespace-wide"]; metadata.annotations[concat("", [prefix, name])] == "true"][0]
} else := "strict"

# The fields that bind the ciphertext and differ from those in the file's template.
moved(sealed) := [field |
	not sealed.origin.written.resealed
	some field in {"strict": ["name", "namespace"], "namespace-wide": ["namespace"]}[scope(sealed.manifest.metadata)]
	stated := sealed.origin.written.template[field]
	not "" in {stated, sealed[field]}
	stated != sealed[field]
	not kube.unresolved(concat(" ", [stated, sealed[field]]))
]
