-- +goose Up

-- The event log: ordered partitions with dense positions. The rows of tl_log
-- for a partition are exactly [first_pos, next_pos).
CREATE TABLE tl_log_partitions (
    part        INTEGER PRIMARY KEY,
    first_pos   BIGINT NOT NULL DEFAULT 0, -- earlier positions are in the archive only
    folded_pos  BIGINT NOT NULL DEFAULT 0, -- earlier positions have reached Redis
    next_pos    BIGINT NOT NULL DEFAULT 0,
    owner       TEXT   NOT NULL DEFAULT '',
    lease_until BIGINT NOT NULL DEFAULT 0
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
