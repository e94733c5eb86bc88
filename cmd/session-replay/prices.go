package main

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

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
	env.warn(priceFileWarnings(table, nil)...)
	if flags.NArg() > 0 {
		if table, err = withOnlyModels(table, flags.Args()); err != nil {
			return err
		}
	}
	if *asJSON {
		return report.PricesJSON(env.stdout, table)
	}
	return report.Prices(table).WriteText(env.stdout, report.Terminal{})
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
			return nil, wrongCall("no price for %q\n  nearest known ids: %s\n  to replay a folder named prices, write ./prices",
				text, strings.Join(table.Nearest(text, 3), ", "))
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
		return nil, wrongCall("--prices: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxPriceFile+1))
	if err != nil {
		return nil, wrongCall("--prices: %w", err)
	}
	if len(text) > maxPriceFile {
		return nil, wrongCall("--prices %s: over the limit of %d MiB", path, maxPriceFile>>20)
	}
	table, err = table.With(text)
	if err != nil {
		return nil, wrongCall("--prices %s: %w", path, err)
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
			return nil, wrongCall("no price for --model %q\n  nearest known ids: %s\n"+
				"  `session-replay prices` lists them all; --prices adds others",
				id, strings.Join(table.Nearest(id, 3), ", "))
		}
	}
	return models, nil
}
