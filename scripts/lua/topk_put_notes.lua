-- Replaces all of a bucket's notes, the pending ones included, with notes that the caller has merged from them.
-- topk_note.lua explains notes.
--
-- KEYS[1]  the bucket's metadata (hash)
-- ARGV     the `notes_version` that the caller read, then field/value pairs, which include a new `notes_version`
-- Returns  1, or 0 if the notes have another version and nothing was changed
-- Cost     O(the length of the notes)
-- Rerun    changes nothing and returns 0

local meta = KEYS[1]
local state = redis.call('HMGET', meta, 'notes_version', 'notes_slots', 'notes_parts')
if state[1] ~= ARGV[1] then
  return 0
end

-- A Redis that is out of memory refuses this first write, or else none.
redis.call('HSET', meta, 'notes_slots', 0)
local old = { 'notes', 'notes_slots', 'notes_bytes', 'notes_parts' }
for slot = 1, tonumber(state[2] or 0) do
  old[#old + 1] = 'notes+' .. slot
end
for part = 0, tonumber(state[3] or 0) - 1 do
  old[#old + 1] = 'notes:' .. part
end
redis.call('HDEL', meta, unpack(old))
redis.call('HSET', meta, unpack(ARGV, 2))
return 1
