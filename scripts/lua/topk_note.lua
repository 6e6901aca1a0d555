-- Appends notes to a bucket's metadata. A note records the users and the spelling of one item, packed by the Go
-- engine. The notes belong to one call of topk_add, called a flush, which must come before this call in one MULTI.
--
-- Appended notes are pending until topk_put_notes replaces them with merged ones. They are kept in the fields
-- notes+1 to notes+16, in order, so that a reader can ask for them all by name.
--
-- KEYS[1]  the bucket's metadata (hash)
-- ARGV     the writer, run and `to` that topk_add was given, and then the packed notes
-- Returns  1 if so many notes are pending that the caller should merge them, or else 0
-- Cost     O(the length of the notes)
-- Rerun    changes nothing. Neither does a call whose flush was not applied.

local meta, writer, run, to, notes = KEYS[1], ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local slots, small, merge_at_slots, merge_at_bytes = 16, 2048, 14, 524288

local state = redis.call('HMGET', meta, '@' .. writer, 'marks', '*' .. writer, 'notes_slots', 'notes_bytes')
local applied = state[1] == run and (' ' .. state[2] .. ' '):find(' ' .. writer .. ':' .. to .. ' ', 1, true)
local flush = run .. ':' .. to
if not applied or state[3] == flush then
  return 0
end

local slot, bytes = tonumber(state[4] or 0), tonumber(state[5] or 0) + #notes
if slot == slots or (slot > 0 and redis.call('HSTRLEN', meta, 'notes+' .. slot) + #notes <= small) then
  notes = redis.call('HGET', meta, 'notes+' .. slot) .. notes
else
  slot = slot + 1
end
redis.call('HSET', meta, 'notes+' .. slot, notes, 'notes_slots', slot, 'notes_bytes', bytes, '*' .. writer, flush,
  'notes_version', flush)
return (slot >= merge_at_slots or bytes >= merge_at_bytes) and 1 or 0
