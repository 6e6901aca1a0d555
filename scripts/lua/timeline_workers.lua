-- Takes, renews or gives up a worker's lease on a share of fan-out, and lists the workers that hold a lease. With the
-- workers sorted by name, shard n belongs to the worker whose index is n modulo their number.
--
-- The leases only save work, since two workers on one shard do no harm. They run on Redis's clock, so the
-- instances' clocks need not agree.
--
-- KEYS[1]  the workers (sorted set: each one's name, scored by the end of its lease)
-- ARGV     the caller's name, milliseconds to hold the lease (0 gives it up)
-- Returns  the workers' names, in no set order
-- Cost     O(workers)
-- Rerun    renews the lease
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('ZADD', KEYS[1], now + ARGV[2], ARGV[1])
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)
if ARGV[2] ~= '0' then
  redis.call('PEXPIRE', KEYS[1], ARGV[2])
end
return redis.call('ZRANGE', KEYS[1], 0, -1)
