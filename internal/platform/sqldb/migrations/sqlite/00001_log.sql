-- +goose Up

-- The event log: ordered partitions with dense positions. The rows of tl_log
-- for a partition are exactly [first_pos, next_pos).
CREATE TABLE tl_log_partitions (
    part        INTEGER PRIMARY KEY,
    first_pos   BIGINT NOT NULL DEFAULT 0, -- earlier positions are in the archive only
    folded_pos  BIGINT NOT NULL DEFAULT 0, -- earlier positions are in tl_buckets
    next_pos    BIGINT NOT NULL DEFAULT 0,
    owner       TEXT   NOT NULL DEFAULT '',
    lease_until BIGINT NOT NULL DEFAULT 0  -- by the database's clock
);

CREATE TABLE tl_log (
    part       INTEGER NOT NULL,
    pos        BIGINT  NOT NULL,
    written_at BIGINT  NOT NULL,
    min_minute BIGINT  NOT NULL, -- the oldest and newest minute that the record counts in
    max_minute BIGINT  NOT NULL,
    data       BLOB    NOT NULL, -- a sealed record
    PRIMARY KEY (part, pos)
);

-- A copy of each bucket in Redis, a few seconds old at most.
CREATE TABLE tl_buckets (
    category     TEXT   NOT NULL,
    span         BIGINT NOT NULL, -- in minutes
    start_minute BIGINT NOT NULL,
    marks        TEXT   NOT NULL, -- how far it has counted each partition, as in '0:12 3:7'
    expires_at   BIGINT NOT NULL, -- by the database's clock
    data         BLOB   NOT NULL,
    PRIMARY KEY (category, span, start_minute)
);

CREATE TABLE tl_log_keys (
    key_hash    BLOB   PRIMARY KEY, -- of an Idempotency-Key
    fingerprint BLOB   NOT NULL,
    events      BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL
);
CREATE INDEX tl_log_keys_expiry ON tl_log_keys (expires_at);

-- How far a Kafka partition or an imported file has been appended.
CREATE TABLE tl_log_cursors (
    name TEXT   PRIMARY KEY,
    pos  BIGINT NOT NULL
);

CREATE TABLE tl_categories (
    name TEXT PRIMARY KEY
);

CREATE TABLE tl_blocklist (
    category TEXT  NOT NULL,
    item     BLOB  NOT NULL,
    PRIMARY KEY (category, item)
);

-- One row. Changes to the categories and the blocklist lock it.
CREATE TABLE tl_log_state (
    id                INTEGER PRIMARY KEY CHECK (id = 1),
    user_seed         BIGINT NOT NULL, -- keys the hashes of user ids
    blocklist_version BIGINT NOT NULL DEFAULT 0
);
