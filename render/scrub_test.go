package render_test

import "testing"

func TestScrubStarsSecretsAndLeavesWhatIsPublic(t *testing.T) {
	result := renderFiles(t, map[string]string{"log-archive/secrets.yaml": `apiVersion: v1
kind: Secret
metadata:
  name: repository
  labels: {argocd.argoproj.io/secret-type: repository}
stringData: {url: "https://git.example.com/acme/fleet", password: s3cret-value, name: log-archive}
---
apiVersion: v1
kind: Secret
metadata:
  name: mirror
  labels: {argocd.argoproj.io/secret-type: repository}
stringData: {url: "https://bot:pw@x.test"}
---
apiVersion: v1
kind: Secret
metadata: {name: webhook}
stringData: {url: "https://x.test/T0", config: "scheduling:\n  zone: a"}
`})
	for text, want := range map[string]string{
		"it is s3cret-value":                 "it is ************",
		"https://bot:pw@x.test":              "*********************",
		"https://x.test/T0":                  "*****************",
		"https://git.example.com/acme/fleet": "https://git.example.com/acme/fleet",
		".Values.scheduling: nil pointer":    ".Values.scheduling: nil pointer",
		"log-archive/base is missing":        "log-archive/base is missing",
	} {
		if got := result.Scrub(text); got != want {
			t.Errorf("Scrub(%q) = %q, want %q", text, got, want)
		}
	}
}
