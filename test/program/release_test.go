//go:build release

package program

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

const module = "github.com/trendline/trendline"

func TestReleaseArchive(t *testing.T) {
	dir := t.TempDir()
	succeed(t, testserver.Root(), nil, "make", "dist", "VERSION=v0.0.0-test", "DIST="+dir)
	succeed(t, dir, nil, "sh", "-c", "tar -xzf trendline-v0.0.0-test-*.tar.gz --strip-components=1 && test -s LICENSE")
	contains(t, succeed(t, dir, nil, "./trendline", "--version"), "v0.0.0-test")
	in := serve(t, dir, nil, "./trendline", "serve")
	in.mainJob()
	in.await("/v1/topk?exact=true", `"approx_count":2`)
	in.await("/", "<title>")
}

// fromGit makes the go command fetch this module, and no other, from the checkout's last commit.
func fromGit(t *testing.T) (env []string, commit string) {
	root := testserver.Root()
	return []string{
		"GOPRIVATE=" + module, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + root + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}, strings.TrimSpace(succeed(t, root, nil, "git", "rev-parse", "HEAD"))
}

func TestReleaseGoInstallWithoutCgo(t *testing.T) {
	dir := t.TempDir()
	env, commit := fromGit(t)
	succeed(t, dir, append(env, "GOBIN="+dir, "CGO_ENABLED=0"), "go", "install", module+"/cmd/trendline@"+commit)
	contains(t, succeed(t, dir, nil, "./trendline", "--version"), "without DuckDB")
	in := serve(t, dir, nil, "./trendline", "serve")
	in.mainJob()
	in.await("/v1/topk?exact=true", "this build lacks DuckDB")
}

func TestReleaseLibrariesInAnotherModule(t *testing.T) {
	dir := t.TempDir()
	env, commit := fromGit(t)
	succeed(t, dir, env, "go", "mod", "init", "example.com/app")
	succeed(t, dir, env, "go", "get", module+"@"+commit)
	for _, library := range []string{"trending", "timeline"} {
		must(t, os.Mkdir(filepath.Join(dir, library), 0o700))
		succeed(t, dir, nil, "cp", filepath.Join(testserver.Root(), library, "example_test.go"), library)
		contains(t, succeed(t, dir, env, "go", "test", "-mod=mod", "-v", "./"+library), "--- PASS: Example")
	}
}

func TestReleaseGeneratedClient(t *testing.T) {
	dir := t.TempDir()
	in := serve(t, t.TempDir(), nil, servertest.Binary(t), "serve")
	_, document, err := in.call("GET /openapi.json", nil)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "openapi.json"), []byte(document), 0o600))
	must(t, os.CopyFS(dir, os.DirFS("testdata/client")))
	succeed(t, dir, nil, "go", "mod", "init", "example.com/client")
	succeed(t, dir, nil, "go", "run", "github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0",
		"-generate", "types,client", "-package", "main", "-o", "generated.go", "openapi.json")
	succeed(t, dir, nil, "go", "get", "github.com/oapi-codegen/runtime@v1.9.1")
	contains(t, succeed(t, dir, nil, "go", "run", "-mod=mod", ".", in.url), "ada: Moon sighted #Eid\n#Eid 2\n422 invalid\n202 Cy 10k map[🔥:1] true\n200 [bob] 10k\n")
}
