package instrument

import (
	"bytes"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/loopopt/loopopt/passmgr"
)

// RemarkFilter holds the patterns of -pass-remarks and its kin. A nil pattern matches no pass.
type RemarkFilter struct{ Passed, Missed, Analysis *regexp.Regexp }

// Shows reports whether a remark goes to standard error.
func (f RemarkFilter) Shows(kind passmgr.RemarkKind, pass string) bool {
	var pattern *regexp.Regexp
	switch kind {
	case passmgr.RemarkPassed:
		pattern = f.Passed
	case passmgr.RemarkMissed:
		pattern = f.Missed
	case passmgr.RemarkAnalysis:
		pattern = f.Analysis
	case passmgr.RemarkWarning:
		return true
	}
	return pattern != nil && pattern.MatchString(pass)
}

// ShowRemark writes a remark as one line for standard error.
func ShowRemark(w io.Writer, r passmgr.Remark) {
	severity := "remark"
	if r.Kind == passmgr.RemarkWarning {
		severity = "warning"
	}
	logf(w, "%s: %s: %s\n", severity, r.Position, r.Message())
}

// AppendYAML adds a remark to b as one document of LLVM's remark format.
func AppendYAML(b *bytes.Buffer, r passmgr.Remark) error {
	fields := []*yaml.Node{scalar("Pass"), scalar(r.Pass), scalar("Name"), scalar(r.Name)}
	if at := r.Position; at.File != "" {
		number := func(n int) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.Itoa(n)} }
		loc := mapping(scalar("File"), scalar(at.File), scalar("Line"), number(at.Line), scalar("Column"), number(at.Column))
		loc.Style = yaml.FlowStyle
		fields = append(fields, scalar("DebugLoc"), loc)
	}
	fields = append(fields, scalar("Function"), scalar(functionName(r.Function)))
	args := &yaml.Node{Kind: yaml.SequenceNode}
	for _, arg := range r.Args {
		args.Content = append(args.Content, mapping(scalar(arg.Key), scalar(arg.Value)))
	}
	if len(args.Content) > 0 {
		fields = append(fields, scalar("Args"), args)
	}
	b.WriteString("--- !" + r.Kind.String() + "\n")
	encoder := yaml.NewEncoder(b)
	encoder.SetIndent(2)
	if err := encoder.Encode(mapping(fields...)); err != nil {
		return err
	}
	err := encoder.Close()
	b.WriteString("...\n")
	return err
}

// functionName stands in for a missing name, which LLVM's reader refuses.
func functionName(name string) string {
	if name == "" {
		return "<unnamed>"
	}
	return name
}

func mapping(content ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: content}
}

// scalar is a string on one line. LLVM's reader knows single quotes best.
func scalar(s string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(s, "\uFFFD")}
	if _, err := strconv.ParseFloat(s, 64); strings.Contains(s, "\n") {
		n.Style = yaml.DoubleQuotedStyle
	} else if err == nil || s == "" || s == "true" || s == "false" || s == "null" {
		n.Style = yaml.SingleQuotedStyle
	}
	return n
}
