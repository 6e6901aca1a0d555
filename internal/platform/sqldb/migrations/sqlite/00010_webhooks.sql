-- +goose Up

-- The same schema as for PostgreSQL, whose file explains it.

CREATE TABLE tl_webhooks (
    name            TEXT    PRIMARY KEY,
    created_at      INTEGER NOT NULL,
    url             TEXT    NOT NULL,
    secret          TEXT    NOT NULL,
    old_secret      TEXT    NOT NULL,
    rotated_at      INTEGER NOT NULL,
    events          TEXT    NOT NULL,
    rising_category TEXT    NOT NULL,
    rising_window   TEXT    NOT NULL,
    rising_users    INTEGER NOT NULL,
    paused_by       TEXT    NOT NULL,
    last_seq        INTEGER NOT NULL,
    backlog         INTEGER NOT NULL,
    delivered       INTEGER NOT NULL,
    dropped         INTEGER NOT NULL,
    failures        INTEGER NOT NULL,
    retry_at        INTEGER NOT NULL,
    last_error      TEXT    NOT NULL,
    last_error_at   INTEGER NOT NULL,
    sender          TEXT    NOT NULL,
    sender_until    INTEGER NOT NULL,
    scanner         TEXT    NOT NULL,
    scanner_until   INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE tl_webhook_messages (
    webhook  TEXT    NOT NULL,
    seq      INTEGER NOT NULL,
    type     TEXT    NOT NULL,
    origin   INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    user_id  TEXT    NOT NULL,
    subject  TEXT    NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    due_at   INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (webhook, seq)
) WITHOUT ROWID;
CREATE INDEX tl_webhook_messages_by_due ON tl_webhook_messages (webhook, due_at, seq);
CREATE INDEX tl_webhook_messages_by_user ON tl_webhook_messages (user_id, webhook) WHERE user_id <> '';

CREATE TABLE tl_webhook_bursts (
    webhook TEXT    NOT NULL,
    series  INTEGER NOT NULL,
    item    INTEGER NOT NULL,
    ends_at INTEGER NOT NULL,
    PRIMARY KEY (webhook, series, item)
) WITHOUT ROWID;
CREATE INDEX tl_webhook_bursts_by_end ON tl_webhook_bursts (webhook, ends_at);

INSERT INTO tl_consumers SELECT 'outbox', coalesce(max(seq), 0) FROM tl_changes;
