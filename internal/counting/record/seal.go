package record

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/klauspost/compress/s2"
)

const (
	version    = 1
	headerSize = 5
	maxSize    = 256 << 20 // unpacked
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Seal returns the stored form of a record: a version byte, the CRC-32C of the
// rest, and the record as one S2 block.
func Seal(data []byte) []byte {
	out := make([]byte, headerSize+s2.MaxEncodedLen(len(data)))
	block := s2.Encode(out[headerSize:], data)
	out[0] = version
	binary.LittleEndian.PutUint32(out[1:], crc32.Checksum(block, castagnoli))
	return out[:headerSize+len(block)]
}

// Unseal undoes Seal.
func Unseal(sealed []byte) ([]byte, error) { return UnsealInto(nil, sealed) }

// UnsealInto is Unseal into the memory of buf, if that has room.
func UnsealInto(buf, sealed []byte) ([]byte, error) {
	if len(sealed) < headerSize {
		return nil, ErrCorrupt
	}
	if sealed[0] != version {
		return nil, fmt.Errorf("log record has format version %d, but this program knows only %d", sealed[0], version)
	}
	block := sealed[headerSize:]
	size, err := s2.DecodedLen(block)
	if err != nil || size > maxSize || binary.LittleEndian.Uint32(sealed[1:]) != crc32.Checksum(block, castagnoli) {
		return nil, ErrCorrupt
	}
	data, err := s2.Decode(buf, block)
	if err != nil {
		return nil, ErrCorrupt
	}
	return data, nil
}
