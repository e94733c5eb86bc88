package bench

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"session-replay/replay/compressor"
)

// Model is a command of the system's shell that reads a prompt and prints an answer.
type Model struct {
	Command string
	// Timeout limits each answer.
	Timeout time.Duration
}

// Answers is how a model did on the samples that have a question.
type Answers struct {
	// Asked counts the questions that got an answer both times, and Failed the rest.
	Asked  int `json:"asked"`
	Failed int `json:"failed"`
	// Right counts those answered correctly from the original text. StillRight counts
	// those of them that were also right from the compressed text, and Lost names the rest.
	Right      int      `json:"right_on_original"`
	StillRight int      `json:"still_right"`
	Lost       []string `json:"lost,omitzero"`
}

// add counts a question that was answered from both texts.
func (a *Answers) add(sample string, right, stillRight bool) {
	a.Asked++
	if !right {
		return
	}
	a.Right++
	if stillRight {
		a.StillRight++
	} else {
		a.Lost = append(a.Lost, sample)
	}
}

const (
	maxAnswer = 1 << 20
	// maxFailures is how many prompts a model may fail on before its first answer.
	maxFailures = 3
)

// askAll asks each question once of the original, and once of each compressor's
// output that differs from it.
func (m *Model) askAll(ctx context.Context, c Corpus, outputs [][]string) ([]Answers, error) {
	answers := make([]Answers, len(outputs))
	failures := 0
	answered := false
	var failure error
	for i, s := range c.Samples {
		if s.Question == "" {
			continue
		}
		right, err := m.ask(ctx, s, s.Text)
		if err != nil {
			failures++
			failure = err
		}
		answered = answered || err == nil
		if ctx.Err() != nil || !answered && failures == maxFailures {
			break
		}
		for n := range answers {
			stillRight := right
			compressedErr := err
			if err == nil && outputs[n][i] != s.Text { // a second answer to the same text would only be noise
				stillRight, compressedErr = m.ask(ctx, s, outputs[n][i])
			}
			if compressedErr != nil {
				answers[n].Failed++
			} else {
				answers[n].add(s.Name, right, stillRight)
			}
		}
	}
	if ctx.Err() == nil && !answered && failure != nil {
		return nil, fmt.Errorf("the model gave no answer: %w", failure)
	}
	return answers, ctx.Err()
}

// ask reports whether the model's answer contains the right one, ignoring white space and case.
func (m *Model) ask(ctx context.Context, s Sample, text string) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, m.Timeout)
	defer cancel()
	cmd := compressor.Shell(ctx, m.Command)
	cmd.Stdin = strings.NewReader("Answer the question from this output of a tool. " +
		"Reply with the answer alone, as the output writes it.\n\n" +
		"<output>\n" + text + "\n</output>\n\nQuestion: " + s.Question + "\n")
	out, err := compressor.Run(cmd, maxAnswer, false)
	switch {
	case err != nil:
		return false, err
	case ctx.Err() != nil:
		return false, fmt.Errorf("it took over %v", m.Timeout)
	case out.Capped:
		return false, errors.New("it printed over 1 MiB")
	case out.Exit != 0:
		return false, fmt.Errorf("it ended with status %d; run it alone to see why", out.Exit)
	}
	return strings.Contains(strings.ToLower(withoutSpace(string(out.Text))), strings.ToLower(withoutSpace(s.Answer))), nil
}
