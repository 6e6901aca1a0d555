-- +goose Up

-- One row, which every change of the manifest updates first, as a lock.
CREATE TABLE tl_archive (
    marker         TEXT   NOT NULL, -- a file that only the archive's true home has
    expired_before BIGINT NOT NULL  -- retention has dropped counts before this minute
);
INSERT INTO tl_archive (marker, expired_before) VALUES ('', -9223372036854775807);

-- Lets instances take turns at a job. Nothing but effort depends on it.
CREATE TABLE tl_archive_turns (
    job        TEXT   PRIMARY KEY,
    busy_until BIGINT NOT NULL
);

-- The manifest. These files and tl_log together hold every event once.
CREATE TABLE tl_archive_files (
    path       TEXT    PRIMARY KEY, -- under the archive URL
    category   TEXT    NOT NULL,
    hour       TEXT    NOT NULL,    -- as in the path: 2026-03-19T18, or mixed
    min_minute BIGINT  NOT NULL,    -- its oldest and newest minute since the Unix epoch
    max_minute BIGINT  NOT NULL,
    bytes      BIGINT  NOT NULL,
    crc32c     BIGINT  NOT NULL,
    weight     BIGINT  NOT NULL,    -- the memory that its rows take while being summed
    detailed   BOOLEAN NOT NULL,    -- some row has users or a spelling
    fresh      BOOLEAN NOT NULL,    -- compaction has yet to look at it
    written_at BIGINT  NOT NULL
);
CREATE INDEX tl_archive_files_range ON tl_archive_files (category, max_minute);
CREATE INDEX tl_archive_files_hour ON tl_archive_files (category, hour);
CREATE INDEX tl_archive_files_fresh ON tl_archive_files (category, hour) WHERE fresh;

-- Files that may exist but do not count: being written, replaced or expired.
CREATE TABLE tl_archive_trash (
    path         TEXT   PRIMARY KEY,
    delete_after BIGINT NOT NULL -- 0 once its deletion has begun
);
