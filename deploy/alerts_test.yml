# Unit tests of alerts.yml, for "promtool test rules". Instance a has each fault, and b is healthy or only briefly at fault.
# The tests ask the ALERTS series, so each one also shows that no other alert fires.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: an instance is down
    interval: 1m
    input_series:
      - &scraped {series: 'up{job="trendline", instance="b"}', values: 1+0x130}
      - {series: 'up{job="trendline", instance="a"}', values: 0+0x10}
    promql_expr_test:
      - expr: &firing 'count by (alertname, instance) (ALERTS{alertstate="firing"})'
        eval_time: 1m
        exp_samples: []
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="TrendlineDown", instance="a"}', value: 1}

  - name: nothing is scraped
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1+0x10}
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="TrendlineDown"}', value: 1}

  - name: the database is read-only, and a replica is not used
    interval: 1m
    input_series:
      - *scraped
      - {series: 'trendline_database_up{job="trendline", instance="a"}', values: 1+0x30}
      - {series: 'trendline_database_writable{job="trendline", instance="a"}', values: 0+0x30}
      - {series: 'trendline_replicas{job="trendline", instance="a"}', values: 2+0x30}
      - {series: 'trendline_replicas_usable{job="trendline", instance="a"}', values: 1+0x30}
      - {series: 'trendline_replicas{job="trendline", instance="b"}', values: 2+0x30}
      - {series: 'trendline_replicas_usable{job="trendline", instance="b"}', values: 1 1 2+0x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 12m
        exp_samples:
          - {labels: '{alertname="TrendlineDatabaseReadOnly", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineReplicaUnused", instance="a"}', value: 1}

  - name: storage is full, missing or another deployment's
    interval: 1m
    input_series:
      - *scraped
      - {series: 'trendline_disk_full{job="trendline", instance="a"}', values: 1+0x10}
      - {series: 'trendline_disk_full{job="trendline", instance="b"}', values: 0+0x10}
      - {series: 'trendline_archive_missing{job="trendline", instance="a"}', values: 1+0x10}
      - {series: 'trendline_archive_missing{job="trendline", instance="b"}', values: 0+0x10}
      - {series: 'trendline_archive_claimed_elsewhere{job="trendline", instance="a"}', values: 1+0x10}
      - {series: 'trendline_archive_claimed_elsewhere{job="trendline", instance="b"}', values: 0+0x10}
      - {series: 'trendline_redis_claimed_elsewhere{job="trendline", instance="a"}', values: 1+0x10}
      - {series: 'trendline_redis_claimed_elsewhere{job="trendline", instance="b"}', values: 0+0x10}
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="TrendlineDiskFull", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineArchiveMissing", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineArchiveClaimed", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineRedisClaimed", instance="a"}', value: 1}

  - name: not ready
    interval: 1m
    input_series:
      - *scraped
      - {series: 'trendline_http_request_duration_seconds_count{job="trendline", instance="a", route="/readyz", status="503"}', values: 0+12x30}
      - {series: 'trendline_http_request_duration_seconds_count{job="trendline", instance="b", route="/readyz", status="503"}', values: 0 1+0x30}
      - {series: 'trendline_http_request_duration_seconds_count{job="trendline", instance="b", route="/readyz", status="200"}', values: 0+12x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="TrendlineNotReady", instance="a"}', value: 1}

  - name: a service is down
    interval: 1m
    input_series:
      - *scraped
      - {series: 'trendline_database_up{job="trendline", instance="a"}', values: 0+0x10}
      - {series: 'trendline_database_up{job="trendline", instance="b"}', values: 1+0x4 0 1+0x4}
      - {series: 'trendline_redis_up{job="trendline", instance="a"}', values: 0+0x10}
      - {series: 'trendline_redis_up{job="trendline", instance="b"}', values: 1+0x4 0 1+0x4}
      - {series: 'trendline_jwks_up{job="trendline", instance="a"}', values: 0+0x10}
      - {series: 'trendline_jwks_up{job="trendline", instance="b"}', values: 1+0x4 0 1+0x4}
    promql_expr_test:
      - expr: *firing
        eval_time: 0m
        exp_samples: []
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="TrendlineDatabaseDown", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineRedisDown", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineIdentityProviderDown", instance="a"}', value: 1}

  - name: errors
    interval: 1m
    input_series:
      - *scraped
      - {series: 'trendline_http_request_duration_seconds_count{job="trendline", instance="a", route="/v1/tweets", status="503"}', values: 0+5x30}
      - {series: 'trendline_http_request_duration_seconds_count{job="trendline", instance="a", route="/v1/tweets", status="201"}', values: 0+100x30}
      - {series: 'trendline_http_request_duration_seconds_count{job="trendline", instance="b", route="/v1/tweets", status="503"}', values: 0+1x30}
      - {series: 'trendline_http_request_duration_seconds_count{job="trendline", instance="b", route="/v1/tweets", status="400"}', values: 0+1000x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: []
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="TrendlineErrors", instance="a"}', value: 1}

  - name: latency
    interval: 1m
    input_series:
      - *scraped
      - {series: 'trendline_http_request_duration_seconds_bucket{job="trendline", instance="a", route="/v1/users/:id/home", le="1"}', values: 0+950x30}
      - {series: 'trendline_http_request_duration_seconds_bucket{job="trendline", instance="a", route="/v1/users/:id/home", le="2.5"}', values: 0+1000x30}
      - {series: 'trendline_http_request_duration_seconds_bucket{job="trendline", instance="a", route="/v1/users/:id/home", le="+Inf"}', values: 0+1000x30}
      - {series: 'trendline_http_request_duration_seconds_bucket{job="trendline", instance="b", route="/v1/tweets", le="1"}', values: 0+995x30}
      - {series: 'trendline_http_request_duration_seconds_bucket{job="trendline", instance="b", route="/v1/tweets", le="2.5"}', values: 0+1000x30}
      - {series: 'trendline_http_request_duration_seconds_bucket{job="trendline", instance="b", route="/v1/tweets", le="+Inf"}', values: 0+1000x30}
      - {series: 'trendline_http_request_duration_seconds_bucket{job="trendline", instance="b", route="/v1/import", le="1"}', values: 0+0x30}
      - {series: 'trendline_http_request_duration_seconds_bucket{job="trendline", instance="b", route="/v1/import", le="2.5"}', values: 0+1000x30}
      - {series: 'trendline_http_request_duration_seconds_bucket{job="trendline", instance="b", route="/v1/import", le="+Inf"}', values: 0+1000x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: []
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="TrendlineSlow", instance="a"}', value: 1}

  - name: counters that keep rising
    interval: 1m
    input_series:
      - *scraped
      - {series: 'trendline_events_refused_total{job="trendline", instance="a"}', values: 0+1x40}
      - {series: 'trendline_events_refused_total{job="trendline", instance="b"}', values: 0 1+0x40}
      - {series: 'trendline_events_unscoped_total{job="trendline", instance="a"}', values: 0+1x40}
      - {series: 'trendline_events_unscoped_total{job="trendline", instance="b"}', values: 0 1+0x40}
      - {series: 'trendline_rebuilds_total{job="trendline", instance="a"}', values: 0+1x40}
      - {series: 'trendline_rebuilds_total{job="trendline", instance="b"}', values: 0 1+0x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples: []
      - expr: *firing
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="TrendlineEventsRefused", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineScopesFull", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineRedisLosesKeys", instance="a"}', value: 1}

  - name: lags
    interval: 1m
    input_series:
      - *scraped
      - {series: 'trendline_fold_lag_seconds{job="trendline", instance="a"}', values: 11+0x20}
      - {series: 'trendline_fold_lag_seconds{job="trendline", instance="b"}', values: 10+0x20}
      - {series: 'trendline_fanout_lag_seconds{job="trendline", instance="a"}', values: 31+0x20}
      - {series: 'trendline_fanout_lag_seconds{job="trendline", instance="b"}', values: 30+0x20}
      - {series: 'trendline_search_pending_changes{job="trendline", instance="a"}', values: 10001+0x20}
      - {series: 'trendline_search_pending_changes{job="trendline", instance="b"}', values: 10000+0x20}
      - {series: 'trendline_notification_pending_changes{job="trendline", instance="a"}', values: 10001+0x20}
      - {series: 'trendline_notification_pending_changes{job="trendline", instance="b"}', values: 10000+0x20}
      - {series: 'trendline_tally_pending_changes{job="trendline", instance="a"}', values: 10001+0x20}
      - {series: 'trendline_tally_pending_changes{job="trendline", instance="b"}', values: 10000+0x20}
      - {series: 'trendline_archive_lag_seconds{job="trendline", instance="a"}', values: 901+0x20}
      - {series: 'trendline_archive_lag_seconds{job="trendline", instance="b"}', values: 900+0x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 16m
        exp_samples:
          - {labels: '{alertname="TrendlineFoldLag", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineFanoutLag", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineSearchIndexLag", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineNotificationLag", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineTallyLag", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineArchiveLag", instance="a"}', value: 1}

  - name: the brokers are down
    interval: 1m
    input_series:
      - *scraped
      - {series: 'trendline_kafka_up{job="trendline", instance="a"}', values: 0+0x10}
      - {series: 'trendline_kafka_consumer_up{job="trendline", instance="a"}', values: 0+0x10}
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="TrendlineKafkaDown", instance="a"}', value: 1}
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="TrendlineKafkaDown", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineKafkaLagUnknown", instance="a"}', value: 1}

  - name: one worker is denied the group
    interval: 1m
    input_series:
      - *scraped
      - {series: 'trendline_kafka_up{job="trendline", instance="a"}', values: 1+0x10}
      - {series: 'trendline_kafka_consumer_up{job="trendline", instance="a"}', values: 0+0x10}
      - {series: 'trendline_kafka_up{job="trendline", instance="b"}', values: 1+0x10}
      - {series: 'trendline_kafka_consumer_up{job="trendline", instance="b"}', values: 1+0x10}
      - {series: 'trendline_kafka_lag_records{job="trendline", instance="b"}', values: 0+0x10}
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="TrendlineKafkaLagUnknown", instance="a"}', value: 1}

  - name: no worker runs, until one starts
    interval: 1m
    input_series:
      - *scraped
      - {series: 'trendline_kafka_up{job="trendline", instance="a"}', values: 1+0x10}
      - {series: 'trendline_kafka_consumer_up{job="trendline", instance="b"}', values: _x7 1+0x3}
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="TrendlineKafkaLagUnknown"}', value: 1}
      - expr: *firing
        eval_time: 8m
        exp_samples: []

  - name: consumers fall behind
    interval: 1m
    input_series:
      - *scraped
      - {series: 'trendline_kafka_lag_records{job="trendline", instance="a"}', values: 60000+0x10}
      - {series: 'trendline_kafka_consumed_total{job="trendline", instance="a"}', values: 0+100x10}
      - {series: 'trendline_kafka_lag_records{job="trendline", instance="b"}', values: 60000+0x10}
      - {series: 'trendline_kafka_consumed_total{job="trendline", instance="b"}', values: 0+100x10}
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="TrendlineKafkaLag"}', value: 1}

  - name: an open transaction holds a few records back
    interval: 1m
    input_series:
      - *scraped
      - {series: 'trendline_kafka_lag_records{job="trendline", instance="a"}', values: 3+0x10}
      - {series: 'trendline_kafka_consumed_total{job="trendline", instance="a"}', values: 7+0x10}
      - {series: 'trendline_kafka_lag_records{job="trendline", instance="b"}', values: 0+0x10}
      - {series: 'trendline_kafka_consumed_total{job="trendline", instance="b"}', values: 7+0x10}
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 8m
        exp_samples:
          - {labels: '{alertname="TrendlineKafkaStalled", instance="a"}', value: 1}

  - name: a webhook falls behind, and then drops messages
    interval: 1m
    input_series:
      - *scraped
      - {series: 'trendline_webhook_lag_seconds{job="trendline", instance="a", webhook="down"}', values: 0+60x30}
      - {series: 'trendline_webhook_lag_seconds{job="trendline", instance="b", webhook="down"}', values: 0+60x30}
      - {series: 'trendline_webhook_lag_seconds{job="trendline", instance="b", webhook="brief"}', values: 0+60x7 0+0x22}
      - {series: 'trendline_webhook_dropped_total{job="trendline", instance="b", webhook="down"}', values: 0+0x19 40+0x10}
      - {series: 'trendline_webhook_dropped_total{job="trendline", instance="b", webhook="brief"}', values: 7+0x30}
    promql_expr_test:
      - expr: &webhooks 'count by (alertname, webhook) (ALERTS{alertstate="firing"})'
        eval_time: 9m
        exp_samples: []
      - expr: *webhooks
        eval_time: 12m
        exp_samples:
          - {labels: '{alertname="TrendlineWebhookLag", webhook="down"}', value: 1}
      - expr: *webhooks
        eval_time: 21m
        exp_samples:
          - {labels: '{alertname="TrendlineWebhookLag", webhook="down"}', value: 1}
          - {labels: '{alertname="TrendlineWebhookDropped", webhook="down"}', value: 1}

  - name: records are lost before the first scrape, and again later
    interval: 1m
    input_series:
      - *scraped
      - {series: 'trendline_kafka_lost_total{job="trendline", instance="a"}', values: 2+0x99 5+0x20}
      - {series: 'trendline_kafka_lost_total{job="trendline", instance="b"}', values: 0+0x120}
      - {series: 'trendline_kafka_resets_total{job="trendline", instance="a"}', values: 2+0x99 5+0x20}
      - {series: 'trendline_kafka_resets_total{job="trendline", instance="b"}', values: 0+0x120}
      - {series: 'trendline_kafka_set_aside_total{job="trendline", instance="a"}', values: 2+0x99 5+0x20}
      - {series: 'trendline_kafka_set_aside_total{job="trendline", instance="b"}', values: 0+0x120}
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples:
          - {labels: '{alertname="TrendlineKafkaRecordsLost", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineKafkaReset", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineKafkaRecordsSetAside", instance="a"}', value: 1}
      - expr: *firing
        eval_time: 70m
        exp_samples: []
      - expr: *firing
        eval_time: 101m
        exp_samples:
          - {labels: '{alertname="TrendlineKafkaRecordsLost", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineKafkaReset", instance="a"}', value: 1}
          - {labels: '{alertname="TrendlineKafkaRecordsSetAside", instance="a"}', value: 1}
