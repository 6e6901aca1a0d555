-- Reads part of a cached home timeline.
--
-- A timeline is a list: tweet ids, newest first; then its floor; then a header,
-- "generation built". It holds every pushed tweet with an id above the floor,
-- as of change number `built` or the shard's `mark`, whichever is later.
--
-- KEYS[1]  the shard (hash: epoch, generation, mark, begun, step)
-- KEYS[2]  the timeline (list)
-- ARGV     read below this id ("" for the newest), how many ids, seconds to live ("" leaves it)
-- Returns  "epoch mark built id id ...", where the last id is a floor for those
--          before it; or nil when the timeline is missing or of another generation
-- Cost     O(count) for the newest; O(length * log length) below an id
-- Rerun    changes nothing but the expiry
local shard = redis.call('HMGET', KEYS[1], 'epoch', 'generation', 'mark')
local header = redis.call('LINDEX', KEYS[2], '-1')
if not header then
  return false
end
local generation, built = string.match(header, '^(%S+) (%d+)$')
if generation ~= shard[2] then
  return false
end
if ARGV[3] ~= '' then
  redis.call('EXPIRE', KEYS[2], ARGV[3])
end

-- Ids stay text: as numbers, neighbours above 2^53 would be equal.
local before, first = ARGV[1], 0
if before ~= '' then
  local last = redis.call('LLEN', KEYS[2]) - 1
  while first < last do
    local middle = math.floor((first + last) / 2)
    local id = redis.call('LINDEX', KEYS[2], middle)
    if #id < #before or (#id == #before and id < before) then
      last = middle
    else
      first = middle + 1
    end
  end
end

local ids = redis.call('LRANGE', KEYS[2], first, first + ARGV[2])
if ids[#ids] == header then
  ids[#ids] = nil
end
return shard[1] .. ' ' .. shard[3] .. ' ' .. built .. ' ' .. table.concat(ids, ' ')
