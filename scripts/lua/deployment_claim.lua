#!lua flags=allow-oom
-- Reads or changes the claim, which says which deployment may use a key prefix.
--
-- The claim holds a random token that only the owner's database knows, and a lease for each running instance.
-- `since` is when the instance that wrote the token began to use the prefix, and `rotated_at` is when it wrote the
-- token. `clear_at`, if it is set, is the time from which the prefix's other keys are to be deleted, because another
-- deployment has written to them. Times are in milliseconds, on Redis's clock.
--
-- KEYS[1]  the claim (hash: token, since, rotated_at, clear_at, and lease:NAME for each instance)
-- ARGV     an action, the caller's name, the length of its lease, and then the action's own arguments:
--            read                           only returns the claim.
--            take OLD NEW SINCE DELAY       replaces the whole claim with one that has the token NEW and the
--                                           caller's lease. It sets clear_at to DELAY from now, unless DELAY is -1.
--            rotate OLD NEW SINCE           replaces the token with NEW, sets since, and renews the caller's lease.
--            renew                          renews the caller's lease.
--            taint DELAY                    sets clear_at to DELAY from now.
--            cleared CLEAR_AT               removes clear_at, if it still has this value.
--            release                        removes the caller's lease.
--          take and rotate do nothing unless the token is still OLD, which is '' for none. renew and taint do
--          nothing if there is no token.
-- Returns  the token or '', the time, since, rotated_at, clear_at, and the end of the last lease of any other
--          instance. A time that is absent is 0.
-- Cost     O(instances)
-- Rerun    changes nothing but times
local key, action, own = KEYS[1], ARGV[1], 'lease:' .. ARGV[2]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local token = redis.call('HGET', key, 'token') or ''

if (action == 'take' or action == 'rotate') and token == ARGV[4] then
  if action == 'take' then
    redis.call('DEL', key)
    if ARGV[7] ~= '-1' then
      redis.call('HSET', key, 'clear_at', now + ARGV[7])
    end
  end
  token = ARGV[5]
  redis.call('HSET', key, 'token', token, 'since', ARGV[6], 'rotated_at', now, own, now + ARGV[3])
elseif action == 'renew' and token ~= '' then
  redis.call('HSET', key, own, now + ARGV[3])
elseif action == 'taint' and token ~= '' then
  redis.call('HSET', key, 'clear_at', now + ARGV[4])
elseif action == 'cleared' and redis.call('HGET', key, 'clear_at') == ARGV[4] then
  redis.call('HDEL', key, 'clear_at')
elseif action == 'release' then
  redis.call('HDEL', key, own)
end

local times, leased_until = {}, 0
local fields = redis.call('HGETALL', key)
for i = 1, #fields, 2 do
  local name, value = fields[i], tonumber(fields[i + 1])
  if name:sub(1, 6) ~= 'lease:' then
    times[name] = value
  elseif value <= now then
    redis.call('HDEL', key, name)
  elseif name ~= own then
    leased_until = math.max(leased_until, value)
  end
end
return { token, now, times.since or 0, times.rotated_at or 0, times.clear_at or 0, leased_until }
