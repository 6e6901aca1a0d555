-- Returns the leading items of some buckets, each bucket with a weight. It reads only as many of each bucket's leading
-- members as it needs. topk_add.lua explains buckets and their error bounds.
--
-- KEYS[1..3]  three scratch keys, which no other list may use until this one is done
-- KEYS        then bucket, metadata, scratch, bucket, metadata, scratch, ... (all in one slot). These scratch keys
--             exist only during a call, so lists may share them.
-- ARGV[1]     options as a JSON object
--               k        how many items to return; 10 by default
--               weights  one for each bucket, none negative; or "decay" for 1, 1/2, 1/3, ...; all 1 by default
--               step     about the most members that one call copies or looks up; 8192 by default
--               limit    the most members that all the calls together copy or look up; 262144 by default
-- ARGV        then any items to leave out
-- Returns     "more" if the list is not done: call again, within 10 seconds, with the same keys and arguments.
--             Otherwise {exact, max_unlisted, marks, items}, in which all numbers but exact are strings:
--               exact         1 if the counts are exact and the list is the true one, or else 0
--               max_unlisted  the most that an item outside the list can have, or '' if there are weights
--               marks         each bucket's watermarks
--               items         each {member, score, approx_count, max_count}, by score and then bytewise. The true
--                             count lies between the last two. The score is the weighted sum of its lower bounds.
--             Fails with TOOLARGE past the limit or for a count of 2^53 or more, and with DAMAGED if a bucket has
--             lost one of its keys.
-- Cost        O(step * log capacity) for a call; on a skewed stream, about 4 * k members of each bucket in all
-- Rerun       goes on from where the last call stopped, or starts again
--
-- This is a threshold algorithm. In this script a bucket's head is its first members, down to some depth. The heads
-- are copied, and a weighted ZUNIONSTORE adds them up. The members outside the heads can add no more to an item than
-- `rest`, the weighted sum of each bucket's first score outside its head. So only the items within `rest` of the
-- k-th score are looked up in every bucket. If an item that is in no head could still make the list, the heads are
-- copied again, three times deeper.
--
-- Scores in the scratch sets are negated, so that ascending order puts the highest first and equal ones bytewise.

local call, scored, union, list = redis.call, KEYS[1], KEYS[2], KEYS[3]
local options, n = cjson.decode(ARGV[1]), #KEYS / 3 - 1
for name in pairs(options) do
  if name ~= 'k' and name ~= 'weights' and name ~= 'step' and name ~= 'limit' then
    return redis.error_reply('ERR unknown option ' .. name)
  end
end
local k, step, limit = tonumber(options.k or 10), tonumber(options.step or 8192), tonumber(options.limit or 262144)
if n < 1 or n > 512 or n % 1 ~= 0 or not (k and k >= 1 and k % 1 == 0 and step and step >= 1 and limit) then
  return redis.error_reply('ERR expected 3 scratch keys, 1 to 512 triples of keys, and a positive k and step')
end

local function whole(x) return string.format('%.0f', x) end
local function real(x) return string.format('%.17g', x) end

local function fail(message)
  call('UNLINK', scored, union, list)
  return redis.error_reply(message)
end

-- An item that no bucket lists has the bounds and the score in `absent`.
local buckets, marks, absent, all_exact = {}, {}, { lower = 0, upper = 0, score = 0 }, true
for i = 1, n do
  local b = { key = KEYS[3 * i + 1], meta = KEYS[3 * i + 2], head = KEYS[3 * i + 3], weight = 1 }
  if options.weights then
    b.weight = options.weights == 'decay' and 1 / i or type(options.weights) == 'table' and tonumber(options.weights[i])
    if not (b.weight and b.weight >= 0) then
      return redis.error_reply('ERR weights must be "decay", or a number from 0 up for each bucket')
    end
  end
  local fields = call('HMGET', b.meta, 'size', 'floor', 'trim', 'debt', 'owed', 'marks', 'corrected')
  b.size, b.floor, b.trim = call('ZCARD', b.key), tonumber(fields[2] or 0), tonumber(fields[3] or 0)
  b.debt, b.owed, b.corrected = tonumber(fields[4] or 0), tonumber(fields[5] or 0), fields[7] == '1'
  if b.size ~= tonumber(fields[1] or 0) then
    return fail('DAMAGED ' .. b.key .. ' has lost one of its two keys')
  end
  absent.lower, absent.upper = absent.lower - b.owed - b.debt, absent.upper + b.trim + b.floor
  absent.score = absent.score - b.weight * (b.owed + b.debt)
  buckets[i], marks[i], all_exact = b, fields[6] or '', all_exact and b.floor + b.trim + b.debt + b.owed == 0
end

-- What a list carries from call to call. `unlisted` is the highest upper bound of the scored items that were left out,
-- and `inexact` the same among those whose bounds differ. `ceiling` is what an item's upper bound can be above its sum
-- in the union. `popped` is how many candidates have been taken from the union since it was last made.
local state = cjson.decode(call('HGET', scored, 'state') or '{}')
for name, text in pairs(state) do
  state[name] = tonumber(text)
end

local function copy_afresh(depth)
  call('UNLINK', union)
  state.depth, state.next, state.rest, state.ceiling, state.cut, state.popped = depth, 1, 0, 0, 0, 0
end

if state.in_union ~= call('ZCARD', union) or state.in_list ~= call('ZCARD', list) then
  call('UNLINK', scored, list)
  state = { work = 0, unlisted = 0, inexact = 0, left_out = 0 }
  copy_afresh(math.floor(1.5 * k) + 8)
end
local pause_at = state.work + step

local function remove_from_union(members)
  for i = 1, #members, 1000 do
    call('ZREM', union, unpack(members, i, math.min(i + 999, #members)))
  end
end

-- Adds the heads of the next buckets to the union.
local function copy_heads()
  local sources, weights, copies = { union }, { 1 }, {}
  repeat
    local b, first_out = buckets[state.next], 0
    if b.size > state.depth then
      call('ZRANGESTORE', b.head, b.key, 0, state.depth - 1, 'REV')
      first_out = math.max(0, tonumber(call('ZRANGE', b.key, state.depth, state.depth, 'REV', 'WITHSCORES')[2]))
      copies[#copies + 1], state.cut = b.head, state.cut + 1
    end
    sources[#sources + 1], weights[#weights + 1] = b.size > state.depth and b.head or b.key, real(-b.weight)
    state.rest, state.ceiling = state.rest + b.weight * first_out, state.ceiling + math.max(first_out, b.trim) + b.floor
    state.next, state.work = state.next + 1, state.work + math.min(b.size, state.depth)
  until state.next > n or state.work >= pause_at

  local count = #sources
  sources[count + 1] = 'WEIGHTS'
  for i = 1, count do
    sources[count + 1 + i] = weights[i]
  end
  call('ZUNIONSTORE', union, count, unpack(sources))
  if #copies > 0 then
    call('UNLINK', unpack(copies))
  end
  if state.next > n then -- The hidden items, and those scored with shallower heads, are no candidates.
    local done = {}
    for i = 2, #ARGV do
      done[i - 1] = ARGV[i]
    end
    for _, field in ipairs(call('HKEYS', scored)) do
      done[#done + 1] = field:match('^=(.*)')
    end
    remove_from_union(done)
  end
end

local function bounds_of(member)
  local lower, upper = call('HGET', scored, '=' .. member):match('(.+) (.+)')
  return tonumber(lower), tonumber(upper)
end

local function leave_out(lower, upper)
  state.unlisted, state.left_out = math.max(state.unlisted, upper), state.left_out + 1
  if lower ~= upper then
    state.inexact = math.max(state.inexact, upper)
  end
end

-- Takes the leading candidates out of the union, looks them up in every bucket, and keeps the best k in the list.
local function score_candidates(count)
  local popped, members, offset_fields, lower, upper, score = call('ZPOPMIN', union, count), {}, {}, {}, {}, {}
  for i = 1, #popped / 2 do
    members[i], offset_fields[i] = popped[2 * i - 1], '+' .. popped[2 * i - 1]
    lower[i], upper[i], score[i] = 0, 0, 0
  end
  for _, b in ipairs(buckets) do
    local found = call('ZMSCORE', b.key, unpack(members))
    local offsets = b.trim + b.owed > 0 and call('HMGET', b.meta, unpack(offset_fields)) or {}
    for i = 1, #members do
      if found[i] then
        local sent = found[i] + 0 -- Arithmetic parses a string once, where tonumber does so twice.
        local sure = sent - (offsets[i] or 0) + b.owed
        lower[i], upper[i], score[i] = lower[i] + sure, upper[i] + sent - b.trim, score[i] + b.weight * sure
      end
    end
  end
  for i, member in ipairs(members) do
    local least, most = lower[i] + absent.lower, upper[i] + absent.upper
    call('HSET', scored, '=' .. member, whole(least) .. ' ' .. whole(most))
    if least > 0 then
      call('ZADD', list, real(-(score[i] + absent.score)), member)
    else
      leave_out(least, most)
    end
    state.huge = most >= 2 ^ 53 and 1 or state.huge
  end
  local excess = call('ZCARD', list) - k
  local beaten = excess > 0 and call('ZPOPMAX', list, excess) or {}
  for i = 1, #beaten, 2 do
    leave_out(bounds_of(beaten[i]))
  end
  state.work, state.popped = state.work + #members * n, state.popped + #members
end

local function score_at(key, rank)
  local negated = call('ZRANGE', key, rank, rank, 'WITHSCORES')[2]
  return negated and 0 - tonumber(negated)
end

-- Returns how many more candidates need scores, as far as is known now; or nil if the heads are too shallow to tell.
local function candidates_left()
  local listed, last = call('ZCARD', list), score_at(list, k - 1)
  if not last or state.left_out == 0 then
    local wanted = k + 1 - listed
    if state.cut > 0 and (score_at(union, wanted - 1) or 0) <= state.rest then
      return nil
    end
    return math.min(wanted, call('ZCARD', union))
  elseif all_exact and state.cut == 0 and not options.weights then
    -- The union has whole counts, so only its first k + 1 matter, however many items tie. Those that were scored with
    -- shallower heads are no substitute for them.
    return math.min(math.max(k + 1 - state.popped, 0), call('ZCARD', union))
  end
  local bar = last - math.abs(last) * 1e-9 - state.rest -- Sums of weighted scores differ by rounding.
  if not options.weights then -- An item that misses the list may still raise max_unlisted.
    bar = math.min(bar, math.max(state.unlisted, absent.upper) - state.ceiling + 1)
  end
  local count = call('ZCOUNT', union, '-inf', real(-bar))
  if state.cut == 0 or (bar > 0 and count <= 3 * state.depth) then
    return count
  end
end

while true do
  local count, planned = 0, 0
  if state.next > n then
    count = candidates_left()
    if count == 0 then
      break
    elseif not count then
      copy_afresh(3 * state.depth)
    end
  end
  for i = state.next, n do
    planned = planned + math.min(buckets[i].size, state.depth)
  end
  if state.work + planned + (count or 0) * n > limit then
    return fail('TOOLARGE no items lead by enough to rank them within the limit')
  elseif state.work >= pause_at then
    state.in_union, state.in_list = call('ZCARD', union), call('ZCARD', list)
    for name, number in pairs(state) do
      state[name] = real(number) -- cjson would keep only 14 digits.
    end
    call('HSET', scored, 'state', cjson.encode(state))
    for i = 1, 3 do
      call('EXPIRE', KEYS[i], 10)
    end
    return 'more'
  elseif state.next <= n then
    copy_heads()
  else
    score_candidates(math.min(count, 1000, math.ceil((pause_at - state.work) / n)))
  end
end

if state.huge or absent.upper >= 2 ^ 53 then
  return fail('TOOLARGE a count is past 2^53')
end
local top, items, tight = call('ZRANGE', list, 0, -1, 'WITHSCORES'), {}, true
for i = 1, #top, 2 do
  local lower, upper = bounds_of(top[i])
  items[#items + 1] = { top[i], real(0 - tonumber(top[i + 1])), whole(lower), whole(upper) }
  tight = tight and lower == upper
end

-- The most that an unlisted item can have if its count is uncertain. Such an item might belong in the list even if it
-- only tied with the last, unless an exact count chose the list.
local doubt, exact = math.max(state.inexact, absent.upper), all_exact
if not options.weights and not all_exact then
  local unscored = score_at(union, 0) or state.cut > 0 and 0
  doubt = math.max(doubt, unscored and math.max(unscored, 0) + state.ceiling or 0)
  local last = #items == k and tonumber(items[k][3])
  exact = tight and (doubt == 0 or last and (last > doubt or last == doubt and n == 1 and buckets[1].corrected))
end
call('UNLINK', scored, union, list)
return { exact and 1 or 0, options.weights and '' or whole(math.max(state.unlisted, absent.upper)), marks, items }
