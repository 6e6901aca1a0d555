-- +goose Up

-- An id holds the tweet's time. Absent values are '' or 0.
CREATE TABLE tl_tweets (
    id            INTEGER PRIMARY KEY,
    seq           INTEGER NOT NULL, -- its place in tl_changes; 0 for history
    user_id       TEXT NOT NULL,
    text          TEXT NOT NULL,
    media         TEXT NOT NULL,
    metadata      TEXT NOT NULL,
    external_id   TEXT NOT NULL,
    row_key       TEXT NOT NULL, -- a hash that names an imported row without an id
    retweet_of    INTEGER NOT NULL,
    retweet_count INTEGER NOT NULL DEFAULT 0,
    deleted_at    INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX tl_tweets_by_user ON tl_tweets (user_id, id) WHERE deleted_at = 0;
CREATE INDEX tl_tweets_deleted ON tl_tweets (user_id) WHERE deleted_at <> 0;
CREATE UNIQUE INDEX tl_tweets_by_external_id ON tl_tweets (external_id) WHERE external_id <> '';
CREATE UNIQUE INDEX tl_tweets_by_row_key ON tl_tweets (row_key) WHERE row_key <> '';
CREATE UNIQUE INDEX tl_tweets_retweets ON tl_tweets (retweet_of, user_id) WHERE retweet_of <> 0 AND deleted_at = 0;

-- The search index: a 64-bit hash of each token of each live tweet.
CREATE TABLE tl_terms (
    term INTEGER NOT NULL,
    id   INTEGER NOT NULL,
    PRIMARY KEY (term, id)
) WITHOUT ROWID;

-- kind: 1 follows, 2 mutes, 3 blocks.
CREATE TABLE tl_relations (
    user_id   TEXT NOT NULL,
    kind      INTEGER NOT NULL,
    target_id TEXT NOT NULL,
    PRIMARY KEY (user_id, kind, target_id)
) WITHOUT ROWID;
CREATE INDEX tl_relations_by_target ON tl_relations (target_id, kind, user_id);

CREATE TABLE tl_users (
    id            TEXT PRIMARY KEY,
    followers     INTEGER NOT NULL,
    following     INTEGER NOT NULL,
    mutes         INTEGER NOT NULL,
    blocks        INTEGER NOT NULL,
    tweets        INTEGER NOT NULL,
    pulled_seq    INTEGER NOT NULL, -- the change that made readers pull this author, or 0
    related_seq   INTEGER NOT NULL, -- the last change to whom this user reads
    imported_seq  INTEGER NOT NULL  -- the last import of this user's tweets
) WITHOUT ROWID;

-- One row a commit; internal/changelog gives the meaning of the columns.
CREATE TABLE tl_changes (
    seq    INTEGER PRIMARY KEY,
    stamp  INTEGER NOT NULL,
    epoch  INTEGER NOT NULL,
    clock  INTEGER NOT NULL,
    lag    INTEGER NOT NULL,
    serial INTEGER NOT NULL,
    at     INTEGER NOT NULL,
    body   BLOB NOT NULL
);

-- Idempotency keys of tweets. Both key and request are hashes.
CREATE TABLE tl_tweet_keys (
    key      TEXT PRIMARY KEY,
    request  TEXT NOT NULL,
    tweet_id INTEGER NOT NULL,
    status   INTEGER NOT NULL, -- 1 if the request created the tweet
    at       INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX tl_tweet_keys_by_age ON tl_tweet_keys (at);
