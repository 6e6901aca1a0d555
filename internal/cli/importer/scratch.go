package importer

import (
	"errors"
	"fmt"
	"os"
)

// scratchFile returns a file without a name, which is gone however the process ends.
func scratchFile() (*os.File, error) {
	file, err := os.CreateTemp("", "trendline-import-")
	if err != nil {
		return nil, fmt.Errorf("this import needs temporary files (see TMPDIR): %w", err)
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
