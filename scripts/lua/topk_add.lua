-- Adds counts to a bucket, and trims it to its capacity.
--
-- KEYS[1]  the bucket (sorted set)
-- KEYS[2]  its metadata (hash)
-- ARGV     options as a JSON object, then item/count pairs. A count is whole, and may be negative.
--            capacity   members to keep; 4096
--            ttl        seconds until the bucket expires; 7500
--            writer, from, to
--                       apply only if this writer's watermark is `from`, and move it to `to`
--            run        names the writer's present life; with `resume`, its last call must have named it too
--            floor      the most that the writer has newly held back from any one item; 0
--            debt       the most that it has newly left unretracted from any one item; 0
--            notes      the notes_version that the last ARGV, a new value for `notes`, was made from
-- Returns  "ok"; or, having changed nothing, "moved" (the watermark is elsewhere), "notes" (they have
--          changed) or "damaged" (one of the two keys is gone)
-- Cost     O(pairs * log capacity); at most twice the capacity, or 8192, pairs a call
-- Rerun    with a writer, changes nothing and returns "ok"
--
-- A score is an upper bound on what was sent for its member, as in Space-Saving: a newcomer enters at `trim`,
-- the highest score ever dropped, plus its count. No member has the score 0, so ZINCRBY's reply tells a newcomer.
--
-- The field "+member" is how far its score may be too high: that head start, plus what it may owe from an
-- earlier stay that ended with more retracted than added. What dropped members owe is kept in 256 cells, by
-- hash, so that one item's retractions cost few others anything, and those that were never dropped nothing.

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
