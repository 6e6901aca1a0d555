-- Takes, renews or gives up a worker's lease on a share of fan-out, and lists the
-- workers that hold one. Shard n belongs to worker n modulo their number, by name.
--
-- The leases only save work: two workers on one shard do no harm. They run on
-- Redis's clock, so the instances' clocks need not agree.
--
-- KEYS[1]  the workers (sorted set: each one's name, by when its lease ends)
-- ARGV     the caller's name, milliseconds to hold the lease (0 gives it up)
-- Returns  the names, in no set order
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
