package render_test

import (
	"slices"
	"testing"
)

const setHeader = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: shops, namespace: argocd}
spec:
  goTemplate: true
  template:
    metadata:
      name: '{{ .app }}-{{ .region }}'
    spec:
      project: default
      source: {repoURL: 'https://git.example.com/acme/gitops.git', path: 'apps/{{ .app }}'}
      destination: {server: 'https://kubernetes.default.svc', namespace: '{{ .region }}'}
`

// deployedConfigMaps renders an ApplicationSet over two applications, and lists NAMESPACE/NAME.
func deployedConfigMaps(t *testing.T, spec string) (names []string) {
	t.Helper()
	result := renderFiles(t, map[string]string{
		"argocd/set.yaml":         setHeader + spec,
		"apps/cart/settings.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: cart}\n",
		"apps/till/settings.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: till}\n",
		"regions/north.json":      `{"region": "north", "app": "till"}`,
	})
	for _, cluster := range result.Clusters {
		for _, object := range result.Objects(cluster) {
			if object.Kind == "ConfigMap" && result.Unit(object.Unit).Kind == "Application" {
				names = append(names, object.Namespace+"/"+object.Name)
			}
		}
	}
	slices.Sort(names)
	return names
}

func TestApplicationSetGenerators(t *testing.T) {
	for name, c := range map[string]struct {
		spec string
		want []string
	}{
		"matrix": {`  generators:
    - matrix:
        generators:
          - list: {elements: [{app: cart}, {app: till}]}
          - list: {elements: [{region: north}, {region: south}]}
`, []string{"north/cart", "north/till", "south/cart", "south/till"}},
		"merge": {`  generators:
    - merge:
        mergeKeys: [app]
        generators:
          - list: {elements: [{app: cart, region: north}, {app: till, region: north}]}
          - list: {elements: [{app: till, region: south}, {app: absent, region: east}]}
`, []string{"north/cart", "south/till"}},
		"selector": {`  generators:
    - list: {elements: [{app: cart, region: north}, {app: till, region: south}]}
      selector: {matchLabels: {region: south}}
`, []string{"south/till"}},
		"git files": {`  generators:
    - git: {repoURL: 'https://git.example.com/acme/gitops.git', revision: HEAD, files: [{path: 'regions/*.json'}]}
`, []string{"north/till"}},
		"templatePatch": {`  generators:
    - list: {elements: [{app: cart, region: north}]}
  templatePatch: |
    spec:
      destination:
        namespace: far-{{ .region }}
`, []string{"far-north/cart"}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := deployedConfigMaps(t, c.spec); !slices.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}
