package redact

import (
	"fmt"
	"strconv"
	"strings"
)

// A tar archive is blocks, and each member's header is one with a magic and a checksum.
const (
	tarBlock             = 512
	tarMagic, tarMagicAt = "ustar", 257
	tarSumAt, tarSumEnd  = 148, 156
)

// withTarChecksums mends the headers among blocks, since a mask in a member's name makes its checksum wrong.
func withTarChecksums(blocks string) string {
	mended := []byte(blocks)
	for at := 0; at+tarBlock <= len(blocks); at += tarBlock {
		block := blocks[at : at+tarBlock]
		if !strings.HasPrefix(block[tarMagicAt:], tarMagic) {
			continue
		}
		stated, err := strconv.ParseInt(strings.Trim(block[tarSumAt:tarSumEnd], " \x00"), 8, 64)
		if sum := tarChecksum(block); err == nil && stated != sum {
			copy(mended[at+tarSumAt:], fmt.Sprintf("%06o\x00 ", sum))
		}
	}
	return string(mended)
}

func tarChecksum(header string) (sum int64) {
	for _, b := range []byte(header[:tarSumAt] + strings.Repeat(" ", tarSumEnd-tarSumAt) + header[tarSumEnd:]) {
		sum += int64(b)
	}
	return sum
}
