-- +goose Up

-- An id holds the tweet's time. Absent values are '' or 0.
CREATE TABLE tl_tweets (
    id            bigint PRIMARY KEY,
    seq           bigint NOT NULL, -- its place in tl_changes; 0 for history
    user_id       text COLLATE "C" NOT NULL,
    text          text NOT NULL,
    media         text NOT NULL,
    metadata      text NOT NULL,
    external_id   text COLLATE "C" NOT NULL,
    row_key       text COLLATE "C" NOT NULL, -- a hash that names an imported row without an id
    retweet_of    bigint NOT NULL,
    retweet_count bigint NOT NULL DEFAULT 0,
    deleted_at    bigint NOT NULL DEFAULT 0
);
CREATE INDEX tl_tweets_by_user ON tl_tweets (user_id, id) WHERE deleted_at = 0;
CREATE INDEX tl_tweets_deleted ON tl_tweets (user_id) WHERE deleted_at <> 0;
CREATE UNIQUE INDEX tl_tweets_by_external_id ON tl_tweets (external_id) WHERE external_id <> '';
CREATE UNIQUE INDEX tl_tweets_by_row_key ON tl_tweets (row_key) WHERE row_key <> '';
CREATE UNIQUE INDEX tl_tweets_retweets ON tl_tweets (retweet_of, user_id) WHERE retweet_of <> 0 AND deleted_at = 0;

-- The search index: a 64-bit hash of each token of each live tweet.
CREATE TABLE tl_terms (
    term bigint NOT NULL,
    id   bigint NOT NULL,
    PRIMARY KEY (term, id)
);

-- kind: 1 follows, 2 mutes, 3 blocks.
CREATE TABLE tl_relations (
    user_id   text COLLATE "C" NOT NULL,
    kind      smallint NOT NULL,
    target_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (user_id, kind, target_id)
);
CREATE INDEX tl_relations_by_target ON tl_relations (target_id, kind, user_id);

-- Spare room in each page lets a counter change without touching the index.
CREATE TABLE tl_users (
    id            text COLLATE "C" PRIMARY KEY,
    followers     bigint NOT NULL,
    following     bigint NOT NULL,
    mutes         bigint NOT NULL,
    blocks        bigint NOT NULL,
    tweets        bigint NOT NULL,
    pulled_seq    bigint NOT NULL, -- the change that made readers pull this author, or 0
    related_seq   bigint NOT NULL, -- the last change to whom this user reads
    imported_seq  bigint NOT NULL  -- the last import of this user's tweets
) WITH (fillfactor = 70);

-- One row a commit; internal/changelog gives the meaning of the columns.
CREATE TABLE tl_changes (
    seq    bigint PRIMARY KEY,
    stamp  bigint NOT NULL,
    epoch  bigint NOT NULL,
    clock  bigint NOT NULL,
    lag    bigint NOT NULL,
    serial bigint NOT NULL,
    at     bigint NOT NULL,
    body   bytea NOT NULL
);

-- Idempotency keys of tweets. Both key and request are hashes.
CREATE TABLE tl_tweet_keys (
    key      text COLLATE "C" PRIMARY KEY,
    request  text NOT NULL,
    tweet_id bigint NOT NULL,
    status   smallint NOT NULL, -- 1 if the request created the tweet
    at       bigint NOT NULL
);
CREATE INDEX tl_tweet_keys_by_age ON tl_tweet_keys (at);
