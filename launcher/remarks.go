package launcher

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/tentative"
)

// remark is one document of a remarks file.
type remark struct {
	kind                          string // as [passmgr.RemarkKind] prints
	pass, name, function, message string
	position                      passmgr.Position
	document                      string
}

const documentEnd = "\n...\n"

func readRemarks(path string) ([]remark, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var remarks []remark
	for document := range strings.SplitAfterSeq(string(text), documentEnd) {
		head, body, found := strings.Cut(document, "\n")
		if !found {
			break
		}
		var fields struct {
			Pass     string `yaml:"Pass"`
			Name     string `yaml:"Name"`
			Function string `yaml:"Function"`
			At       struct {
				File   string `yaml:"File"`
				Line   int    `yaml:"Line"`
				Column int    `yaml:"Column"`
			} `yaml:"DebugLoc"`
			Args []map[string]string `yaml:"Args"`
		}
		if err := yaml.Unmarshal([]byte(body), &fields); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		r := remark{
			kind: strings.TrimPrefix(head, "--- !"), pass: fields.Pass, name: fields.Name, function: fields.Function,
			position: passmgr.Position(fields.At), document: document,
		}
		for _, arg := range fields.Args {
			for _, value := range arg { // it has one key
				r.message += value
			}
		}
		remarks = append(remarks, r)
	}
	return remarks, nil
}

// afterRestoring drops the remarks on changes that an ahead preset has undone, and reports whether any
// function stays changed. Why a nest was left alone is of interest in every function.
func afterRestoring(remarks []remark) (standing []remark, changed bool) {
	kept := map[string]bool{}
	for _, r := range remarks {
		if r.pass == tentative.RestorePass.Name && r.name == tentative.KeptRemark {
			kept[r.function] = true
		}
	}
	return slices.DeleteFunc(remarks, func(r remark) bool {
		return r.pass == tentative.RestorePass.Name || !kept[r.function] && !strings.HasPrefix(r.pass, "nest")
	}), len(kept) > 0
}

// appendRemarks adds ours to the file of -fsave-optimization-record.
func appendRemarks(path string, remarks []remark) error {
	var text strings.Builder
	for _, r := range remarks {
		text.WriteString(r.document)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text.String())
	return errors.Join(err, file.Close())
}
