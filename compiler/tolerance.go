package compiler

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/plan"
)

func parseTolerance(node contract.Node) plan.Allowance {
	text := node.Text()
	if text == "" {
		return plan.Allowance{}
	}
	if strings.HasSuffix(text, "%") {
		return plan.Allowance{Share: parseShare(node, true)}
	}
	rows, err := strconv.ParseInt(text, 10, 64)
	if err != nil || rows < 0 {
		node.Errorf("tolerance is a number of rows or a percentage such as 0.5%%, not %q", text)
	}
	return plan.Allowance{Rows: rows}
}

// parseShare reads 0.1 or 10%.
func parseShare(node contract.Node, atMostWhole bool) *big.Rat {
	text := node.Text()
	share, ok := plan.ParseShare(text)
	percent := strings.HasSuffix(text, "%")
	if text != "" && (!ok || share.Sign() < 0 || (atMostWhole || !percent) && share.Cmp(big.NewRat(1, 1)) > 0) {
		node.Errorf("%q is not a share such as 0.1 or 10%%", text)
	}
	return share
}

func isNoLarger(a, b plan.Allowance) bool {
	if a.Share == nil || a.Share.Sign() == 0 {
		return a.Rows <= b.Rows
	}
	return a.Rows <= b.Rows && b.Share != nil && a.Share.Cmp(b.Share) <= 0
}
