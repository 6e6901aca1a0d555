-- Takes, renews or gives up the right to run fan-out.
--
-- The lease only saves work: two workers at once do no harm. It runs on Redis's
-- clock, so the instances' clocks need not agree.
--
-- KEYS[1]  the lease (string: its holder)
-- ARGV     the caller's name, milliseconds to hold it (0 gives it up)
-- Returns  1 if the caller holds it now, else 0
-- Cost     O(1)
-- Rerun    renews it
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] then
  return 0
end
if ARGV[2] == '0' then
  redis.call('DEL', KEYS[1])
  return 0
end
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return 1
