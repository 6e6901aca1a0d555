package sqldb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"modernc.org/sqlite"
)

// busyTimeout is how long a statement waits for another process's lock.
const busyTimeout = 10 * time.Second

// sqliteFiles holds the SQLite files that this process has open. Every DB for the same file shares one write
// connection, so writers queue for that connection in order, and do not poll the file's lock.
var sqliteFiles = struct {
	sync.Mutex
	open map[string]*sqliteFile
}{open: map[string]*sqliteFile{}}

type sqliteFile struct {
	read, write *sql.DB
	scrubber    *scrubber
	users       int
}

func sqlitePath(url string) (path string, ok bool) {
	path, ok = strings.CutPrefix(url, "sqlite:")
	return strings.TrimPrefix(path, "//"), ok
}

func openSQLite(ctx context.Context, path string, prepare func(*DB, context.Context) error) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	sqliteFiles.Lock()
	defer sqliteFiles.Unlock()
	file := sqliteFiles.open[path]
	if file == nil {
		if file, err = openFile(ctx, path, prepare); err != nil {
			return nil, fmt.Errorf("open %s: %w", path, NameDiskFull(err))
		}
		sqliteFiles.open[path] = file
	}
	file.users++
	return &DB{Read: file.read, Write: file.write, scrubber: file.scrubber, close: sync.OnceValue(func() error {
		sqliteFiles.Lock()
		defer sqliteFiles.Unlock()
		if file.users--; file.users > 0 {
			return nil
		}
		delete(sqliteFiles.open, path)
		return file.close()
	})}, nil
}

func openFile(ctx context.Context, path string, prepare func(*DB, context.Context) error) (*sqliteFile, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	dsn := (&url.URL{Scheme: "file", Path: path}).String() +
		fmt.Sprintf("?_pragma=busy_timeout(%d)&_pragma=journal_size_limit(67108864)", busyTimeout.Milliseconds())
	// synchronous(FULL) makes a commit survive a power cut, and secure_delete
	// keeps erased text out of the file's free pages.
	write, err := sqlitePool(dsn + "&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
		"&_pragma=secure_delete(ON)&_pragma=cache_size(-32768)")
	if err != nil {
		return nil, err
	}
	read, err := sqlitePool(dsn + "&_pragma=query_only(ON)&_pragma=cache_size(-8192)")
	if err != nil {
		return nil, errors.Join(err, write.Close())
	}
	write.SetMaxOpenConns(1)
	read.SetMaxOpenConns(8)
	read.SetMaxIdleConns(8)
	file := &sqliteFile{read: read, write: write, scrubber: startScrubber(write)}
	if err := prepare(&DB{Read: write, Write: write}, ctx); err != nil {
		return nil, errors.Join(err, file.close())
	}
	return file, nil
}

func (f *sqliteFile) close() error {
	f.scrubber.close()
	return errors.Join(f.read.Close(), f.write.Close())
}

func sqlitePool(dsn string) (*sql.DB, error) {
	connector, err := sqlite.NewConnector(dsn)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(tracedConnector{persistentWAL{connector}}), nil
}

// persistentWAL makes connections that leave the -shm file and an empty -wal file in place when they close.
// SQLite cannot even read a database without these files, and a full disk has no room to create them again.
type persistentWAL struct{ driver.Connector }

func (p persistentWAL) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := p.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := conn.(sqlite.FileControl).FileControlPersistWAL("main", 1); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}
