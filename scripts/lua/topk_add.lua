-- Adds counts to a bucket, and then drops its lowest members until it fits its capacity.
--
-- A bucket is a sorted set of the leading items of one minute or hour, with a hash of metadata. A negative count is
-- a retraction. Four fields of the metadata bound the error of the counts, and are 0 while the bucket is exact:
--   floor  the most events of any one item that writers have not sent, because they send only their leading items
--   debt   the most retractions of any one item that writers have not sent
--   trim   the highest score that the bucket has dropped
--   owed   the most by which an item's retractions may have outnumbered its events when the bucket dropped it
-- The field `marks` has a watermark for each writer: the position in the writer's own input up to which the bucket
-- has counted. The field `notes` has the items' users and spellings, packed by the Go engine.
--
-- KEYS[1]  the bucket (sorted set)
-- KEYS[2]  its metadata (hash)
-- ARGV     options as a JSON object, then item/count pairs. A count is a whole number, and may be negative.
--            capacity   how many members to keep; 4096 by default
--            ttl        seconds until the bucket expires; 7500 by default
--            writer, from, to
--                       apply the counts only if this writer's watermark is `from`, and move it to `to`
--            run        a name that the writer changes whenever it starts counting afresh
--            resume     if true, apply the counts only if the writer's last call had the same `run`
--            floor      the most that the writer has newly held back from any one item; 0 by default
--            debt       the most that it has newly left unretracted from any one item; 0 by default
--            notes      makes the last ARGV the new value of `notes`, if notes_version still equals this option
-- Returns  "ok". Or, having changed nothing: "moved" if the watermark or the run differs, "notes" if the notes have
--          changed, or "damaged" if one of the two keys is gone.
-- Cost     O(pairs * log capacity). A call takes at most twice the capacity in pairs, or 8192 if that is more.
-- Rerun    with a writer, changes nothing and returns "ok"
--
-- As in the Space-Saving algorithm, a score is an upper bound on what was sent for its member. A new member may have
-- been dropped before, so it enters at `trim` plus its count. No member has the score 0, so a reply of ZINCRBY that
-- equals the count shows that the member is new.
--
-- The field "+member" is the member's offset: how far its score may be too high. The offset is the trim that the
-- member entered at, plus its deficit if it was dropped earlier with more retractions than events. Deficits are kept
-- in 256 fields named "-XX", called cells, by the hash of the item, and `owed_base` stands for a cell that is absent.
-- So one item's retractions loosen the bounds of few other items, and never those of a member that has stayed in.

local bucket, meta = KEYS[1], KEYS[2]
local options = cjson.decode(ARGV[1])
local capacity, ttl = tonumber(options.capacity or 4096), tonumber(options.ttl or 7500)
local last = options.notes and #ARGV - 1 or #ARGV

local function whole(n) return string.format('%.0f', n) end
local function is_whole(n) return n and n % 1 == 0 end

-- Redis does not undo a script that fails, so all is checked before the first write.
for name in pairs(options) do
  if not string.find(' capacity ttl writer from to run resume floor debt notes ', ' ' .. name .. ' ', 1, true) then
    return redis.error_reply('ERR unknown option ' .. name)
  end
end
local more_floor, more_debt = tonumber(options.floor or 0), tonumber(options.debt or 0)
if not (is_whole(capacity) and capacity > 0 and is_whole(ttl) and ttl > 0 and ttl < 2 ^ 31) then
  return redis.error_reply('ERR capacity and ttl must be positive whole numbers')
elseif not (is_whole(more_floor) and more_floor >= 0 and is_whole(more_debt) and more_debt >= 0) then
  return redis.error_reply('ERR floor and debt must be whole numbers, 0 or more')
elseif last % 2 == 0 or last > 1 + 4 * math.max(capacity, 4096) then
  return redis.error_reply('ERR expected item/count pairs, and at most twice the capacity of them')
end
local counts = {}
for i = 3, last, 2 do
  local n = tonumber(ARGV[i])
  if not n or n % 1 ~= 0 then
    return redis.error_reply('ERR a count must be a whole number')
  end
  counts[#counts + 1] = n
end

local writer, run = tostring(options.writer or ''), tostring(options.run or '')
local state = redis.call('HMGET', meta, 'size', 'floor', 'trim', 'debt', 'marks', 'version', 'notes_version',
  '@' .. writer, 'owed', 'owed_base')
if redis.call('ZCARD', bucket) ~= tonumber(state[1] or 0) then
  return 'damaged'
end
local trim, debt, marks = tonumber(state[3] or 0), tonumber(state[4] or 0) + more_debt, state[5] or ''

if writer ~= '' then
  local from, to = tonumber(options.from or ''), tonumber(options.to or '')
  if writer:find('[ :]') or not (is_whole(from) and is_whole(to) and from >= 0 and to > from) then
    return redis.error_reply('ERR a writer has no space or colon, and needs whole numbers with from < to')
  end
  local at, others = 0, {}
  for name, position in marks:gmatch('([^ :]+):(%d+)') do
    if name == writer then
      at = tonumber(position)
    else
      others[#others + 1] = name .. ':' .. position
    end
  end
  if at == to and state[8] == run then
    return 'ok'
  elseif at ~= from or (options.resume and state[8] ~= run) then
    return 'moved'
  end
  others[#others + 1] = writer .. ':' .. whole(to)
  marks = table.concat(others, ' ')
end
if options.notes and options.notes ~= (state[7] or '') then
  return 'notes'
end

-- A Redis that is out of memory refuses this first write, or else none.
local version = redis.sha1hex((state[6] or '') .. ARGV[1]):sub(1, 16)
redis.call('HSET', meta, 'version', version, 'marks', marks, '@' .. writer, run, 'corrected', 0)
if options.notes then
  redis.call('HSET', meta, 'notes', ARGV[#ARGV], 'notes_version', version)
end

local function in_chunks(command, key, values)
  for i = 1, #values, 1000 do
    redis.call(command, key, unpack(values, i, math.min(i + 999, #values)))
  end
end

local call, head_start, entered = redis.call, whole(trim), {}
local owed = tonumber(state[9] or 0) -- the deepest cell

local function cell(item)
  local field = '-' .. redis.sha1hex(item):sub(1, 2)
  return tonumber(call('HGET', meta, field) or state[10] or 0), field
end

local function settle(item, score)
  local due = (entered[item] or tonumber(call('HGET', meta, '+' .. item) or 0)) - score
  if due > 0 then
    local before, field = cell(item)
    call('HSET', meta, field, whole(math.max(before, due)))
    owed = math.max(owed, due)
  end
end

for i = 1, #counts do
  local item = ARGV[2 * i]
  local score = tonumber(call('ZINCRBY', bucket, ARGV[2 * i + 1], item))
  if score == counts[i] and trim + owed > 0 then
    score, entered[item] = tonumber(call('ZINCRBY', bucket, head_start, item)), trim + (owed > 0 and cell(item) or 0)
  end
  if score == 0 then
    settle(item, 0)
    entered[item] = nil
    call('ZREM', bucket, item)
    call('HDEL', meta, '+' .. item)
  end
end

local size, new_trim = call('ZCARD', bucket), trim
if size > capacity then
  local dropped, fields = call('ZRANGE', bucket, 0, size - capacity - 1, 'WITHSCORES'), {}
  local greatest_offset = trim + owed
  for i = 1, #dropped, 2 do
    local item, score = dropped[i], tonumber(dropped[i + 1])
    if score < greatest_offset then
      settle(item, score)
    end
    if greatest_offset > 0 then
      fields[#fields + 1], entered[item] = '+' .. item, nil
    end
  end
  call('ZREMRANGEBYRANK', bucket, 0, size - capacity - 1)
  in_chunks('HDEL', meta, fields)
  size, new_trim = capacity, math.max(trim, tonumber(dropped[#dropped]))
end

local offsets = {}
for item, offset in pairs(entered) do
  offsets[#offsets + 1] = '+' .. item
  offsets[#offsets + 1] = offset == trim and head_start or whole(offset)
end
in_chunks('HSET', meta, offsets)
call('HSET', meta, 'size', size, 'floor', whole(tonumber(state[2] or 0) + more_floor), 'trim', whole(new_trim),
  'debt', whole(debt), 'owed', whole(owed))
call('EXPIRE', bucket, ttl)
call('EXPIRE', meta, ttl)
return 'ok'
