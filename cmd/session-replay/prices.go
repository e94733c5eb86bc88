package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"session-replay/categories/mask"
	"session-replay/cost"
	"session-replay/replay/report"
)

const pricesHelp = `Usage: session-replay prices [flags] [MODEL]...

Prints the price table with its dates. A MODEL is an id, or a part of some.

Examples:
  session-replay prices
  session-replay prices opus
  session-replay prices --json gpt-5.5
  session-replay prices --prices model_prices_and_context_window.json
`

const pricesUsage = "add or override prices from `FILE`; repeatable, the later on top"

// maxPriceFile is many times the size of any published price list.
const maxPriceFile = 16 << 20

func pricesCommand(_ context.Context, args []string, env environment) error {
	flags := newFlags(env, pricesHelp)
	paths := flags.StringArray("prices", nil, pricesUsage)
	asJSON := flags.Bool("json", false, "print a price file, which --prices reads")
	flags.Bool("no-color", false, noColourUsage)
	if err := parse(flags, args); err != nil {
		return err
	}
	table, err := loadPrices(*paths)
	if err != nil {
		return err
	}
	for _, warning := range priceWarnings(table, findings{}, nil) {
		env.warn(warning)
	}
	if flags.NArg() > 0 {
		if table, err = withOnlyModels(table, flags.Args()); err != nil {
			return err
		}
	}
	if *asJSON {
		return report.PricesJSON(env.stdout, table)
	}
	return report.OldPrices(env.stdout, table)
}

// withOnlyModels keeps the model that each text names, or else those whose id holds it.
func withOnlyModels(table *cost.Table, texts []string) (*cost.Table, error) {
	wanted := map[*cost.Model]bool{}
	for _, text := range texts {
		if m, ok := table.Lookup(text); ok {
			wanted[m] = true
			continue
		}
		matches := slices.DeleteFunc(table.Models(), func(m *cost.Model) bool { return !strings.Contains(m.ID, strings.ToLower(text)) })
		if len(matches) == 0 {
			return nil, wrongCall(fmt.Errorf("no price for %q\n  nearest known ids: %s\n  to replay a folder named prices, write ./prices",
				text, strings.Join(table.Nearest(text, 3), ", ")))
		}
		for _, m := range matches {
			wanted[m] = true
		}
	}
	return table.Only(slices.DeleteFunc(table.Models(), func(m *cost.Model) bool { return !wanted[m] })...), nil
}

// loadPrices puts each file on top of the built-in prices and the files before it.
func loadPrices(paths []string) (table *cost.Table, err error) {
	table = cost.Builtin()
	for _, path := range paths {
		table, err = withPriceFile(table, path)
		if err != nil {
			return nil, err
		}
	}
	return table, nil
}

func withPriceFile(table *cost.Table, path string) (*cost.Table, error) {
	if path == "" {
		return table, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, wrongCall(fmt.Errorf("--prices: %w", err))
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxPriceFile+1))
	if err != nil {
		return nil, wrongCall(fmt.Errorf("--prices: %w", err))
	}
	if len(text) > maxPriceFile {
		return nil, wrongCall(fmt.Errorf("--prices %s: over the limit of %d MiB", path, maxPriceFile>>20))
	}
	table, err = table.With(text)
	if err != nil {
		return nil, wrongCall(fmt.Errorf("--prices %s: %w", path, err))
	}
	return table, nil
}

func whatIfModels(table *cost.Table, ids []string) (models []*cost.Model, err error) {
	for _, id := range ids {
		if m, ok := table.Lookup(id); ok {
			models = append(models, m)
		} else if id == "all" {
			models = append(models, table.Newest()...)
		} else {
			return nil, wrongCall(fmt.Errorf("no price for --model %q\n  nearest known ids: %s\n"+
				"  `session-replay prices` lists them all; --prices adds others",
				id, strings.Join(table.Nearest(id, 3), ", ")))
		}
	}
	return models, nil
}

// maxPriceAge is how long a table is trusted.
const maxPriceAge = 90 * 24 * time.Hour

// priceWarnings says what the prices do not cover, and how to mend that.
func priceWarnings(table *cost.Table, notes findings, whatIfs []*cost.Model) (warnings []string) {
	var rows []string
	requests := map[string]int64{} // Two ids may differ only in what is masked.
	for id, count := range notes.Unpriced {
		requests[mask.Model(id)] += count
	}
	for _, id := range slices.Sorted(maps.Keys(requests)) {
		shown := cmp.Or(id, "a model with no readable id")
		if id != "" {
			rows = append(rows, `    {"id": "`+shown+`",`+"\n"+`     "rates": {"input": 3, "output": 15, "cache_read": 0.3,`+"\n"+
				`               "cache_write_5m": 3.75, "cache_write_1h": 6}}`)
		}
		warnings = append(warnings, fmt.Sprintf("no price for %s (requests: %d)", shown, requests[id]))
	}
	warnings = firstFew(warnings)
	if len(rows) > 0 {
		warnings = append(warnings, "a --prices file adds prices. Put the real dollars per million\ntokens in place of these examples:\n"+
			`  {"models": [`+"\n"+strings.Join(rows[:min(len(rows), maxListed)], ",\n")+"\n  ]}")
	}
	for _, warning := range table.Warnings(slices.Concat(notes.Priced, whatIfs)) {
		warnings = append(warnings, "--prices: "+mask.Name(warning))
	}
	if table.LeftOut > 0 {
		warnings = append(warnings,
			fmt.Sprintf("--prices: entries left out, as they are no chat model with a price per token: %d", table.LeftOut))
	}
	if notes.Newest.Sub(table.Date) > maxPriceAge {
		advice := "a newer release, or --prices with LiteLLM's file, has newer ones"
		if table != cost.Builtin() {
			advice = "they apply where your --prices file has none"
		}
		date := table.Date.Format(time.DateOnly)
		warnings = append(warnings, "the built-in prices are of "+date+", over 90 days before the newest request; "+advice)
	}
	return warnings
}
