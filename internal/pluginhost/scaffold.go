package pluginhost

import (
	"embed"
	"errors"
	"fmt"
	"go/token"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/sumdb/dirhash"
)

// template is a plugin whose package, module and pass are all called templateName.
// Its files end in .txt, so that they are no part of this module's build.
//
//go:embed template
var template embed.FS

const templateName = "mypass"

// Scaffold writes a module with one pass and its test into dir, which must be empty or absent.
// It returns the name of the pass, which follows that of dir unless isTaken rules it out.
func Scaffold(dir string, isTaken func(pass string) bool) (pass string, err error) {
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return "", fmt.Errorf("%s is not empty; -new-plugin needs a new or empty folder", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	pass = passName(filepath.Base(dir), isTaken)
	src, err := findSource()
	if err != nil {
		return "", err
	}
	files := map[string]string{}
	if files["go.mod"], files["go.sum"], err = src.moduleFiles("example.com/" + pass); err != nil {
		return "", err
	}
	pkg := strings.ReplaceAll(pass, "-", "")
	rename := strings.NewReplacer("package "+templateName, "package "+pkg, "Package "+templateName, "Package "+pkg, templateName, pass)
	err = fs.WalkDir(template, "template", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := template.ReadFile(path)
		files[strings.TrimSuffix(strings.TrimPrefix(path, "template/"), ".txt")] = rename.Replace(string(content))
		return err
	})
	if err != nil {
		return "", err
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return "", err
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			return "", err
		}
	}
	return pass, nil
}

// passName makes of a folder's name one that suits a pass, a module and, without dashes, a package.
func passName(folder string, isTaken func(string) bool) string {
	words := strings.FieldsFunc(strings.ToLower(folder), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	if len(words) == 0 {
		return templateName
	}
	name, pkg := strings.Join(words, "-"), strings.Join(words, "")
	if !token.IsIdentifier(pkg) || pkg == "main" || pkg == "internal" || pkg == "vendor" || isTaken(name) {
		return "my-" + name
	}
	return name
}

// indirectRequirements returns this module's requirements as a block for the go.mod of a user of it.
func (s *source) indirectRequirements() string {
	var b strings.Builder
	for _, r := range s.file.Require {
		fmt.Fprintf(&b, "\t%s %s // indirect\n", r.Mod.Path, r.Mod.Version)
	}
	return "require (\n" + b.String() + ")\n"
}

// moduleFiles returns a go.mod and a go.sum with which a module builds against s as it stands.
func (s *source) moduleFiles(modulePath string) (goMod, goSum string, err error) {
	built, sums := self(), s.goSum
	const format = "module %s\n\ngo %s\n\nrequire " + ModulePath + " %s\n\n%s"
	if built.Sum == "" {
		goMod = fmt.Sprintf(format, modulePath, s.file.Go.Version, "v0.0.0", s.indirectRequirements())
		return goMod + "\nreplace " + ModulePath + " => " + modfile.AutoQuote(s.dir) + "\n", string(sums), nil
	}
	goModSum, err := dirhash.Hash1([]string{"go.mod"}, func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(string(s.goMod))), nil
	})
	goSum = fmt.Sprintf("%s %s %s\n%[1]s %[2]s/go.mod %[4]s\n%s", ModulePath, built.Version, built.Sum, goModSum, sums)
	return fmt.Sprintf(format, modulePath, s.file.Go.Version, built.Version, s.indirectRequirements()), goSum, err
}
