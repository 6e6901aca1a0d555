-- Returns the leading items of some small buckets, each bucket with a weight. It adds up all their members in one
-- call, so use topk_rank.lua for full buckets. topk_add.lua explains buckets and their error bounds.
--
-- KEYS[1]  a scratch key in the same slot, which the script deletes
-- KEYS     then bucket, metadata, bucket, metadata, ...
-- ARGV[1]  options as a JSON object
--            k        how many items to return; 10 by default
--            weights  one for each bucket; or "decay" for 1, 1/2, 1/3, ...; all 1 by default
--            limit    the most members that the buckets may hold in all; 262144 by default
-- Returns  {max_unlisted, versions, items}, in which numbers are strings:
--            max_unlisted  the most that an item outside the list can have
--            versions      the buckets' versions, joined with commas
--            items         each {member, score, approx_count, max_count}, by score and then bytewise
--          Fails with TOOLARGE past the limit, and with DAMAGED if a bucket has lost one of its keys.
-- Cost     O(members * log members), and O(k) for each bucket that has been trimmed
-- Rerun    changes nothing
--
-- Once a bucket has dropped members, a new member's score starts at the bucket's trim, so `score` may be too high.
-- The true count always lies between approx_count and max_count.

local scratch, options = KEYS[1], cjson.decode(ARGV[1])
for name in pairs(options) do
  if name ~= 'k' and name ~= 'weights' and name ~= 'limit' then
    return redis.error_reply('ERR unknown option ' .. name)
  end
end
local k, n = tonumber(options.k or 10), (#KEYS - 1) / 2
if n < 1 or n > 512 or n % 1 ~= 0 or not k or k < 1 or k % 1 ~= 0 then
  return redis.error_reply('ERR expected a scratch key, 1 to 512 pairs of keys, and a positive k')
end

local function whole(x) return string.format('%.0f', x) end

local members, floor, debt, unlisted, trims, owes, versions = 0, 0, 0, 0, {}, {}, {}
local trimmed = {}
for i = 1, n do
  local state = redis.call('HMGET', KEYS[2 * i + 1], 'size', 'floor', 'trim', 'debt', 'version', 'owed')
  local size = redis.call('ZCARD', KEYS[2 * i])
  if size ~= tonumber(state[1] or 0) then
    return redis.error_reply('DAMAGED ' .. KEYS[2 * i] .. ' has lost one of its two keys')
  end
  trims[i], owes[i], versions[i] = tonumber(state[3] or 0), tonumber(state[6] or 0), state[5] or ''
  if trims[i] + owes[i] > 0 then
    trimmed[#trimmed + 1] = i
  end
  members, floor, debt = members + size, floor + tonumber(state[2] or 0), debt + tonumber(state[4] or 0)
  unlisted = unlisted + trims[i]
end
if members > tonumber(options.limit or 262144) then
  return redis.error_reply('TOOLARGE the buckets hold more members than the limit')
end

-- Weights are negated, so that ascending order puts the highest score first and equal ones bytewise.
local function union(weights)
  local args = { scratch, n, [n + 3] = 'WEIGHTS' }
  for i = 1, n do
    args[2 + i] = KEYS[2 * i]
    args[n + 3 + i] = string.format('%.17g', -(weights == 'decay' and 1 / i or weights and weights[i] or 1))
  end
  redis.call('ZUNIONSTORE', unpack(args, 1, 2 * n + 3))
end

union(options.weights)
local top, items = redis.call('ZRANGE', scratch, 0, k - 1, 'WITHSCORES'), {}
if options.weights then
  union(nil)
end
for i = 1, #top, 2 do
  local member, score = top[i], -tonumber(top[i + 1])
  if score <= 0 then
    break
  end
  local sum = -tonumber(redis.call('ZSCORE', scratch, member))
  local lower, upper = sum - debt, sum + floor
  for _, j in ipairs(trimmed) do
    if redis.call('ZSCORE', KEYS[2 * j], member) then
      lower = lower - tonumber(redis.call('HGET', KEYS[2 * j + 1], '+' .. member) or 0)
    else
      lower, upper = lower - owes[j], upper + trims[j]
    end
  end
  redis.call('ZREM', scratch, member)
  items[#items + 1] = { member, string.format('%.17g', score), whole(math.max(lower, 0)), whole(upper) }
end
local runner_up = redis.call('ZRANGE', scratch, 0, 0, 'WITHSCORES')[2]
redis.call('UNLINK', scratch)
if runner_up and tonumber(runner_up) < 0 then
  unlisted = unlisted - tonumber(runner_up)
end
return { whole(unlisted + floor), table.concat(versions, ','), items }
