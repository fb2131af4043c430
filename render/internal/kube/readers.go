package kube

import (
	"strings"

	"renderlint/internal/data"
	"renderlint/render/facts"
)

// PodSpecPath returns the field of an object that holds a pod spec, or nil.
func PodSpecPath(object *facts.Object) data.Path {
	for _, path := range []data.Path{
		{"spec", "template", "spec"}, {"spec", "jobTemplate", "spec", "template", "spec"}, {"spec"},
	} {
		if len(data.List(data.Get(object.Manifest, path...), "containers")) > 0 && (len(path) > 1 || object.Kind == "Pod") {
			return path
		}
	}
	return nil
}

// readerList collects the references below one place.
type readerList struct {
	base  facts.Reader
	root  facts.Ref
	value any
	found []facts.Reader
}

// add notes the reference in the map at path. keyPath may be nil.
func (l *readerList) add(via string, path data.Path, nameField string, keyPath data.Path) {
	reference := data.MapAt(l.value, path...)
	if reference == nil {
		return
	}
	reader := l.base
	reader.Via, reader.Name = via, data.Text(reference, nameField)
	reader.Optional = data.Text(reference, "optional") == "true"
	reader.NameAt = l.root.Field(path...).Field(nameField)
	reader.NameAt.Text = reader.Name
	if keyPath != nil {
		reader.Key, reader.KeyAt = data.Text(reference, keyPath...), l.root.Field(path...).Field(keyPath...)
		reader.KeyAt.Text = reader.Key
	}
	l.found = append(l.found, reader)
}

func (l *readerList) each(path data.Path, visit func(item data.Path)) {
	for i := range data.List(l.value, path...) {
		visit(data.Extend(path, i))
	}
}

func (l *readerList) addVolume(path data.Path, nameField string) {
	items := data.List(l.value, data.Extend(path, "items")...)
	if len(items) == 0 {
		l.add("volume", path, nameField, nil)
	}
	for i := range items {
		l.add("volume", path, nameField, data.Path{"items", i, "key"})
	}
}

func (l *readerList) addPod(pod data.Path) {
	for _, field := range []string{"initContainers", "containers"} {
		l.each(data.Extend(pod, field), func(container data.Path) {
			l.each(data.Extend(container, "env"), func(entry data.Path) {
				l.add("env", data.Extend(entry, "valueFrom", "secretKeyRef"), "name", data.Path{"key"})
			})
			l.each(data.Extend(container, "envFrom"), func(entry data.Path) {
				l.add("envFrom", data.Extend(entry, "secretRef"), "name", nil)
			})
		})
	}
	l.each(data.Extend(pod, "volumes"), func(volume data.Path) {
		l.addVolume(data.Extend(volume, "secret"), "secretName")
		l.each(data.Extend(volume, "projected", "sources"), func(source data.Path) {
			l.addVolume(data.Extend(source, "secret"), "name")
		})
	})
	l.each(data.Extend(pod, "imagePullSecrets"), func(entry data.Path) { l.add("imagePullSecret", entry, "name", nil) })
}

// Readers lists an object's references to Secrets.
func Readers(object *facts.Object) []facts.Reader {
	list := readerList{base: facts.Reader{Object: object.ID, Namespace: object.Namespace}, root: object.At(), value: object.Manifest}
	if pod := PodSpecPath(object); pod != nil {
		list.addPod(pod)
	}
	switch object.Group + "/" + object.Kind {
	case "networking.k8s.io/Ingress", "extensions/Ingress":
		list.each(data.Path{"spec", "tls"}, func(entry data.Path) { list.add("tls", entry, "secretName", nil) })
	case "secretsmanager.services.k8s.aws/Secret":
		if namespace := data.String(object.Manifest, "spec", "secretString", "namespace"); namespace != "" {
			list.base.Namespace = namespace
		}
		list.add("secretString", data.Path{"spec", "secretString"}, "name", data.Path{"key"})
	case GroupFluxHelm + "/HelmRelease":
		list.each(data.Path{"spec", "valuesFrom"}, func(entry data.Path) {
			if data.String(object.Manifest, data.Extend(entry, "kind")...) == "Secret" {
				list.add("valuesFrom", entry, "name", nil)
			}
		})
	}
	return list.found
}

// ReadersInValues lists the references in the values of a release whose chart
// is unavailable, as far as they have the shapes of a pod spec.
func ReadersInValues(release *facts.Release, declaration string) []facts.Reader {
	var merged data.Map
	for _, layer := range release.Layers {
		merged = data.Merge(merged, layer.Values)
	}
	var found []facts.Reader
	for _, layer := range release.Layers {
		list := readerList{base: facts.Reader{Object: declaration, Namespace: release.Namespace, InValues: true}, root: layer.At, value: layer.Values}
		data.Walk(layer.Values, func(path data.Path, value any) bool {
			reference, isMap := value.(data.Map)
			switch {
			case !isMap || len(path) == 0:
			case data.Get(merged, data.Extend(path, "enabled")...) == false:
				return false
			case reference["namespace"] != nil || data.Text(merged, data.Extend(path, "name")...) != data.Text(reference, "name"):
				// Not a pod's reference, or a higher layer replaces it.
			case path[len(path)-1] == "secretKeyRef" && data.Text(merged, data.Extend(path, "key")...) == data.Text(reference, "key"):
				list.add("env", path, "name", data.Path{"key"})
			case path[len(path)-1] == "secretRef":
				list.add("envFrom", path, "name", nil)
			}
			return true
		})
		found = append(found, list.found...)
	}
	for i, reader := range found {
		for _, spelling := range []string{"{{ .Release.Name }}", "{{.Release.Name}}", "{{ $.Release.Name }}"} {
			reader.Name = strings.ReplaceAll(reader.Name, spelling, release.Name)
		}
		found[i] = reader
	}
	return found
}
