-- Applies one batch of a fan-out round to the cached timelines of a shard.
--
-- A round covers the changes (from, to]. Its first batch applies only if the
-- shard's mark is `from`, each later one only straight after the one before, and
-- the last moves the mark. So a mark never vouches for a batch that a failover or
-- a restored snapshot has lost. Timelines that are not cached are skipped.
--
-- KEYS[1]    the shard (hash: epoch, generation, mark, begun, step)
-- KEYS[2..]  timelines (lists; timeline_page.lua gives their layout)
-- ARGV       generation, from, to, the previous step ("" for the first batch), this
--            step ("" for the last), the length to keep; then for each timeline its
--            edits, separated by spaces: "id" adds, "-id" removes, "x" drops the timeline
-- Returns    how many ids were added, or -1 if the batch is out of turn
-- Cost       O(1) an id that is the newest; O(length) for any other
-- Rerun      is out of turn or changes nothing: adding and removing are idempotent
local call = redis.call
local shard = call('HMGET', KEYS[1], 'generation', 'mark', 'begun', 'step')
if shard[1] ~= ARGV[1] or shard[2] ~= ARGV[2] or (ARGV[4] ~= '' and shard[4] ~= ARGV[4]) then
  return -1
end
call('HSET', KEYS[1], 'begun', tonumber(ARGV[3]) > tonumber(shard[3]) and ARGV[3] or shard[3])

local length = tonumber(ARGV[6])
local longest = length + 2 + math.floor(length / 64) -- The slack makes trimming rare.
local added = 0

-- Ids stay text: as numbers, neighbours above 2^53 would be equal.
local function newer(a, b)
  return #a > #b or (#a == #b and a > b)
end

-- Returns the newest entry that is not newer than id, and whether it is the floor.
-- It gallops from the top, where nearly all such ids belong.
local function seek(key, id)
  local floor = call('LLEN', key) - 2
  local low, high = 0, 0
  while high < floor and newer(call('LINDEX', key, high), id) do
    low, high = high + 1, math.min(2 * high + 1, floor)
  end
  while low < high do
    local middle = math.floor((low + high) / 2)
    if newer(call('LINDEX', key, middle), id) then
      low = middle + 1
    else
      high = middle
    end
  end
  return call('LINDEX', key, low), low == floor
end

local function trim(key)
  local header = call('LINDEX', key, '-1')
  call('LTRIM', key, 0, length) -- The last id that stays becomes the floor.
  call('RPUSH', key, header)
end

-- Readers with the same edits share one parse, which is most of a large fan-out.
local parsed = {}
local function parse(text)
  local edits = { rising = true }
  for edit in string.gmatch(text, '%S+') do
    if not string.find(edit, '^%d') or (#edits > 0 and not newer(edit, edits[#edits])) then
      edits.rising = false
    end
    edits[#edits + 1] = edit
  end
  parsed[text] = edits
  return edits
end

local function apply(key, edits)
  local size = 0
  for _, edit in ipairs(edits) do
    if edit == 'x' then
      call('DEL', key)
      return 0
    elseif string.sub(edit, 1, 1) == '-' then
      local id = string.sub(edit, 2)
      local entry, isFloor = seek(key, id)
      if entry == id and not isFloor then
        call('LREM', key, '1', id)
      end
    else
      local entry = seek(key, edit)
      if newer(edit, entry) then
        size, added = call('LINSERT', key, 'BEFORE', entry, edit), added + 1
      end
    end
  end
  return size
end

for i = 2, #KEYS do
  local key = KEYS[i]
  local newest = call('LINDEX', key, '0')
  if newest then
    local edits, size = parsed[ARGV[i + 5]] or parse(ARGV[i + 5])
    if edits.rising and newer(edits[1], newest) then
      size, added = call('LPUSH', key, unpack(edits)), added + #edits
    else
      size = apply(key, edits)
    end
    if size > longest then
      trim(key)
    end
  end
end

call('HSET', KEYS[1], 'step', ARGV[5], 'mark', ARGV[5] == '' and ARGV[3] or ARGV[2])
return added
