package argocd

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"renderlint/internal/data"
	"renderlint/internal/yamlnode"
	"renderlint/render/facts"
	"renderlint/render/internal/helmworker"
	"renderlint/render/internal/output"
	"renderlint/render/internal/tree"
)

// fixedFolder returns the part of a pattern before its first wildcard.
func fixedFolder(pattern string) string {
	if cut := strings.IndexAny(pattern, "*?["); cut >= 0 {
		pattern = pattern[:cut] + "x"
	}
	return tree.Rooted(path.Dir(pattern))
}

func (s *applicationSet) gitSets(settings data.Map, at facts.Ref) (sets []parameters) {
	entries, kind := data.List(settings, "directories"), tree.Dir
	if len(entries) == 0 {
		entries, kind = data.List(settings, "files"), tree.File
	}
	if len(entries) == 0 {
		return nil
	}
	if slices.ContainsFunc(entries, func(entry any) bool { return isUnknown(data.Text(entry, "path")) }) {
		s.out.Skip(facts.SkipUnknown, at, "the git generator's path depends on a value that is not in Git")
		s.out.Lack(facts.GapObjects)
		return nil
	}
	repo := checkOut(s.env, data.Text(settings, "repoURL"), data.Text(settings, "revision"), fixedFolder(data.Text(entries[0], "path")), at, &s.out)
	if repo.files == nil {
		s.out.Lack(facts.GapObjects)
		return nil
	}
	for _, name := range matchingNames(repo.files, entries, kind) {
		if kind == tree.Dir {
			sets = append(sets, s.withPath(data.Map{}, name, "", settings))
			continue
		}
		for _, content := range s.readParameterFile(repo.files, name) {
			sets = append(sets, s.withPath(content, path.Dir(name), path.Base(name), settings))
		}
	}
	return sets
}

func matchingNames(files tree.FS, entries []any, kind tree.Kind) []string {
	matches := func(entry any, name string) bool {
		pattern := strings.TrimPrefix(data.Text(entry, "path"), "./")
		if kind == tree.File {
			return matchesAcrossFolders(pattern, name) || doublestar.MatchUnvalidated(pattern, name)
		}
		matched, _ := path.Match(pattern, name)
		return matched
	}
	found := map[string]bool{}
	for _, included := range entries {
		tree.Walk(files, fixedFolder(data.Text(included, "path")), func(name string, entry tree.Entry) bool {
			if kind == tree.Dir && strings.HasPrefix(entry.Name, ".") {
				return false
			}
			if entry.Kind == kind && matches(included, name) && !slices.ContainsFunc(entries, func(other any) bool {
				return data.Bool(other, "exclude") && matches(other, name)
			}) {
				found[name] = true
			}
			return true
		})
	}
	return data.Keys(found)
}

func (s *applicationSet) readParameterFile(files tree.FS, name string) (contents []data.Map) {
	origin := files.Origin(name)
	s.out.NoteRead(origin)
	text, _ := files.Read(name)
	if failure := output.Unparsable(origin, text); failure != nil {
		s.out.Failures = append(s.out.Failures, *failure)
		return nil
	}
	documents, _ := yamlnode.Documents(text)
	if len(documents) == 0 {
		return []data.Map{{}}
	}
	content := yamlnode.Decode(documents[0])
	if single, isMap := content.(data.Map); isMap {
		return []data.Map{single}
	}
	for _, item := range data.List(content) {
		contents = append(contents, data.MapAt(item))
	}
	return contents
}

// withPath adds the path parameters, which each dialect spells in its own way.
func (s *applicationSet) withPath(content data.Map, dir, file string, settings data.Map) parameters {
	fields := data.Map{"basename": path.Base(dir), "basenameNormalized": helmworker.NormalizeName(path.Base(dir))}
	if file != "" {
		fields["filename"], fields["filenameNormalized"] = file, helmworker.NormalizeName(file)
	}
	keys := []string{"path"}
	if prefix := data.Text(settings, "pathParamPrefix"); prefix != "" {
		keys = []string{prefix, "path"}
	}
	segments := strings.Split(dir, "/")
	if s.dialect.goTemplate {
		fields["path"], fields["segments"] = dir, segments
		return parameters{values: data.With(content, fields, keys...)}
	}
	set, name := s.newSet(data.Merge(content, data.With(nil, fields, keys...))), strings.Join(keys, ".")
	set.values[name] = dir
	for i, segment := range segments {
		set.values[fmt.Sprintf("%s[%d]", name, i)] = segment
	}
	return set
}
