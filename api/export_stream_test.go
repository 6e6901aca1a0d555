package api

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
)

func TestExportThatBreaksMidwayLooksBroken(t *testing.T) {
	rows := func(yield func(string, error) bool) {
		_ = yield(strings.Repeat("x", exportPiece), nil) && yield("", errors.New("password=secret"))
	}
	h := new(handlers)
	h.Logger = slog.New(slog.DiscardHandler)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g, _ := gin.CreateTestContext(w)
		g.Request = r
		t.Errorf("the export returned %v", streamRows(newCall(h, g), rows, func(row string) any { return row }))
	}))
	defer server.Close()
	resp, err := http.Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if _, last, _ := strings.Cut(string(body), "\n"); err == nil || !strings.HasPrefix(last, "INCOMPLETE EXPORT") || strings.Contains(last, "secret") {
		t.Errorf("the reply ended with %q and the error %v", last, err)
	}
}
