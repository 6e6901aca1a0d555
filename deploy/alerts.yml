# Prometheus alert rules; see docs/monitoring.md. They expect the scrape job to be named trendline.
groups:
  - name: trendline-availability
    rules:
      - alert: TrendlineDown
        expr: up{job="trendline"} == 0 or absent(up{job="trendline"})
        for: 2m
        labels: {severity: critical}
        annotations:
          action: The instance cannot be scraped. Start it, read why it stopped in its log, or mend the scrape's address and server key.
      - alert: TrendlineNotReady
        expr: sum by (job, instance) (rate(trendline_http_request_duration_seconds_count{route="/readyz", status!="200"}[2m])) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          action: The instance fails its readiness probe. Call /readyz, whose reply has the cause.
      - alert: TrendlineDatabaseDown
        expr: trendline_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          action: Writes and timelines fail. Bring the database back; instances reconnect by themselves.
      - alert: TrendlineDatabaseReadOnly
        expr: trendline_database_writable == 0 and trendline_database_up == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          action: The database takes no writes. Point its address at the primary, or promote the standby. On Citus, a worker may be down; bring it back.
      - alert: TrendlineReplicaUnused
        expr: trendline_replicas_usable < trendline_replicas
        for: 10m
        labels: {severity: warning}
        annotations:
          action: A replica is down or behind, so the primary has its reads. The log says which, and why.
      - alert: TrendlineRedisDown
        expr: trendline_redis_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          action: Trends are stale, and the database carries the timelines. Bring Redis back, or grant the right that /v1/status names.
      - alert: TrendlineDiskFull
        expr: trendline_disk_full == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          action: Reads go on, and writes fail. Free some space, or give the volume more.
      - alert: TrendlineArchiveMissing
        expr: trendline_archive_missing == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          action: Files that the database lists are not in the archive, so exact counts lack them. Restore them, or mend its address.
      - alert: TrendlineArchiveClaimed
        expr: trendline_archive_claimed_elsewhere == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          action: Another deployment has this archive, so nothing is archived. Give each its own, or claim it with --claim-archive.
      - alert: TrendlineRedisClaimed
        expr: trendline_redis_claimed_elsewhere == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          action: Another deployment has this Redis prefix. Give each its own TRENDLINE_REDIS_PREFIX.
      - alert: TrendlineIdentityProviderDown
        expr: trendline_jwks_up == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          action: Its keys cannot be fetched, and the log has the cause. Restart no instance until they can.

  - name: trendline-requests
    rules:
      - alert: TrendlineErrors
        expr: |
          sum by (job, instance, route) (rate(trendline_http_request_duration_seconds_count{route!="/readyz", status=~"5.."}[5m]))
            / sum by (job, instance, route) (rate(trendline_http_request_duration_seconds_count[5m])) > 0.01
        for: 10m
        labels: {severity: critical}
        annotations:
          action: Over 1% of this route's requests fail. The log has each cause under its request_id.
      - alert: TrendlineSlow
        # Imports, exports, erasures, streams and exact counts are long by nature, so the routes are named.
        expr: |
          histogram_quantile(0.99, sum by (job, instance, route, le) (
            rate(trendline_http_request_duration_seconds_bucket{route=~"/v1/tweets|/v1/events|/v1/users/[^/]+/home"}[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          action: Over 1% of this route's requests take more than a second. See which of the database, Redis and the instance lacks CPU or disk.
      - alert: TrendlineEventsRefused
        expr: rate(trendline_events_refused_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          action: Events arrive faster than the database or Redis takes them. Add capacity as docs/scaling.md says.
      - alert: TrendlineScopesFull
        expr: rate(trendline_events_unscoped_total[5m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          action: A category has no place for more scopes. Raise TRENDLINE_MAX_SCOPES, or drop a combination of fields.

  - name: trendline-lags
    rules:
      - alert: TrendlineFoldLag
        expr: trendline_fold_lag_seconds > 10
        for: 5m
        labels: {severity: warning}
        annotations:
          action: Trends are behind. Give Redis more memory or CPU, or the instance more CPU.
      - alert: TrendlineFanoutLag
        expr: trendline_fanout_lag_seconds > 30
        for: 5m
        labels: {severity: warning}
        annotations:
          action: Home pages get slower. Start a worker, give Redis more memory, or raise TRENDLINE_FANOUT_RATE.
      - alert: TrendlineSearchIndexLag
        expr: trendline_search_pending_changes > 10000
        for: 10m
        labels: {severity: warning}
        annotations:
          action: Searches get slower. Start a worker, or look for the indexer's errors in its log.
      - alert: TrendlineNotificationLag
        expr: trendline_notification_pending_changes > 10000
        for: 10m
        labels: {severity: warning}
        annotations:
          action: Notifications are late. Start a worker, or look for the notifier's errors in its log.
      - alert: TrendlineTallyLag
        expr: trendline_tally_pending_changes > 10000
        for: 10m
        labels: {severity: warning}
        annotations:
          action: Links, phrases, likes and stories are late. Start a worker, or look for "held up" in its log.
      - alert: TrendlineArchiveLag
        expr: trendline_archive_lag_seconds > 900
        for: 15m
        labels: {severity: warning}
        annotations:
          action: The event log is growing in SQL. Start a worker, set TRENDLINE_ARCHIVE_URL, or mend the archive error in the worker's log.
      - alert: TrendlineRedisLosesKeys
        expr: rate(trendline_rebuilds_total[5m]) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          action: Counts are restored from SQL again and again. Give Redis more memory, and set maxmemory-policy to noeviction.

  # Every instance reports the same figures for a webhook.
  - name: trendline-webhooks
    rules:
      - alert: TrendlineWebhookLag
        expr: max by (job, webhook) (trendline_webhook_lag_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          action: Messages wait. Read last_error and paused_by in GET /v1/webhooks, and mend the receiver, resume the webhook or start a worker.
      - alert: TrendlineWebhookDropped
        expr: max by (job, webhook) (increase(trendline_webhook_dropped_total[1h])) > 0
        labels: {severity: critical}
        annotations:
          action: Messages were given up, since the backlog was full or they were three days old. Mend the receiver, and have it read what it missed from the API.

  - name: trendline-kafka
    rules:
      - alert: TrendlineKafkaDown
        expr: trendline_kafka_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          action: Events are refused. Bring the brokers back, or mend the topic, its ACL, TLS or SASL as the log says.
      - alert: TrendlineKafkaLag
        expr: sum by (job) (trendline_kafka_lag_records) > 100000
        for: 5m
        labels: {severity: warning}
        annotations:
          action: Records arrive faster than they are counted. Add workers or database capacity before retention deletes them.
      - alert: TrendlineKafkaStalled
        expr: trendline_kafka_lag_records > 0 and rate(trendline_kafka_consumed_total[5m]) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          action: Records wait and none is read. Check the database and the topic's read ACL, and end any producer's open transaction.
      - alert: TrendlineKafkaLagUnknown
        expr: trendline_kafka_consumer_up == 0 or (count by (job) (trendline_kafka_up) unless count by (job) (trendline_kafka_consumer_up))
        for: 5m
        labels: {severity: critical}
        annotations:
          action: Records may be waiting unseen. Start a worker, allow it to read the group, or bring the partitions' leaders back.
      - alert: TrendlineKafkaRecordsLost
        # A loss is usually found as an instance starts, so the counter's first sample already has it.
        expr: increase(trendline_kafka_lost_total[1h]) > 0 or (trendline_kafka_lost_total > 0 unless trendline_kafka_lost_total offset 1h)
        labels: {severity: critical}
        annotations:
          action: Kafka deleted records before they were counted, and the log has their offsets. Send them again, and lengthen the topic's retention.
      - alert: TrendlineKafkaReset
        expr: increase(trendline_kafka_resets_total[1h]) > 0 or (trendline_kafka_resets_total > 0 unless trendline_kafka_resets_total offset 1h)
        labels: {severity: warning}
        annotations:
          action: The topic was recreated or a partition cut short. The log says which; send again what had not been read.
      - alert: TrendlineKafkaRecordsSetAside
        expr: increase(trendline_kafka_set_aside_total[1h]) > 0 or (trendline_kafka_set_aside_total > 0 unless trendline_kafka_set_aside_total offset 1h)
        labels: {severity: warning}
        annotations:
          action: Bad records were not counted. Read their trendline-reason headers in the dead-letter topic, and mend the producer.
