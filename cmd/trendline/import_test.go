package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/testserver"
)

func TestImportTheDebate(t *testing.T) {
	testserver.Long(t)
	follows := testserver.Shared(t, "follows.csv.gz")
	days, _ := filepath.Glob(filepath.Join(testserver.Shared(t, "tweets"), "*.json.gz"))
	s := startTarget(t, testserver.PostgresURL(t))
	s.imports("59,576 stored, 0 already there, 0 bad", "follows", follows)
	s.imports("22,198 stored, 0 already there, 0 bad, 3,472 later", append([]string{"tweets", "--map", "user_id=screen_name", "--as-of", "2020-10-08T03:00:00Z"}, days...)...)

	out, _ := s.command(0, "", "top")
	if first := strings.Fields(strings.Split(out, "\n")[2]); first[1] != "#VPDebate" {
		t.Errorf("top printed\n%s", out)
	}
	// The figures are from a plain join of the files.
	home := s.home("Grace4NY")
	if len(home) != 3792 || *home[0].ExternalID != "1314036829411106817" {
		t.Errorf("the home timeline has %d tweets, the newest %+v", len(home), home[:min(1, len(home))])
	}
}

func TestImportListsBadRowsAndStoresTheRest(t *testing.T) {
	s := startTarget(t, "")
	posts := savedAs(t, "posts.csv", "id,user,text,date,retweet_of\n"+
		"4,bob,,2024-03-05,1\n"+
		"1,ada,\"two\nlines\",2024-03-04,\n"+
		"2,ada,too old,1999-01-01,\n"+
		"1.3E+18,ada,\x1b[2J,2024-03-04,\n"+
		"3,ada,fine,\x1b[2J,\n"+
		"5,bob,,2024-03-05,404\n")

	if out, _ := s.command(exitBadRows, "", "import", "tweets", posts, "--dry-run"); !strings.Contains(out, "nothing stored): 3 good, 3 bad") || len(s.home("ada")) > 0 {
		t.Errorf("a dry run printed %q, and left %d tweets", out, len(s.home("ada")))
	}
	for _, summary := range []string{"2 stored, 0 already there, 3 bad", "0 stored, 2 already there, 3 bad"} {
		out, complaints := s.command(exitBadRows, "", "import", "tweets", posts)
		for _, want := range []string{summary, "line 5: created_at", "line 6: external_id", "line 7: created_at", "left out: 1 retweets whose original is absent"} {
			if !strings.Contains(out+complaints, want) {
				t.Errorf("no %q in\n%s%s", want, out, complaints)
			}
		}
		if strings.ContainsAny(complaints, "\x1b\r") {
			t.Errorf("control characters in %q", complaints)
		}
	}
	if home := s.home("bob"); len(home) != 1 || home[0].RetweetOf == nil || home[0].RetweetOf.Text != "two\nlines" {
		t.Errorf("bob's home is %+v", home)
	}
}

func TestImportAgainWithoutIDs(t *testing.T) {
	s := startTarget(t, "")
	const rows = "user,text,time\nada,#Go,2024-03-04 10:00\nada,#Go,2024-03-04 10:00\nada,#Later,2024-03-04 10:02\n"
	asOf := "--as-of=2024-03-04T10:01:00Z"
	s.imports("2 stored, 0 already there, 0 bad, 1 later", "tweets", asOf, savedAs(t, "a.csv", rows))
	s.imports("1 stored, 2 already there", "tweets", asOf, savedAs(t, "b.csv", rows+"ada,#Go,2024-03-04 10:00\n"))
	if got := s.counts("hashtag"); got != "go=3" {
		t.Errorf("the counts are %s", got)
	}
}

func TestInterruptedImportStoresNothingTwice(t *testing.T) {
	for kind, test := range map[string]struct{ file, category, want string }{
		"events": {"item,type\n" + strings.Repeat("a,t\nb,t\nb,t\n", 55_000), "t", "b=110000 a=55000"},
		"tweets": {"user,text\n" + strings.Repeat("u,#a\nv,#b\nv,#b\n", 5500), "hashtag", "b=11000 a=5500"},
	} {
		t.Run(kind, func(t *testing.T) {
			s, file := startTarget(t, testserver.PostgresURL(t)), savedAs(t, "rows.csv", test.file)
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			front := s.through(func(int32) bool { interrupt(); return false })
			var said bytes.Buffer
			status := run(ctx, []string{"import", kind, file, "--url", front.url}, &console{nil, &said, &said})
			if part := s.counts(test.category); status != exitFailure || part == "" || part == test.want {
				t.Fatalf("interrupted, it counted %q, with status %d and\n%s", part, status, &said)
			}
			s.through(func(n int32) bool { return n == 4 }).imports(" 0 bad", kind, file)
			s.imports(": 0 stored", kind, file)
			if got := s.counts(test.category); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestLinesFromALivePipe(t *testing.T) {
	s := startTarget(t, "")
	front := s.through(func(n int32) bool { return n == 1 })
	pipe, log := io.Pipe()
	defer log.Close()
	status := make(chan int, 1)
	go func() {
		defer pipe.Close()
		status <- run(t.Context(), []string{"import", "events", "--type", "ip", "--lines", "-", "--url", front.url}, &console{pipe, t.Output(), t.Output()})
	}()
	for i, want := range []string{"192.0.2.1=1", "192.0.2.1=1 192.0.2.7=1", "192.0.2.7=2 192.0.2.1=1"} {
		fmt.Fprintln(log, []string{"192.0.2.1", "192.0.2.7"}[min(i, 1)])
		testserver.Eventually(t, func() error {
			if got := s.counts("ip"); got != want {
				return fmt.Errorf("with the pipe still open, got %q, want %q", got, want)
			}
			return nil
		})
	}
	if log.Close(); <-status != 0 {
		t.Error("the import failed")
	}
	s.command(0, "192.0.2.1\n192.0.2.7\n192.0.2.7\n", "import", "events", "--type", "ip", "--lines", "-")
	if got := s.counts("ip"); got != "192.0.2.7=4 192.0.2.1=2" {
		t.Errorf("standard input must not be matched, but the counts are %s", got)
	}
}

func TestImportRefusesBadFlags(t *testing.T) {
	s, file := startTarget(t, ""), savedAs(t, "a.csv", "item\nx\n")
	for _, flags := range [][]string{
		{"--timezone", "Mars/Olympus"}, {"--as-of", "soon"}, {"--delimiter", "::"}, {"--encoding", "morse"}, {"--type", "no spaces"}, {"--map", "colour=x"}, {"--lines"},
	} {
		if _, said := s.command(exitFailure, "", slices.Concat([]string{"import", "events", file}, flags)...); !strings.Contains(said, flags[0]) {
			t.Errorf("%q: the error does not name the flag: %s", flags, said)
		}
	}
}
