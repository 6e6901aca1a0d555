/** @import { Status } from '../types.js' */

/**
 * Returns the tone, headline and detail that sum up a status. A cause comes
 * before its effects, so a lag is the headline only when nothing is down.
 * @param {Status} status
 * @param {string[]} late The gauges that are past their limits.
 */
export function verdict({ database, redis, kafka, storage, replicas, rebuilding }, late) {
  /** @type {[unknown, string, string, string][]} */
  const faults = [
    [!database.up, 'error', 'The database is down', 'Nothing can be stored until it answers again.'],
    [storage.disk_full, 'error', 'The disk is full', 'Reads work, and writes are refused until there is room.'],
    [!database.writable, 'error', 'The database takes no writes', 'It is a standby, is read-only, or lacks a Citus worker.'],
    [redis.refusal, 'error', 'Redis refuses a command', `Grant the right that it names: ${redis.refusal}.`],
    [!redis.up, 'error', 'Redis is down', 'Timelines come from SQL and trends are stale. Both recover when it returns.'],
    [storage.redis_claimed_elsewhere, 'error', 'Another deployment uses this Redis', 'Give each its own TRENDLINE_REDIS_PREFIX.'],
    [kafka.up === false, 'error', 'Kafka is down', 'The latest check of the topic failed.'],
    [kafka.consumer_up === false, 'error', 'Kafka is not being read', 'This instance is not in its group, or its partitions do not answer.'],
    [storage.archive_claimed_elsewhere, 'error', 'Another database holds the archive', 'Give each database an archive of its own.'],
    [storage.archive_missing, 'error', 'The archive lacks files', 'The database names files that are not there. Restore them from a backup.'],
    [rebuilding, 'warning', 'Rebuilding counts', 'Redis is being refilled from the log, newest first.'],
    [replicas.usable < replicas.configured, 'warning', 'A replica is not in use', `${replicas.usable} of ${replicas.configured} answer and keep up.`],
    [late.length > 0, 'warning', 'Falling behind', `Higher than it should be: ${late.join(', ').toLowerCase()}.`],
  ];
  const found = faults.filter(([present]) => present);
  if (found.length === 0) return ['good', 'All is well', 'The database and Redis answer, and counting and fan-out keep up.'];
  const [[, tone, title, detail], ...others] = found;
  return [tone, title, [detail, ...others.map((fault) => `${fault[2]}, too.`)].join(' ')];
}
