package timeline

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/internal/testserver"
)

const plainSchema = `
	CREATE TABLE follows (user_id int, target_id int, PRIMARY KEY (user_id, target_id));
	CREATE TABLE tweets (id bigserial PRIMARY KEY, user_id int NOT NULL, text text NOT NULL, created_at timestamptz NOT NULL DEFAULT now());
	CREATE INDEX ON tweets (user_id, id)`

// lateralQuery is the usual home page in SQL. It takes the 20 newest ids of each
// account followed from the index alone, and loads only the 20 newest of them all.
const lateralQuery = `SELECT t.id, t.user_id, t.text, t.created_at FROM (
		SELECT own.id FROM (SELECT target_id FROM follows WHERE user_id = :reader UNION ALL SELECT :reader) f (author),
			LATERAL (SELECT id FROM tweets WHERE user_id = author ORDER BY id DESC LIMIT 20) own
		ORDER BY own.id DESC LIMIT 20) page
	JOIN tweets t USING (id) ORDER BY id DESC`

// prunedQuery gives the same page from fewer index entries. A page can only come
// from the 20 authors whose latest tweets are the newest, so it finds those first.
const prunedQuery = `SELECT t.id, t.user_id, t.text, t.created_at FROM (
		SELECT own.id FROM (
				SELECT author FROM (SELECT target_id FROM follows WHERE user_id = :reader UNION ALL SELECT :reader) f (author),
					LATERAL (SELECT id FROM tweets WHERE user_id = author ORDER BY id DESC LIMIT 1) latest
				ORDER BY latest.id DESC LIMIT 20) recent,
			LATERAL (SELECT id FROM tweets WHERE user_id = author ORDER BY id DESC LIMIT 20) own
		ORDER BY own.id DESC LIMIT 20) page
	JOIN tweets t USING (id) ORDER BY id DESC`

// baseline is a database of plain tables, which pgbench loads.
type baseline struct {
	b            *testing.B
	url, pgbench string
	conn         *pgx.Conn
}

func newBaseline(b *testing.B, postgres *testserver.Postgres) *baseline {
	p := &baseline{b: b, url: postgres.NewDatabase(b), pgbench: testserver.Program(b, "pgbench")}
	p.conn = connect(b, p.url)
	p.exec(plainSchema)
	return p
}

func (p *baseline) exec(statement string) {
	_, err := p.conn.Exec(p.b.Context(), statement)
	testserver.Must(p.b, err)
}

// fill stores a graph in which every reader follows followsEach accounts, and a history.
func (p *baseline) fill(g graph, history []oldTweet) {
	start := time.Now()
	p.copyRows("follows", []string{"user_id", "target_id"}, len(g)*followsEach, func(i int) ([]any, error) {
		return []any{i / followsEach, g[i/followsEach][i%followsEach]}, nil
	})
	p.copyRows("tweets", []string{"user_id", "text", "created_at"}, len(history), func(i int) ([]any, error) {
		return []any{history[i].author, history[i].text, history[i].at}, nil
	})
	p.exec(`VACUUM ANALYZE`)
	progress(start, "Filled the baseline's tables")
}

func (p *baseline) copyRows(table string, columns []string, n int, row func(int) ([]any, error)) {
	_, err := p.conn.CopyFrom(p.b.Context(), pgx.Identifier{table}, columns, pgx.CopyFromSlice(n, row))
	testserver.Must(p.b, err)
}

// checkPage fails unless a query gives a reader the tweets of a page.
func (p *baseline) checkPage(query string, reader int, page []tweet) {
	rows, _ := p.conn.Query(p.b.Context(), strings.ReplaceAll(query, ":reader", "$1"), reader) // CollectRows returns the error.
	texts, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (text string, err error) {
		err = row.Scan(nil, nil, &text, nil)
		return text, err
	})
	testserver.Must(p.b, err)
	if !slices.EqualFunc(page, texts, func(t tweet, text string) bool { return t.Text == text }) {
		p.b.Fatalf("Trendline and the baseline give %s different pages:\n%v\n%q", user(reader), page, texts)
	}
}

// pageRate returns the pages a second that a query gives random readers while tweets arrive.
func (p *baseline) pageRate(query string) (rate float64) {
	var group errgroup.Group
	group.Go(func() (err error) {
		rate, err = p.run(fmt.Sprintf("\\set reader random(0, %d)\n%s", *users-1, query), homeClients, pageRun())
		return err
	})
	group.Go(func() error {
		_, err := p.run(insertScript(), 4, pageRun(), "--rate", strconv.Itoa(arrivalRate))
		return err
	})
	testserver.Must(p.b, group.Wait())
	return rate
}

// insertRate adds a text-search index, and returns the single inserts a second.
func (p *baseline) insertRate() float64 {
	p.exec(`CREATE INDEX ON tweets USING gin (to_tsvector('simple', text))`)
	rate, err := p.run(insertScript(), writers, publishingRun())
	testserver.Must(p.b, err)
	return rate
}

// insertScript inserts one tweet by a random author, with a text such as newTexts makes.
func insertScript() string {
	script := fmt.Sprintf("\\set author random(0, %d)\n\\set tagged random(1, %d)\n", *users-1, taggedOneIn)
	var words []string
	for i := 1; i <= wordsPerTweet; i++ {
		script += fmt.Sprintf("\\set w%d random_zipfian(1, %d, %g)\n", i, vocabulary, wordSkew)
		prefix := `'word'`
		if i == wordsPerTweet {
			prefix = `CASE WHEN :tagged = 1 THEN '#tag' ELSE 'word' END`
		}
		words = append(words, fmt.Sprintf("%s || :w%d", prefix, i))
	}
	return script + `INSERT INTO tweets (user_id, text) VALUES (:author, concat_ws(' ', ` + strings.Join(words, ", ") + `))`
}

var pgbenchRate = regexp.MustCompile(`(?m)^tps = ([0-9.]+)`)

// run has pgbench repeat a script, and returns the transactions a second.
func (p *baseline) run(script string, connections int, length time.Duration, flags ...string) (float64, error) {
	file := filepath.Join(p.b.TempDir(), "script.sql")
	if err := os.WriteFile(file, []byte(script+";\n"), 0o600); err != nil {
		return 0, err
	}
	flags = append(flags, "--no-vacuum", "--protocol", "prepared", "--file", file, "--jobs", "2",
		"--client", strconv.Itoa(connections), "--time", strconv.Itoa(int(length.Seconds())), p.url)
	out, err := exec.CommandContext(p.b.Context(), p.pgbench, flags...).CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("pgbench: %w\n%s", err, out)
	}
	match := pgbenchRate.FindSubmatch(out)
	if match == nil {
		return 0, fmt.Errorf("pgbench gave no rate:\n%s", out)
	}
	return strconv.ParseFloat(string(match[1]), 64)
}
