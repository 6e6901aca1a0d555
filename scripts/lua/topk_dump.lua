-- Reads a whole bucket at one moment.
--
-- KEYS[1]  the bucket (sorted set)
-- KEYS[2]  its metadata (hash)
-- Returns  two lists: member/score pairs, and field/value pairs
-- Cost     O(capacity)
-- Rerun    reads only

return { redis.call('ZRANGE', KEYS[1], 0, -1, 'WITHSCORES'), redis.call('HGETALL', KEYS[2]) }
