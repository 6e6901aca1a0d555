package trending_test

import (
	"os/exec"
	"regexp"
	"testing"
)

func TestLinksNoServerParts(t *testing.T) {
	t.Parallel()
	deps, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !regexp.MustCompile(`go-redis`).Match(deps) {
		t.Fatalf("go list: %v\n%s", err, deps)
	}
	if found := regexp.MustCompile(`.*(gin-gonic|pgx|sqlite|goose|franz-go|duckdb|parquet|miniredis).*`).FindAll(deps, 5); found != nil {
		t.Fatalf("the package links %s", found)
	}
}
