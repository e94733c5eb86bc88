// Package profile adds up a ledger. It comes after the ledger and before the reports, and it
// prices nothing.
//
// Its four main functions each answer one question:
//
//   - [Summarize] gives the figures that are safe to publish.
//   - [NewView] gives the bill by one or two keys, such as the day or the project.
//   - [Itemize] gives the bill by what it paid for: files, commands, tools and so on.
//   - [FindLimits] gives a subscription's windows, and what used them.
//
// All four work alike. They take a stream of facts from the ledger (facts.go), choose a key and
// a kind of sum, and call groupBy. Facts come in the ledger's order, so the same ledger always
// gives the same figures, to the last bit.
//
// Only a summary is for publishing. The rest has paths, programs, ids and dates, though never
// a prompt, an answer, a result or a command's other arguments.
package profile

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"session-replay/replay/summary"
)

// adder is a pointer to a sum S of facts F. The zero value of a sum is empty.
type adder[S, F any] interface {
	*S
	add(F)
}

// group is the sum of the facts that have one key.
type group[K comparable, S any] struct {
	key K
	sum S
}

// groupBy adds each fact to the sum of its key, and returns the groups in the order in which
// their keys first came. A caller names only the kind of sum:
//
//	groupBy[spendSum](requests, agentOf)
func groupBy[S any, P adder[S, F], F any, K comparable](facts iter.Seq[F], keyOf func(F) K) []group[K, S] {
	var groups []group[K, S]
	indexes := map[K]int{}
	i := 0
	for f := range facts {
		// Most facts have the key of the one before them, and need no look-up.
		if key := keyOf(f); len(groups) == 0 || key != groups[i].key {
			var isKnown bool
			if i, isKnown = indexes[key]; !isKnown {
				i = len(groups)
				indexes[key] = i
				groups = append(groups, group[K, S]{key: key})
			}
		}
		P(&groups[i].sum).add(f)
	}
	return groups
}

// total adds all the facts to one sum.
func total[S any, P adder[S, F], F any](facts iter.Seq[F]) *S {
	sum := new(S)
	for f := range facts {
		P(sum).add(f)
	}
	return sum
}

// where returns the facts that pass a test.
func where[F any](facts iter.Seq[F], keep func(F) bool) iter.Seq[F] {
	return func(yield func(F) bool) {
		for f := range facts {
			if keep(f) && !yield(f) {
				return
			}
		}
	}
}

// toMap returns a value for each group, by its key.
func toMap[K comparable, S, V any](groups []group[K, S], valueOf func(*S) V) map[K]V {
	values := make(map[K]V, len(groups))
	for i := range groups {
		values[groups[i].key] = valueOf(&groups[i].sum)
	}
	return values
}

// rankByCost returns the names of a map's keys, the most expensive first.
func rankByCost[K comparable](costs map[K]summary.Dollars, nameOf func(K) string) []string {
	ranked := slices.SortedFunc(maps.Keys(costs), func(a, b K) int {
		return cmp.Or(cmp.Compare(costs[b], costs[a]), cmp.Compare(nameOf(a), nameOf(b)))
	})
	var names []string
	for _, key := range ranked {
		names = append(names, nameOf(key))
	}
	return slices.Compact(names)
}
