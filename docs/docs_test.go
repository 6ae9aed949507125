// Package docs_test checks the manual against the repository.
package docs_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// files returns the text of each file of the repository that has the extension.
func files(t *testing.T, extension string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "node_modules" {
			return filepath.SkipDir
		}
		if err != nil || filepath.Ext(path) != extension {
			return err
		}
		text, err := os.ReadFile(path)
		texts[path] = string(text)
		return err
	})
	if err != nil || len(texts) == 0 {
		t.Fatalf("found %d files: %v", len(texts), err)
	}
	return texts
}

func words(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestSnippetsCompile(t *testing.T) {
	var compiled strings.Builder
	for _, text := range files(t, ".go") {
		compiled.WriteString(words(text))
	}
	for path, page := range files(t, ".md") {
		for _, match := range regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindAllStringSubmatch(page, -1) {
			snippet := match[1]
			if strings.Contains(snippet, `cmaes/temporal"`) {
				continue // it needs a module of its own, in which .ci/install builds it
			}
			if strings.HasPrefix(snippet, "package main") {
				program := filepath.Join(t.TempDir(), "main.go")
				if err := os.WriteFile(program, []byte(snippet), 0o666); err != nil {
					t.Fatal(err)
				}
				if out, err := exec.Command("go", "run", program).CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%s", path, err, out)
				}
			} else if !strings.Contains(compiled.String(), words(snippet)) {
				t.Errorf("%s: no Go file holds\n%s", path, snippet)
			}
		}
	}
}

var (
	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`) // one with a scheme does not match
)

// anchors returns the names by which GitHub links to the headings of a page.
func anchors(page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		name := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(name, " ", "-"))
	}
	return names
}

func TestLinksLeadToFilesAndHeadings(t *testing.T) {
	pages := files(t, ".md")
	for path, page := range pages {
		for _, match := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
			target, anchor := path, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if anchor != "" && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s: %s has no heading #%s", path, target, anchor)
			}
		}
	}
}

func TestCommentsNamePagesThatExist(t *testing.T) {
	page := regexp.MustCompile(`\bdocs/[\w-]+\.md`)
	for path, text := range files(t, ".go") {
		for _, name := range page.FindAllString(text, -1) {
			if _, err := os.Stat(filepath.Join("..", name)); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestReadmeLeadsToEveryPage(t *testing.T) {
	readme := files(t, ".md")[filepath.Join("..", "README.md")]
	pages, _ := filepath.Glob("*.md") // the pattern is valid
	for _, page := range pages {
		if !strings.Contains(readme, "(docs/"+page+")") {
			t.Errorf("the README has no link to %s", page)
		}
	}
}
