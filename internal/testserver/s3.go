package testserver

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/trendline/trendline/internal/platform/child"
)

// The keys and the bucket of a test's S3 server.
const (
	S3Key    = "test-key"
	S3Secret = "test-secret"
	S3Bucket = "trendline"
)

// S3 is a SeaweedFS server that one test owns, with one empty bucket.
type S3 struct {
	Addr   string // host:port
	Client *minio.Client
}

// URL returns an archive URL, keys included, for a folder of the bucket.
func (s *S3) URL(prefix string) string {
	return fmt.Sprintf("s3://%s:%s@%s/%s?region=us-east-1&endpoint=http://%s", S3Key, S3Secret, S3Bucket, prefix, s.Addr)
}

// StartS3 starts a server that listens on loopback only and sends no telemetry.
func StartS3(t testing.TB) *S3 {
	t.Helper()
	program, dir := Program(t, "weed"), t.TempDir()
	Must(t, os.WriteFile(filepath.Join(dir, "s3.json"), fmt.Appendf(nil,
		`{"identities": [{"name": "test", "credentials": [{"accessKey": %q, "secretKey": %q}], "actions": ["Admin"]}]}`, S3Key, S3Secret), 0o600))
	args := []string{"-logtostderr", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
		"-master.peers=none", "-master.volumeSizeLimitMB=256", "-volume.max=64", "-volume.minFreeSpace=0", "-filer.localSocket=filer.sock",
		"-s3", "-s3.config=s3.json", "-s3.iam=false", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock"}
	flags := []string{"s3.port", "s3.port.grpc", "master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc"}
	var ports []string
	for _, flag := range flags {
		ports = append(ports, strconv.Itoa(ReservePort(t)))
		args = append(args, "-"+flag+"="+ports[len(ports)-1])
	}
	log, err := os.Create(filepath.Join(dir, "log"))
	Must(t, err)
	defer log.Close()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr, cmd.Env = dir, log, []string{"HOME=" + dir, "TMPDIR=" + dir}
	process, err := child.Start(cmd, "KILL", "")
	Must(t, err)
	t.Cleanup(func() { process.Stop(syscall.SIGKILL) })

	s := &S3{Addr: "127.0.0.1:" + ports[0]}
	s.Client, err = minio.New(s.Addr, &minio.Options{Creds: credentials.NewStaticV4(S3Key, S3Secret, ""), Region: "us-east-1", MaxRetries: 1})
	Must(t, err)
	awaitStart(t, program, process, log.Name(), func() error { return s.takesFiles(t) })
	return s
}

// takesFiles makes the bucket, and reports whether a file can be written to it.
func (s *S3) takesFiles(t testing.TB) error {
	if err := s.Client.MakeBucket(t.Context(), S3Bucket, minio.MakeBucketOptions{}); err != nil &&
		!strings.HasPrefix(minio.ToErrorResponse(err).Code, "BucketAlready") {
		return err
	}
	if _, err := s.Client.PutObject(t.Context(), S3Bucket, "probe", strings.NewReader("x"), 1, minio.PutObjectOptions{}); err != nil {
		return err
	}
	return s.Client.RemoveObject(t.Context(), S3Bucket, "probe", minio.RemoveObjectOptions{})
}
