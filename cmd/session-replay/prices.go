package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"session-replay/cost"
	"session-replay/replay/report"
)

const pricesHelp = `Usage: session-replay prices [--prices FILE]

Prints the price table with its dates.
`

// maxPriceFile is many times the size of any published price list.
const maxPriceFile = 16 << 20

func pricesCommand(_ context.Context, args []string, w world) error {
	flags := newFlags(w, pricesHelp)
	path := flags.String("prices", "", "add or override prices from `FILE`")
	if err := parse(flags, args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return wrongCall(errors.New("prices takes no path; to replay a folder of that name, write ./prices"))
	}
	table, err := loadPrices(*path)
	if err != nil {
		return err
	}
	return report.Prices(w.stdout, table)
}

func loadPrices(path string) (*cost.Table, error) {
	if path == "" {
		return cost.Builtin(), nil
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
	table, err := cost.Builtin().With(text)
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
			return nil, wrongCall(fmt.Errorf("no price for --model %q\n  nearest known ids: %s\n  `session-replay prices` lists them all; --prices adds others",
				id, strings.Join(table.Nearest(id, 3), ", ")))
		}
	}
	return models, nil
}
