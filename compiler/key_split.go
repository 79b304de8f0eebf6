package compiler

import (
	"fmt"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

// The most that a key is split: into 2^maxSplitBits parts, each step making 2^splitBits of one.
const (
	splitBits    = 2
	maxSplitBits = 10
)

// countExactly counts duplicates with GROUP BY. If the server runs out of memory, it splits the key by its hash and
// counts one part after the other. Equal keys fall into the same part, so the sums are exact.
func (k *key) countExactly(rows dialects.Select, counts *keyCounts) error {
	return k.countPart(rows, counts, 0, 0)
}

func (k *key) countPart(rows dialects.Select, counts *keyCounts, bits, part int) error {
	hash, hashes := k.hash()
	var err error
	if bits == 0 {
		err = k.countDuplicates(rows, counts)
	} else {
		why := fmt.Sprintf("Part %d of %d, since the whole key did not fit into the server's memory.", part+1, 1<<bits)
		err = k.countDuplicates(rows.Filtered(fmt.Sprintf("%s = %d", k.Dialect.LowBits(hash, bits), part)), counts, why)
	}
	if !isFault(faultOf(err), plan.OutOfMemory) || !hashes || bits >= maxSplitBits {
		return err
	}
	for i := range 1 << splitBits {
		if err := k.countPart(rows, counts, bits+splitBits, part|i<<bits); err != nil {
			return err
		}
	}
	return nil
}
