package api_test

import (
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/trendline/trendline/api"
)

func TestOpenAPIListsEveryRouteAndParameter(t *testing.T) {
	t.Parallel()
	doc, err := openapi3.NewLoader().LoadFromData(start(t, nil).want(200, "GET /openapi.json", "").raw)
	if err == nil {
		err = doc.Validate(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	documented := map[string][]string{"GET /": nil, "GET /assets/*file": nil}
	for path, item := range doc.Paths.Map() {
		for method, operation := range item.Operations() {
			var names []string
			for _, p := range slices.Concat(item.Parameters, operation.Parameters) {
				if p.Value.In == "query" {
					names = append(names, p.Value.Name)
				}
			}
			documented[method+" "+pathParam.ReplaceAllString(path, ":$1")] = names
		}
	}
	if diff := cmp.Diff(api.RouteTable(), documented, cmpopts.SortSlices(func(a, b string) bool { return a < b })); diff != "" {
		t.Errorf("-code +document:\n%s", diff)
	}
}
