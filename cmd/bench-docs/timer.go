package main

import (
	"context"
	"fmt"
	"math"
	"os/exec"
	"reflect"
	"runtime"
	"slices"
	"time"
)

// cost is what a command took, in seconds and megabytes.
type cost struct {
	CPU    float64 `json:"cpu_s"`
	Wall   float64 `json:"wall_s"`
	Memory float64 `json:"peak_mb"`
}

// contender is a command, and where its median cost goes. It has no environment
// but its own, so it cannot find this machine's sessions.
type contender struct {
	into      *cost
	env, args []string
}

// race runs some commands in turn, several times over, so that a machine whose
// speed drifts treats them alike. A first round warms the file cache.
func race(ctx context.Context, rounds int, all ...contender) error {
	costs := make([][]cost, len(all))
	for range 1 + rounds {
		for i, c := range all {
			cmd, start := exec.CommandContext(ctx, c.args[0], c.args[1:]...), time.Now()
			if cmd.Env = c.env; cmd.Run() != nil {
				return fmt.Errorf("%q did not succeed: %v", c.args, cmd.ProcessState)
			}
			state := cmd.ProcessState
			took := cost{CPU: (state.UserTime() + state.SystemTime()).Seconds(), Wall: time.Since(start).Seconds()}
			if peak := reflect.ValueOf(state.SysUsage()).Elem().FieldByName("Maxrss"); runtime.GOOS == "linux" {
				took.Memory = float64(peak.Int()) * 1024 / 1e6
			}
			costs[i] = append(costs[i], took)
		}
	}
	for i, c := range all {
		of := func(figure func(cost) float64) float64 {
			var figures []float64
			for _, took := range costs[i][1:] {
				figures = append(figures, figure(took))
			}
			return median(figures)
		}
		*c.into = cost{of(func(c cost) float64 { return c.CPU }), of(func(c cost) float64 { return c.Wall }), of(func(c cost) float64 { return c.Memory })}
	}
	return nil
}

func median(figures []float64) float64 {
	slices.Sort(figures)
	return math.Round(figures[len(figures)/2]*1e3) / 1e3
}
