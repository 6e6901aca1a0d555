-- Drops the cached timelines that a change has made wrong, together with their readers' views. A view records whom a
-- reader follows and hides. A timeline that was built at or after its change is already right, and is kept.
--
-- The call is one batch of a fan-out round, but never the round's first or last. timeline_deliver.lua explains
-- rounds and steps.
--
-- KEYS[1]    the shard (hash)
-- KEYS[2..]  pairs of a timeline (list) and its reader's view (string)
-- ARGV       generation, from, the previous step, this step; then, for each pair, the number of its change
-- Returns    0, or -1 if the batch is out of turn
-- Cost       O(1) for each timeline
-- Rerun      is out of turn
local shard = redis.call('HMGET', KEYS[1], 'generation', 'mark', 'step')
if shard[1] ~= ARGV[1] or shard[2] ~= ARGV[2] or shard[3] ~= ARGV[3] then
  return -1
end

for pair = 1, #ARGV - 4 do
  local timeline, view = KEYS[2 * pair], KEYS[2 * pair + 1]
  local generation, built = string.match(redis.call('LINDEX', timeline, '0') or '', '^(%S+) (%d+)$')
  if generation ~= ARGV[1] or tonumber(built) < tonumber(ARGV[4 + pair]) then
    redis.call('DEL', timeline, view)
  end
end

redis.call('HSET', KEYS[1], 'step', ARGV[4])
return 0
