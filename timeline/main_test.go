package timeline

import (
	"os"
	"testing"

	"github.com/redis/go-redis/v9/logging"
)

func TestMain(m *testing.M) {
	logging.Disable() // These tests stop Redis on purpose.
	os.Exit(m.Run())
}
