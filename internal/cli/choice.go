package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-sql/assay/internal/suggest"
)

// choice is a flag that takes one of a few words.
type choice struct {
	target *string
	words  []string
}

// choiceFlag adds such a flag, whose default is what target holds.
func choiceFlag(cmd *cobra.Command, target *string, name, shorthand, usage string, words ...string) {
	cmd.Flags().VarP(choice{target, words}, name, shorthand, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

func (c choice) String() string { return *c.target }
func (c choice) Type() string   { return strings.Join(c.words, "|") }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("it must be one of %s%s", strings.Join(c.words, ", "), suggest.Hint(word, c.words))
	}
	*c.target = word
	return nil
}
