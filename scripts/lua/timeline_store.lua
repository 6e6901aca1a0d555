-- Replaces a cached home timeline with one that was built from SQL. timeline_page.lua explains shards, epochs,
-- generations and the layout of a timeline.
--
-- The timeline is refused if fan-out has begun to deliver changes that it lacks, because that delivery may already
-- have skipped this reader. If the shard is missing or is of another epoch, the script starts a new generation,
-- which invalidates the timelines that are left from the old one.
--
-- KEYS[1]  the shard (hash; timeline_deliver.lua gives its fields)
-- KEYS[2]  the timeline (list)
-- ARGV     the epoch, a random generation in case one is needed, the number of the last change that the timeline
--          includes, its seconds to live, its floor, and then its ids, oldest first
-- Returns  1 if the timeline was stored, or 0 if it was refused
-- Cost     O(ids)
-- Rerun    stores the same, or is refused
local epoch, generation, built, seconds, newest = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[#ARGV]
local shard = redis.call('HMGET', KEYS[1], 'epoch', 'generation', 'begun', 'newest')
if shard[1] ~= epoch then
  redis.call('HSET', KEYS[1], 'epoch', epoch, 'generation', generation, 'mark', built, 'begun', built, 'step', '')
elseif tonumber(shard[3]) > tonumber(built) then
  return 0
else
  generation = shard[2]
  if #shard[4] > #newest or (#shard[4] == #newest and shard[4] > newest) then
    newest = shard[4]
  end
end
-- This comes before the DEL because a full Redis refuses only a script's first write.
redis.call('HSET', KEYS[1], 'newest', newest, 'append', '')

redis.call('DEL', KEYS[2])
redis.call('RPUSH', KEYS[2], generation .. ' ' .. built)
for first = 5, #ARGV, 1000 do
  redis.call('RPUSH', KEYS[2], unpack(ARGV, first, math.min(first + 999, #ARGV)))
end
redis.call('EXPIRE', KEYS[2], seconds)
return 1
