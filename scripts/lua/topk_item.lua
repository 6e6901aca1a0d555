-- Looks one item up in some buckets. topk_add.lua explains buckets, offsets and the fields.
--
-- KEYS     bucket, metadata, bucket, metadata, ...
-- ARGV[1]  the item
-- Returns  a list of strings for each bucket: the number of its members, the item's score, the item's offset, and
--          then the fields size, version, marks, floor, trim, debt, corrected, notes_version and owed. A value that
--          is absent is ''.
-- Cost     O(buckets); at most 512 buckets
-- Rerun    reads only

if #KEYS % 2 == 1 or #KEYS > 1024 or #ARGV ~= 1 then
  return redis.error_reply('ERR expected at most 512 pairs of keys, and one item')
end
local rows = {}
for i = 1, #KEYS, 2 do
  local row = { tostring(redis.call('ZCARD', KEYS[i])), redis.call('ZSCORE', KEYS[i], ARGV[1]) or '' }
  local fields = redis.call('HMGET', KEYS[i + 1], '+' .. ARGV[1], 'size', 'version', 'marks', 'floor', 'trim', 'debt',
    'corrected', 'notes_version', 'owed')
  for j = 1, #fields do
    row[j + 2] = fields[j] or ''
  end
  rows[#rows + 1] = row
end
return rows
