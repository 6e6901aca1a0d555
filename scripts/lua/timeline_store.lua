-- Replaces a cached home timeline with one built from SQL.
--
-- It is refused once fan-out has begun on changes that it lacks, since their
-- delivery may have passed this reader by. A shard that is missing, or of another
-- epoch, starts a new generation, which voids the timelines left from the old one.
--
-- KEYS[1]  the shard (hash; timeline_deliver.lua gives its fields)
-- KEYS[2]  the timeline (list; timeline_page.lua gives its layout)
-- ARGV     epoch, a random generation in case one is needed, the change number that
--          the timeline is built to, seconds to live, the floor, then ids oldest first
-- Returns  1 if stored, 0 if refused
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
