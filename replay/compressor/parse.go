package compressor

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Parse returns a Process for each NAME=COMMAND. It starts none of them.
func Parse(specs []string, timeout time.Duration) (processes []*Process, err error) {
	for _, spec := range specs {
		name, command, _ := strings.Cut(spec, "=")
		if name == "" || strings.ContainsAny(name, " \t") || strings.TrimSpace(command) == "" {
			return nil, fmt.Errorf("--compressor %q is not NAME=COMMAND", spec)
		}
		if slices.ContainsFunc(processes, func(p *Process) bool { return p.Name == name }) {
			return nil, fmt.Errorf("two compressors are called %q", name)
		}
		processes = append(processes, &Process{Name: name, Command: command, Timeout: timeout})
	}
	return processes, nil
}
