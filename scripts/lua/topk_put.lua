-- Replaces a whole bucket, for example with a saved copy or with an exact count. topk_add.lua explains buckets.
--
-- KEYS[1]  the bucket (sorted set)
-- KEYS[2]  its metadata (hash)
-- ARGV     the `version` that the bucket must have ('' for none), seconds until it expires, the number of members,
--          that many score/member pairs, and then the metadata as field/value pairs, which include a new `version`
-- Returns  1, or 0 if the bucket has another version and nothing was changed
-- Cost     O(members * log members)
-- Rerun    changes nothing and returns 0

local bucket, meta = KEYS[1], KEYS[2]
if (redis.call('HGET', meta, 'version') or '') ~= ARGV[1] then
  return 0
end

local function in_chunks(command, key, first, last)
  for i = first, last, 1000 do
    redis.call(command, key, unpack(ARGV, i, math.min(i + 999, last)))
  end
end

-- After a DEL, a Redis that is out of memory would let the rest through. This write it refuses.
redis.call('HSET', meta, 'version', '')
redis.call('UNLINK', bucket, meta)
local members_end = 3 + 2 * tonumber(ARGV[3])
in_chunks('ZADD', bucket, 4, members_end)
in_chunks('HSET', meta, members_end + 1, #ARGV)
redis.call('EXPIRE', bucket, ARGV[2])
redis.call('EXPIRE', meta, ARGV[2])
return 1
