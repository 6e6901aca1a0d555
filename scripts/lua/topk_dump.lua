-- Reads a whole bucket at one moment. topk_add.lua explains buckets and their fields.
--
-- KEYS[1]  the bucket (sorted set)
-- KEYS[2]  its metadata (hash)
-- Returns  two lists: the bucket's member/score pairs, and the metadata's field/value pairs
-- Cost     O(capacity)
-- Rerun    reads only

return { redis.call('ZRANGE', KEYS[1], 0, -1, 'WITHSCORES'), redis.call('HGETALL', KEYS[2]) }
