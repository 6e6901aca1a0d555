-- +goose Up

-- What each tweet counts for in tweet:link, tweet:phrase and tweet:like, so that the same can be
-- taken back. timeline/internal/tally explains the rows. A phrase's row is deleted within 8 days.
CREATE TABLE tl_tallies (
    id     bigint   NOT NULL,
    kind   smallint NOT NULL, -- 1 links, 2 phrases, 3 likes
    source text     NOT NULL,
    scopes text     NOT NULL,
    PRIMARY KEY (id, kind)
);
CREATE INDEX tl_tallies_phrases ON tl_tallies (id) WHERE kind = 2;

-- The tweets whose phrases are counted, by scope. Stories are made of a sample of them.
CREATE TABLE tl_tallies_by_scope (
    scope text COLLATE "C" NOT NULL,
    id    bigint NOT NULL,
    PRIMARY KEY (scope, id)
);

-- A live tweet's likes, by the Unix minute in which they were made.
CREATE TABLE tl_like_minutes (
    id     bigint NOT NULL,
    minute bigint NOT NULL,
    likes  bigint NOT NULL,
    PRIMARY KEY (id, minute)
);

-- The rows of tl_log that hold phrases. They are emptied if they stay in the log for long.
CREATE TABLE tl_log_transient (
    part      INTEGER NOT NULL,
    pos       BIGINT  NOT NULL,
    stored_at BIGINT  NOT NULL,
    PRIMARY KEY (part, pos)
);
