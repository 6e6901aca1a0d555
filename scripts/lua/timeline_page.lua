-- Reads part of a cached home timeline.
--
-- A timeline is a list: a header, "generation built"; then its floor; then tweet
-- ids, oldest first. It holds every pushed tweet with an id above the floor, as
-- of change number `built` or the shard's `mark`, whichever is later.
--
-- KEYS[1]  the shard (hash: epoch, generation, mark, and what timeline_deliver.lua keeps)
-- KEYS[2]  the timeline (list)
-- ARGV     read below this id ("" for the newest), how many ids, seconds to live
-- Returns  "epoch mark built id id ...", where the first id is a floor for those
--          after it; or nil when the timeline is missing or of another generation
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
