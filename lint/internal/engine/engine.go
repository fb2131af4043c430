package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"

	"renderlint/internal/data"
	"renderlint/internal/parallel"
	"renderlint/internal/recent"
	"renderlint/render/facts"
)

// Finding is what a policy reports. docs/policies.md describes the fields.
type Finding struct {
	Rule     string    `json:"-"`
	Message  string    `json:"message"`
	Help     string    `json:"help"`
	Severity string    `json:"severity"`
	At       facts.Ref `json:"at"`
	Related  []Related `json:"related"`
	Object   string    `json:"object"`
	Unit     string    `json:"unit"`
	// Topics name what else it is about, and Hides the findings that follow from it.
	Topics       []string `json:"topics"`
	Hides        []Hidden `json:"hides"`
	Replacements []string `json:"replacements"`
	// Stalls are the objects or units whose changes it keeps from the cluster.
	Stalls []string `json:"stalls"`
	// Mendable says that values can mend it, though it lies in a third-party chart.
	Mendable bool `json:"mendable"`
}

// Related is another place that a finding involves.
type Related struct {
	At      facts.Ref `json:"at"`
	Message string    `json:"message"`
}

// Hidden matches the findings of a rule, or of all rules with a prefix, that have a topic.
type Hidden struct {
	Rule  string `json:"rule"`
	Topic string `json:"topic"`
}

// Engine evaluates compiled policies. It is safe for concurrent use.
type Engine struct {
	timeLimit time.Duration
	batches   []batch
	conftests []batch
	// evaluations has each cluster's last, by name. An edit leaves most of a cluster as it was, and most clusters whole.
	evaluations recent.Map[string, *atomic.Pointer[evaluation]]
}

type evaluation struct {
	input    *input
	findings []Finding
}

// batch is rules that one query evaluates, and that share the results of helpers.
type batch struct {
	rules []Rule
	query rego.PreparedEvalQuery
}

func (p *Policies) store(settings data.Map) storage.Store {
	root := plain(valueOf(data.With(p.data, settings, "renderlint", "config")).Value).(data.Map)
	return inmem.NewFromObjectWithOpts(root, inmem.OptReturnASTValuesOnRead(true))
}

// needlessStages only reject bad modules, as the tests have them do for the built-in
// ones, or rewrite what those never use: print, with and rego.metadata.
var needlessStages = []ast.StageID{
	ast.StageCheckUnusedImports, ast.StageCheckKeywordOverrides, ast.StageCheckDuplicateImports, ast.StageCheckVoidCalls,
	ast.StageCheckRuleConflicts, ast.StageCheckUndefinedFuncs, ast.StageCheckSafetyRuleHeads, ast.StageSetGraph, ast.StageCheckRecursion,
	ast.StageCheckTypes, ast.StageCheckUnsafeBuiltins, ast.StageCheckDeprecatedBuiltins, ast.StageBuildRequiredCapabilities,
	ast.StageRewritePrintCalls, ast.StageRewriteWithValues, ast.StageRewriteTestRulesForTracing,
	ast.StageParseMetadataBlocks, ast.StageSetAnnotationSet, ast.StageRewriteRegoMetadataCalls,
}

// Compile prepares the rules that enabled accepts. settings become data.renderlint.config.
func (p *Policies) Compile(ctx context.Context, enabled func(Rule) bool, settings data.Map, timeLimit time.Duration) (*Engine, error) {
	compiler := ast.NewCompiler().WithCapabilities(capabilities(false))
	if !p.hasUserModules {
		compiler.WithSkipStages(needlessStages...)
	}
	if compiler.Compile(p.modules); compiler.Failed() {
		return nil, describeErrors(compiler.Errors)
	}
	// The user's rules get a query each, so that a slow one can be named. The
	// built-in ones get two, which share no costly helper and can run side by side.
	groups := map[string][]Rule{}
	for _, rule := range p.Rules {
		name := rule.ID
		if rule.Builtin {
			name = fmt.Sprint(rule.readsTemplates)
		}
		if enabled(rule) {
			groups[name] = append(groups[name], rule)
		}
	}
	e, store := &Engine{timeLimit: timeLimit}, p.store(settings)
	for _, name := range data.Keys(groups) {
		rules := groups[name]
		text, target := findingsQuery(rules), &e.batches
		if rules[0].checks != nil {
			text, target = conftestQuery(rules[0]), &e.conftests
		}
		query, err := rego.New(rego.Compiler(compiler), rego.Store(store), rego.Query(text), rego.GenerateJSON(keepValue)).PrepareForEval(ctx)
		if err != nil {
			return nil, fmt.Errorf("prepare the policy %s: %w", rules[0].ID, err)
		}
		*target = append(*target, batch{rules, query})
	}
	return e, nil
}

func keepValue(term *ast.Term, _ *rego.EvalContext) (any, error) { return plain(term.Value), nil }

func findingsQuery(rules []Rule) string {
	sets := make([]string, len(rules))
	for i, rule := range rules {
		sets[i] = rule.path.String() + ".findings"
	}
	return "[" + strings.Join(sets, ", ") + "]"
}

// run evaluates a batch's query, and returns its value.
func (e *Engine) run(ctx context.Context, b batch, input ast.Value) (any, error) {
	results, err := b.query.Eval(ctx, rego.EvalParsedInput(input))
	name := "the built-in rules"
	if !b.rules[0].Builtin {
		name = "the policy " + b.rules[0].ID
	}
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, fmt.Errorf("%s ran for more than %v and was stopped", name, e.timeLimit)
	case err != nil:
		return nil, fmt.Errorf("evaluate %s: %w", name, err)
	case len(results) == 0:
		return nil, fmt.Errorf("evaluate %s: findings is undefined; write it as a set, with contains", name)
	}
	return results[0].Expressions[0].Value, nil
}

// Age forgets what no evaluation has used since the last call.
func (e *Engine) Age() {
	e.evaluations.Age()
	parsed.Age()
}

// Evaluate returns the findings of all rules for one cluster. The caller must not change them.
func (e *Engine) Evaluate(ctx context.Context, cluster *facts.Cluster) ([]Finding, error) {
	last := e.evaluations.Get(cluster.Name, func() *atomic.Pointer[evaluation] { return new(atomic.Pointer[evaluation]) })
	earlier := cmp.Or(last.Load(), &evaluation{})
	now := &evaluation{input: newInput(cluster, earlier.input), findings: earlier.findings}
	var err error
	if now.input.changed {
		now.findings, err = e.evaluate(ctx, cluster, now.input)
	}
	if err == nil {
		last.Store(now)
	}
	return now.findings, err
}

func (e *Engine) evaluate(ctx context.Context, cluster *facts.Cluster, given *input) ([]Finding, error) {
	type outcome struct {
		findings []Finding
		err      error
	}
	var findings []Finding
	for _, result := range parallel.Map(slices.Concat(e.batches, e.conftests), func(b batch) (result outcome) {
		ctx := ctx
		if !b.rules[0].Builtin {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, e.timeLimit)
			defer cancel()
		}
		if b.rules[0].checks != nil {
			result.findings, result.err = e.evaluateConftest(ctx, b, cluster)
		} else {
			result.findings, result.err = e.evaluateBatch(ctx, b, given.value)
		}
		return result
	}) {
		if result.err != nil {
			return nil, result.err
		}
		findings = append(findings, result.findings...)
	}
	return findings, nil
}

func (e *Engine) evaluateBatch(ctx context.Context, b batch, input ast.Value) (findings []Finding, err error) {
	sets, err := e.run(ctx, b, input)
	for i, set := range data.List(sets) {
		for _, value := range data.List(set) {
			finding := Finding{Rule: b.rules[i].ID}
			if err := data.Convert(value, &finding); err != nil || finding.Message == "" || finding.At.File+finding.At.Object == "" {
				return nil, fmt.Errorf("the policy %s gave a finding that is not an object with a message and an at", finding.Rule)
			}
			findings = append(findings, finding)
		}
	}
	return findings, err
}
