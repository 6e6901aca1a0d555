package archive

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// requestTimeout bounds the transfer of one file, retries included.
const requestTimeout = 2 * time.Minute

// s3 is a store in an S3 bucket.
type s3 struct {
	client       *minio.Client
	name, prefix string
}

func openS3(u *url.URL) (store, error) {
	query := u.Query()
	for name := range query {
		if name != "endpoint" && name != "region" {
			return nil, fmt.Errorf("the archive URL has the unknown parameter %q; it takes endpoint and region", name)
		}
	}
	if strings.Contains(u.Path, "@") { // The rest of a secret that has a slash in it.
		return nil, errors.New("the archive URL has an @ in its path; percent-encode the keys, with / as %2F")
	}
	if u.Host == "" || u.Host != u.Hostname() {
		return nil, errors.New("the archive URL must name a bucket, as in s3://bucket/prefix?endpoint=http://host:9000")
	}
	endpoint, err := url.Parse(cmp.Or(query.Get("endpoint"), os.Getenv("AWS_ENDPOINT_URL"), "https://s3.amazonaws.com"))
	if err != nil || (endpoint.Scheme != "http" && endpoint.Scheme != "https") {
		return nil, errors.New("the archive URL's endpoint must start with http:// or https://")
	}
	keys := credentials.NewChainCredentials([]credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}})
	if secret, ok := u.User.Password(); ok {
		keys = credentials.NewStaticV4(u.User.Username(), secret, "")
	}
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds:      keys,
		Secure:     endpoint.Scheme == "https",
		Region:     cmp.Or(query.Get("region"), os.Getenv("AWS_REGION")),
		MaxRetries: 3,
	})
	if err != nil {
		return nil, fmt.Errorf("the archive URL's endpoint: %w", err)
	}
	return &s3{client: client, name: u.Host, prefix: path.Clean("/" + u.Path)}, nil
}

func (b *s3) key(name string) string { return path.Join(b.prefix, name)[1:] }

func (b *s3) locate(path string) string { return "s3://" + b.name + "/" + b.key(path) }

func (b *s3) put(ctx context.Context, path string, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	// In one request, since a killed multipart upload leaves parts that no path names.
	_, err := b.client.PutObject(ctx, b.name, b.key(path), bytes.NewReader(data), int64(len(data)),
		minio.PutObjectOptions{DisableMultipart: true, SendContentMd5: true})
	return err
}

func (b *s3) get(ctx context.Context, path string, buf *bytes.Buffer) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	body, _, _, err := minio.Core{Client: b.client}.GetObject(ctx, b.name, b.key(path), minio.GetObjectOptions{})
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return fs.ErrNotExist
	} else if err != nil {
		return err
	}
	defer body.Close()
	_, err = buf.ReadFrom(body)
	return err
}

func (b *s3) remove(ctx context.Context, path string) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return b.client.RemoveObject(ctx, b.name, b.key(path), minio.RemoveObjectOptions{})
}
