package server_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"go.yaml.in/yaml/v3"

	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/internal/webhook"
)

var serverKey = strings.Repeat("k", 32)

func send(t *testing.T, method, url string) string {
	t.Helper()
	request, err := http.NewRequest(method, url, nil)
	testserver.Must(t, err)
	request.Header.Set("Authorization", "Bearer "+serverKey)
	reply, err := http.DefaultClient.Do(request)
	testserver.Must(t, err)
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	testserver.Must(t, err)
	return string(body)
}

// startWithEveryPart starts an instance that exports the metrics of the optional parts too.
func startWithEveryPart(t *testing.T, brokers *kfake.Cluster) (url string) {
	provider := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(provider.Close)
	s := servertest.Start(t, func(s *config.Settings) {
		s.APIKeys, s.KafkaBrokers = []string{serverKey}, brokers.ListenAddrs()
		s.JWKSURL, s.JWTIssuer, s.JWTAudience = provider.URL, "issuer", []string{"audience"}
	}, nil)
	_, err := s.Webhooks.Put(t.Context(), "app", webhook.Change{URL: &provider.URL, Secret: &serverKey, Events: []string{"user.erased"}})
	testserver.Must(t, err)
	return s.URL
}

func startKafka(t *testing.T) *kfake.Cluster {
	brokers, err := kfake.NewCluster(kfake.NumBrokers(1))
	testserver.Must(t, err)
	t.Cleanup(brokers.Close)
	return brokers
}

func TestAlertRulesMatchTheServer(t *testing.T) {
	t.Parallel()
	read := func(name string) []byte {
		text, err := os.ReadFile(filepath.Join(testserver.Root(), "deploy", name))
		testserver.Must(t, err)
		return text
	}
	var file struct {
		Groups []struct {
			Rules []struct {
				Alert, Expr string
				Annotations struct{ Action string }
			}
		}
	}
	if testserver.Must(t, yaml.Unmarshal(read("alerts.yml"), &file)); len(file.Groups) == 0 {
		t.Fatal("there are no rules")
	}
	url, tests := startWithEveryPart(t, startKafka(t)), string(read("alerts_test.yml"))
	for _, call := range []string{"GET /readyz", "GET /v1/users/ada/home", "POST /v1/tweets", "POST /v1/events"} {
		method, path, _ := strings.Cut(call, " ")
		send(t, method, url+path)
	}
	var metrics string
	testserver.Eventually(t, func() error {
		if metrics = send(t, "GET", url+"/metrics"); !strings.Contains(metrics, "\ntrendline_kafka_consumer_up 1") {
			return fmt.Errorf("the consumer has not joined:\n%s", metrics)
		}
		return nil
	})
	for _, group := range file.Groups {
		for _, rule := range group.Rules {
			if rule.Annotations.Action == "" || !strings.Contains(tests, `"`+rule.Alert+`"`) {
				t.Errorf("%s needs an action, and a test in alerts_test.yml", rule.Alert)
			}
			for _, name := range regexp.MustCompile(`\b(trendline|go|process)_\w+`).FindAllString(rule.Expr, -1) {
				if !regexp.MustCompile(`(?m)^` + name + `[ {]`).MatchString(metrics) {
					t.Errorf("%s names %s, which the server does not export", rule.Alert, name)
				}
			}
			for _, routes := range regexp.MustCompile(`route[=!~]+"([^"]+)"`).FindAllStringSubmatch(rule.Expr, -1) {
				for route := range strings.SplitSeq(routes[1], "|") {
					if !regexp.MustCompile(`route="` + route + `"`).MatchString(metrics) {
						t.Errorf("%s names the route %s, which no metric has", rule.Alert, route)
					}
				}
			}
		}
	}
}

func TestKafkaLagIsAbsentWhileTheGroupIsDenied(t *testing.T) {
	t.Parallel()
	brokers := startKafka(t)
	denied := brokers.Fault(kfake.Fault{Group: "trendline", Err: kerr.GroupAuthorizationFailed, Count: -1})
	url := startWithEveryPart(t, brokers)
	await := func(want map[string]any) {
		testserver.Eventually(t, func() error {
			var status struct{ Kafka map[string]any }
			testserver.Must(t, json.Unmarshal([]byte(send(t, "GET", url+"/v1/status")), &status))
			_, wantLag := want["lag_records"]
			if hasLag := strings.Contains(send(t, "GET", url+"/metrics"), "trendline_kafka_lag_records"); hasLag != wantLag || !reflect.DeepEqual(status.Kafka, want) {
				return fmt.Errorf("the status is %v, and the lag's metric is there: %v", status.Kafka, hasLag)
			}
			return nil
		})
	}
	testserver.Must(t, denied.Wait(t.Context(), 1))
	await(map[string]any{"up": true, "consumer_up": false})
	denied.Remove()
	await(map[string]any{"up": true, "consumer_up": true, "lag_records": 0.0})
}
