package replay

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"session-replay/cost"
	"session-replay/replay/internal/levers"
)

// Merge adds up the summaries of disjoint sessions, in any order and grouping.
// Estimates keep the scales that they were made with. What not all of them have is
// left out, and the notes say so. The inputs are not changed, and may share memory
// with the result.
func Merge(summaries ...Summary) (sum Summary, notes []string, err error) {
	if len(summaries) == 0 {
		return sum, nil, errors.New("there is nothing to merge")
	}
	m := merger{map[string]bool{}, map[string]bool{}}
	sum = summaries[0]
	for _, s := range summaries[1:] {
		if s.Tokenizer != sum.Tokenizer {
			return Summary{}, nil, fmt.Errorf("tokens of %v and of %v cannot be added: export all with one --tokenizer", sum.Tokenizer, s.Tokenizer)
		}
		if sum = m.pair(sum, s); inRange(reflect.ValueOf(sum), "") != nil {
			return Summary{}, nil, errors.New("the sum is absurdly large")
		}
	}
	if len(summaries) > 1 {
		sum.settle(summaries)
	}
	if len(m.missing) > 0 {
		m.notes["left out, as not every summary has them: "+strings.Join(slices.Sorted(maps.Keys(m.missing)), ", ")] = true
	}
	return sum, slices.Sorted(maps.Keys(m.notes)), nil
}

// merger collects sentences, and the keys that not every summary has.
type merger struct{ notes, missing map[string]bool }

func (m merger) pair(a, b Summary) Summary {
	if a.Costs != InDollars || b.Costs != InDollars {
		m.notes["costs and usage are left out: shares of different bills (--no-cost) cannot be added"] = true
		a, b = countsOnly(a), countsOnly(b)
	}
	sum, _ := reflect.TypeAssert[Summary](m.add(reflect.ValueOf(a), reflect.ValueOf(b), "", false))
	sum.Merged, sum.Lossless = max(a.Merged, 1)+max(b.Merged, 1), a.Lossless && b.Lossless
	if a.Lossless != b.Lossless {
		m.notes["only some were made with --lossless, so the savings are a mix"] = true
	}
	if a.Synthetic != b.Synthetic {
		m.notes["some are of generated sessions (--demo), so the sum is labelled as synthetic"] = true
	}
	if len(sum.Compressors) > 0 {
		m.notes["compressors have no names here: those with the same number are taken to be the same"] = true
	}
	maps.DeleteFunc(sum.WhatIf, func(name cost.Name, _ WhatIf) bool {
		unnamed := strings.HasPrefix(name.String(), "other")
		if unnamed {
			m.notes["what_if is left out for models outside the built-in table, which may not be the same"] = true
		}
		return unnamed
	})
	m.commonSettings(&sum, a.LeverSettings, b.LeverSettings)
	return sum
}

func countsOnly(s Summary) Summary {
	s = inShares(s, 0)
	s.Costs, s.WhatIf = LeftOut, map[cost.Name]WhatIf{}
	s.Attribution, s.Levers, s.LeverSettings = nil, nil, nil
	return s
}

// commonSettings leaves out the levers that were replayed with different settings.
func (m merger) commonSettings(sum *Summary, a, b *LeverSettings) {
	if sum.LeverSettings = nil; a == nil || b == nil {
		return
	}
	same := func(lever Lever, x, y int) int {
		if x == y {
			return x
		}
		m.notes["the levers "+lever.String()+" and combined are left out: their settings differ"] = true
		delete(sum.Levers, lever)
		delete(sum.Levers, levers.Combined)
		return 0
	}
	sum.LeverSettings = &LeverSettings{
		same(levers.OutputCap, a.OutputCap, b.OutputCap), same(levers.ClearStale, a.StaleAfter, b.StaleAfter),
		same(levers.ClearStale, a.ClearBatch, b.ClearBatch), same(levers.CompactEarlier, a.SummaryTokens, b.SummaryTokens),
		same(levers.KeepAlive, a.Pings, b.Pings),
	}
}

// add sums two values field by field. A count is an int64 and an amount is Dollars;
// any other number is the first one's, until settle derives it. A map has the keys
// of either, unless its field is tagged merge:"common".
func (m merger) add(a, b reflect.Value, path string, common bool) reflect.Value {
	sum := reflect.New(a.Type()).Elem()
	leftOut := func(path string) { m.missing[path[1:]] = true }
	switch kind := a.Kind(); {
	case kind == reflect.Int64:
		sum.SetInt(a.Int() + b.Int())
	case a.Type() == reflect.TypeFor[Dollars]():
		sum.SetFloat(math.Round((a.Float()+b.Float())*1e6) / 1e6)
	case kind == reflect.Bool:
		sum.SetBool(a.Bool() || b.Bool())
	case kind == reflect.Struct:
		for i := range a.NumField() {
			field := a.Type().Field(i)
			sum.Field(i).Set(m.add(a.Field(i), b.Field(i), strings.TrimSuffix(path+"."+keyOf(field), "."), field.Tag.Get("merge") == "common"))
		}
	case kind != reflect.Pointer && kind != reflect.Map:
		sum.Set(a)
	case a.IsNil() != b.IsNil():
		leftOut(path)
	case a.IsNil():
	case kind == reflect.Pointer:
		sum.Set(m.add(a.Elem(), b.Elem(), path, false).Addr())
	default:
		sum.Set(reflect.MakeMap(a.Type()))
		for _, key := range slices.Concat(a.MapKeys(), b.MapKeys()) {
			x, y, inner := a.MapIndex(key), b.MapIndex(key), fmt.Sprint(path, ".", key)
			switch {
			case x.IsValid() && y.IsValid():
				sum.SetMapIndex(key, m.add(x, y, inner, false))
			case common:
				leftOut(inner)
			case x.IsValid():
				sum.SetMapIndex(key, x)
			default:
				sum.SetMapIndex(key, y)
			}
		}
	}
	return sum
}

// settle derives the figures of a sum that cannot be added.
func (s *Summary) settle(parts []Summary) {
	for name, use := range s.ByModel {
		weighted := 0.0
		for _, part := range parts {
			weighted += math.Round(part.ByModel[name].TokenScale*1e4) * float64(part.ByModel[name].Requests)
		}
		use.TokenScale = math.Round(weighted/float64(max(use.Requests, 1))) / 1e4
		s.ByModel[name] = use
	}
	if r := s.Levers[levers.CompactEarlier]; r.Sweep != nil && len(r.Sweep) == 0 {
		delete(s.Levers, levers.CompactEarlier)
	}
	for lever, r := range s.Levers {
		r.settle(lever)
		s.Levers[lever] = r
	}
}
