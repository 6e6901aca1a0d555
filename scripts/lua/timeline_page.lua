-- Reads part of a cached home timeline.
--
-- Every write that affects timelines is a change, and has a number in the change log in SQL. Fan-out applies the
-- changes to the cached timelines in order. Readers are spread over shards, and a shard's `mark` is the last change
-- that has been applied to all its timelines. Its `epoch` says which history of the database those numbers belong to.
-- Its `generation` is a random name that changes whenever the shard is made anew, which invalidates older timelines.
--
-- A timeline is a list. The first element is a header, "generation built", where `built` is the change that the
-- timeline was built at. The second is the floor, and the rest are tweet ids, oldest first. The list holds every
-- tweet that fan-out pushes to this reader with an id above the floor, as of `built` or `mark`, whichever is later.
--
-- KEYS[1]  the shard (hash: epoch, generation, mark, and the fields that timeline_deliver.lua keeps)
-- KEYS[2]  the timeline (list)
-- ARGV     the id to read below ("" for the newest), how many ids to read, the timeline's new seconds to live
-- Returns  "epoch mark built id id ...", oldest first. The first id is only a floor: the reply is complete above it.
--          Returns nil if the timeline is missing, or is of another generation.
-- Cost     O(count) for the newest; O(length * log length) below an id
-- Rerun    changes nothing but the expiry
local shard = redis.call('HMGET', KEYS[1], 'epoch', 'generation', 'mark')
local header = redis.call('LINDEX', KEYS[2], '0')
if not header then
  return false
end
local generation, built = string.match(header, '^(%S+) (%d+)$')
if generation ~= shard[2] then
  return false
end
redis.call('EXPIRE', KEYS[2], ARGV[3])

-- Ids stay text: as numbers, neighbours above 2^53 would be equal.
local before, last = ARGV[1], -1
if before ~= '' then
  local first = -redis.call('LLEN', KEYS[2])
  while first < last do
    local middle = math.ceil((first + last) / 2)
    local id = redis.call('LINDEX', KEYS[2], middle)
    if #id < #before or (#id == #before and id < before) then
      first = middle
    else
      last = middle - 1
    end
  end
end

local ids = redis.call('LRANGE', KEYS[2], last - ARGV[2], last)
return shard[1] .. ' ' .. shard[3] .. ' ' .. built .. ' ' .. table.concat(ids, ' ', ids[1] == header and 2 or 1)
