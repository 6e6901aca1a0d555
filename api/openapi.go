package api

import (
	_ "embed"
	"encoding/json"
	"net/http"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed openapi.yaml
var openAPISource []byte

var openAPIDocument = sync.OnceValues(func() ([]byte, error) {
	var document map[string]any
	if err := yaml.Unmarshal(openAPISource, &document); err != nil {
		return nil, err
	}
	return json.MarshalIndent(document, "", " ")
})

func openAPI(c *call) error {
	document, err := openAPIDocument()
	if err == nil {
		c.send(http.StatusOK, jsonType, document)
	}
	return err
}
