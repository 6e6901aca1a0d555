-- +goose Up

-- The same schema as for PostgreSQL, whose file explains it.

CREATE TABLE tl_tallies (
    id     INTEGER NOT NULL,
    kind   INTEGER NOT NULL,
    source TEXT    NOT NULL,
    scopes TEXT    NOT NULL,
    PRIMARY KEY (id, kind)
) WITHOUT ROWID;
CREATE INDEX tl_tallies_phrases ON tl_tallies (id) WHERE kind = 2;

CREATE TABLE tl_tallies_by_scope (
    scope TEXT    NOT NULL,
    id    INTEGER NOT NULL,
    PRIMARY KEY (scope, id)
) WITHOUT ROWID;

CREATE TABLE tl_like_minutes (
    id     INTEGER NOT NULL,
    minute INTEGER NOT NULL,
    likes  INTEGER NOT NULL,
    PRIMARY KEY (id, minute)
) WITHOUT ROWID;

CREATE TABLE tl_log_transient (
    part      INTEGER NOT NULL,
    pos       INTEGER NOT NULL,
    stored_at INTEGER NOT NULL,
    PRIMARY KEY (part, pos)
);
