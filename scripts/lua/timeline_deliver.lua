-- Applies one batch of a fan-out round to the cached timelines of a shard. timeline_page.lua explains shards, marks,
-- generations and the layout of a timeline.
--
-- A round applies the changes (from, to] in one or more batches, each of which is named by its `step`. The first
-- batch applies only if the shard's mark is `from`. Each later batch applies only straight after the one before it,
-- and the last moves the mark to `to`. So the mark never passes a batch that a failover or a restored snapshot has
-- lost. Timelines that are not cached are skipped.
--
-- KEYS[1]    the shard (hash), with these fields besides epoch, generation and mark:
--              begun   the highest `to` of any round that has started
--              step    the last batch that was applied
--              newest  the highest id that any of the shard's timelines may hold
--              append  set while the round's ids are known to be above every id from before the round
-- KEYS[2..]  timelines (lists)
-- ARGV       generation, from, to, the previous step ("" for the first batch), this step ("" for the last), how many
--            ids a timeline keeps, the round's lowest id ("0" unless its ids rise), and its highest id. Then come
--            pairs: a number of timelines, taken from KEYS in order, and the edits to make to each of them. Edits
--            are separated by spaces: "id" adds a tweet, "-id" removes one, and "x" drops the timeline.
-- Returns    how many ids were added, or -1 if the batch is out of turn
-- Cost       O(1) for an id that is a timeline's newest; O(length) for any other
-- Rerun      is out of turn or changes nothing, because adding and removing are idempotent
local call, keys = redis.call, KEYS
local generation, from, to, previous, step, length, lowest, highest = unpack(ARGV, 1, 8)
local shard = call('HMGET', keys[1], 'generation', 'mark', 'begun', 'step', 'newest', 'append')
if shard[1] ~= generation or shard[2] ~= from or (previous ~= '' and shard[4] ~= previous) then
  return -1
end

-- Ids stay text: as numbers, neighbours above 2^53 would be equal.
local function newer(a, b)
  return #a > #b or (#a == #b and a > b)
end

local append = shard[6] == '1'
if previous == '' then
  append = newer(lowest, shard[5])
end
call('HSET', keys[1], 'begun', newer(to, shard[3]) and to or shard[3], 'step', '', 'append', append and '1' or '',
  'newest', newer(highest, shard[5]) and highest or shard[5])

local longest = length + 2 + math.floor(length / 16) -- The slack makes trimming rare.
local added = 0

-- Returns the newest entry that is not newer than id, or else the floor; and
-- whether it is the floor. It gallops from the end, where nearly all ids belong.
local function seek(key, size, id)
  local low, high = 1, 1
  while high < size - 1 and newer(call('LINDEX', key, -high), id) do
    low, high = high + 1, math.min(2 * high, size - 1)
  end
  while low < high do
    local middle = math.floor((low + high) / 2)
    if newer(call('LINDEX', key, -middle), id) then
      low = middle + 1
    else
      high = middle
    end
  end
  return call('LINDEX', key, -low), low == size - 1
end

-- Says whether a timeline was built before the round's end. One built later has no
-- deleted tweet to remove, but may hold one that was erased and imported again.
local function predatesRound(key)
  return newer(to, string.match(call('LINDEX', key, '0'), '%d+$'))
end

-- Makes edits of any kind, in any order, and returns the list's size.
local function apply(key, edits)
  local size = call('LLEN', key)
  for i = 1, size > 0 and #edits or 0 do
    if edits[i] == 'x' then
      call('DEL', key)
      return 0
    end
    local sign, id = string.match(edits[i], '^(-?)(%d+)$')
    local entry, isFloor = seek(key, size, id)
    if sign == '' and newer(id, entry) then
      size, added = call('LINSERT', key, 'AFTER', entry, id), added + 1
    elseif sign == '-' and entry == id and not isFloor and predatesRound(key) then
      size = size - call('LREM', key, '-1', id)
    end
  end
  return size
end

local first = 2
for pair = 9, #ARGV, 2 do
  local edits, plain = {}, lowest ~= '0' and not string.find(ARGV[pair + 1], '[-x]')
  for edit in string.gmatch(ARGV[pair + 1], '%S+') do
    edits[#edits + 1] = edit
  end
  for i = first, first + ARGV[pair] - 1 do
    local key, size = keys[i]
    if plain and (append or newer(edits[1], call('LINDEX', key, '-1') or '')) then
      size = call('RPUSHX', key, unpack(edits))
      added = size > 0 and added + #edits or added
    else
      size = apply(key, edits)
    end
    if size > longest then
      call('LSET', key, -2 - length, call('LINDEX', key, '0')) -- The id after the header becomes the floor.
      call('LTRIM', key, -2 - length, '-1')
    end
  end
  first = first + ARGV[pair]
end

call('HSET', keys[1], 'step', step, 'mark', step == '' and to or from)
return added
