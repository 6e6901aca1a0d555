package cursor

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"math"
	"strings"
)

const (
	tweetCursorPrefix = "c"
	userCursorPrefix  = "u"
	orderCursorPrefix = "o"
	pollIDPrefix      = "p"
	maxTokenBytes     = 256
)

func encodeToken(prefix string, payload []byte) string {
	return prefix + base64.RawURLEncoding.EncodeToString(binary.LittleEndian.AppendUint32(payload, crc32.ChecksumIEEE(payload)))
}

func decodeToken(prefix, token string) (payload []byte, ok bool) {
	return decodeTokenUpTo(prefix, token, maxTokenBytes)
}

func decodeTokenUpTo(prefix, token string, maxBytes int) (payload []byte, ok bool) {
	text, ok := strings.CutPrefix(token, prefix)
	if !ok || len(text) > maxBytes {
		return nil, false
	}
	raw, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || len(raw) < crc32.Size {
		return nil, false
	}
	payload, sum := raw[:len(raw)-crc32.Size], raw[len(raw)-crc32.Size:]
	return payload, crc32.ChecksumIEEE(payload) == binary.LittleEndian.Uint32(sum)
}

func encodeNumbers(prefix string, numbers ...int64) string {
	payload := make([]byte, 0, 64)
	for _, n := range numbers {
		payload = binary.AppendUvarint(payload, uint64(n))
	}
	return encodeToken(prefix, payload)
}

func decodeNumbers(prefix, token string, numbers ...*int64) bool {
	payload, ok := decodeToken(prefix, token)
	for _, n := range numbers {
		value, size := binary.Uvarint(payload)
		if size <= 0 || value > math.MaxInt64 {
			return false
		}
		*n, payload = int64(value), payload[size:]
	}
	return ok && len(payload) == 0
}
