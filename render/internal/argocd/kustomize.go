package argocd

import (
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"renderlint/internal/data"
	"renderlint/render/internal/kustomize"
)

func (a *application) editsOf(from source) kustomize.Edits {
	options, at := data.MapAt(from.spec, "kustomize"), from.at.Field("kustomize")
	edits := kustomize.Edits{
		Namespace: data.Text(options, "namespace"), NamePrefix: data.Text(options, "namePrefix"), NameSuffix: data.Text(options, "nameSuffix"),
		Patches: kustomize.PatchesOf(options, at), IgnoreMissingComponents: data.Bool(options, "ignoreMissingComponents"),
	}
	for i, path := range data.Strings(options, "components") {
		edits.Components = append(edits.Components, kustomize.Component{Path: path, At: at.Field("components", i)})
	}
	for _, image := range data.Strings(options, "images") {
		edits.Images = append(edits.Images, parseImage(a.expand(from, image)))
	}
	for _, replica := range data.List(options, "replicas") {
		count, _ := strconv.ParseInt(data.Text(replica, "count"), 10, 64)
		edits.Replicas = append(edits.Replicas, types.Replica{Name: data.Text(replica, "name"), Count: count})
	}
	if labels := a.pairs(from, data.MapAt(options, "commonLabels"), true); labels != nil {
		edits.Labels = []types.Label{{
			Pairs: labels, IncludeSelectors: !data.Bool(options, "labelWithoutSelector"), IncludeTemplates: data.Bool(options, "labelIncludeTemplates"),
		}}
	}
	edits.Annotations = a.pairs(from, data.MapAt(options, "commonAnnotations"), data.Bool(options, "commonAnnotationsEnvsubst"))
	return edits
}

func (a *application) pairs(from source, mapping data.Map, expand bool) map[string]string {
	if len(mapping) == 0 {
		return nil
	}
	pairs := map[string]string{}
	for key := range mapping {
		if pairs[key] = data.Text(mapping, key); expand {
			pairs[key] = a.expand(from, pairs[key])
		}
	}
	return pairs
}

// parseImage reads the argument of kustomize edit set image: [old=]name[:tag][@digest].
func parseImage(text string) types.Image {
	old, replacement, renames := strings.Cut(text, "=")
	if !renames {
		replacement = old
	}
	var image types.Image
	replacement, image.Digest, _ = strings.Cut(replacement, "@")
	if colon := strings.LastIndex(replacement, ":"); colon > strings.LastIndex(replacement, "/") {
		replacement, image.NewTag = replacement[:colon], replacement[colon+1:]
	}
	if image.Name = replacement; renames {
		image.Name, image.NewName = old, replacement
	}
	return image
}
