-- +goose Up

-- A webhook's row is also the lock on its messages and bursts. Times are in Unix milliseconds.
CREATE TABLE tl_webhooks (
    name            TEXT   PRIMARY KEY,
    created_at      BIGINT NOT NULL,
    url             TEXT   NOT NULL,
    secret          TEXT   NOT NULL,
    -- The secret that was replaced at rotated_at, which also signs for a while.
    old_secret      TEXT   NOT NULL,
    rotated_at      BIGINT NOT NULL,
    -- The types of event, with spaces between them.
    events          TEXT   NOT NULL,
    -- What trend.rising watches. The category is '' without that event.
    rising_category TEXT   NOT NULL,
    rising_window   TEXT   NOT NULL,
    rising_users    BIGINT NOT NULL,
    -- '' while messages are sent.
    paused_by       TEXT   NOT NULL,
    -- The number of the newest message, and how many are waiting, were delivered and were dropped.
    last_seq        BIGINT NOT NULL,
    backlog         BIGINT NOT NULL,
    delivered       BIGINT NOT NULL,
    dropped         BIGINT NOT NULL,
    -- The rounds that have failed in a row, and when the next may start.
    failures        BIGINT NOT NULL,
    retry_at        BIGINT NOT NULL,
    last_error      TEXT   NOT NULL,
    last_error_at   BIGINT NOT NULL,
    -- The leases of the worker that sends, and of the one that looks for bursts.
    sender          TEXT   NOT NULL,
    sender_until    BIGINT NOT NULL,
    scanner         TEXT   NOT NULL,
    scanner_until   BIGINT NOT NULL
);

-- The backlog. A message names its tweet or notification, and holds no text of it.
CREATE TABLE tl_webhook_messages (
    webhook  TEXT   NOT NULL,
    seq      BIGINT NOT NULL,
    type     TEXT   NOT NULL,
    -- The number of the change that caused it, or 0 for a burst.
    origin   BIGINT NOT NULL,
    at       BIGINT NOT NULL,
    user_id  TEXT   NOT NULL,
    -- A tweet's id, a notification's key, or a burst as JSON, with a hash for an item that comes from tweets.
    subject  TEXT   NOT NULL,
    attempts BIGINT NOT NULL DEFAULT 0,
    due_at   BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (webhook, seq)
);
CREATE INDEX tl_webhook_messages_by_due ON tl_webhook_messages (webhook, due_at, seq);
CREATE INDEX tl_webhook_messages_by_user ON tl_webhook_messages (user_id, webhook) WHERE user_id <> '';

-- The bursts that have been announced, by the hashes of their series and items.
CREATE TABLE tl_webhook_bursts (
    webhook TEXT   NOT NULL,
    series  BIGINT NOT NULL,
    item    BIGINT NOT NULL,
    ends_at BIGINT NOT NULL,
    PRIMARY KEY (webhook, series, item)
);
CREATE INDEX tl_webhook_bursts_by_end ON tl_webhook_bursts (webhook, ends_at);

INSERT INTO tl_consumers SELECT 'outbox', coalesce(max(seq), 0) FROM tl_changes;
