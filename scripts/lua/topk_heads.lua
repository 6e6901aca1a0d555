-- Reads the metadata of some buckets, without their members. topk_add.lua explains buckets and their fields.
--
-- KEYS     bucket, metadata, bucket, metadata, ...
-- Returns  a list for each bucket. It is empty if the bucket does not exist. Otherwise it has the number of members,
--          and then the fields size, version, marks, floor, trim, debt, corrected, notes_version and owed. A field
--          that is absent is ''.
-- Cost     O(buckets); at most 512 buckets
-- Rerun    reads only

if #KEYS % 2 == 1 or #KEYS > 1024 then
  return redis.error_reply('ERR expected at most 512 pairs of keys')
end
local heads = {}
for i = 1, #KEYS, 2 do
  local head = {}
  if redis.call('EXISTS', KEYS[i], KEYS[i + 1]) > 0 then
    head[1] = redis.call('ZCARD', KEYS[i])
    local fields = redis.call('HMGET', KEYS[i + 1], 'size', 'version', 'marks', 'floor', 'trim', 'debt',
      'corrected', 'notes_version', 'owed')
    for j = 1, #fields do
      head[j + 1] = fields[j] or ''
    end
  end
  heads[#heads + 1] = head
end
return heads
