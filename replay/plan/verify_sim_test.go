package plan_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/sessions"
)

// This file simulates a client and a vendor's cache. It shares no code with the product, and
// gives the same work under any settings, so the true saving of a change is a difference.

// simModel has dollars per million tokens. A write costs 1.25 or 2 times the input, and a read a tenth.
type simModel struct {
	id            string
	input, output float64
	// scale is its tokens for each word of a result.
	scale float64
}

var (
	simSonnet = simModel{"claude-sonnet-4-6", 3, 15, 1.2}
	simOpus   = simModel{"claude-opus-4-6", 5, 25, 1.2}
	// simNewOpus has the same prices, and a tokenizer that makes more tokens.
	simNewOpus = simModel{"claude-opus-4-7", 5, 25, 1.64}
)

type simSettings struct {
	model                  simModel
	lifetime, subLifetime  time.Duration
	window, outputCap      int
	hooked                 bool
	startup                int
	version                string
	compactsByHand, isIdle bool
}

var simUsual = simSettings{
	model: simOpus, lifetime: 5 * time.Minute, subLifetime: 5 * time.Minute,
	window: 167_000, outputCap: 30_000, startup: 20_000, version: "2.1.300",
}

// simThread is one thread being written. Its sizes are in words, and its usage in tokens.
type simThread struct {
	*Claude
	simSettings
	name string
	// changeAt, if set, is the step from which it has the settings changed.
	changeAt int
	changed  simSettings

	context, cached int
	cachedBy        simModel
	cachedUntil     time.Time
	// files has the results in the context, and calls counts all.
	files []string
	calls int
	// dollars is what it has spent from the time of the change on.
	dollars float64
}

var simChange = time.Date(2026, 6, 15, 0, 0, 0, 0, time.UTC)

// bill sends the context, and returns the usage.
func (s *simThread) bill(output int) string {
	tokens := func(words int) int { return int(float64(words) * s.model.scale) }
	read := min(s.cached, s.context)
	if s.Now.After(s.cachedUntil) || s.cachedBy != s.model {
		read = 0
	}
	write := tokens(s.context) - tokens(read)
	short, long, writeRate := write, 0, 1.25
	if s.lifetime == time.Hour {
		short, long, writeRate = 0, write, 2
	}
	if !s.Now.Before(simChange) {
		s.dollars += ((float64(tokens(read))*0.1+float64(write)*writeRate)*s.model.input + float64(tokens(output))*s.model.output) / 1e6
	}
	s.cached, s.cachedBy, s.cachedUntil = s.context, s.model, s.Now.Add(s.lifetime)
	s.context += output
	return Usage(0, write, tokens(read), tokens(output)) +
		fmt.Sprintf(`,"cache_creation":{"ephemeral_5m_input_tokens":%d,"ephemeral_1h_input_tokens":%d}`, short, long)
}

// call makes one request, whose call has a result, and returns the call's id.
func (s *simThread) call(tool, input, result string) string {
	s.calls++
	id := fmt.Sprint(s.name, "-", s.calls)
	s.Model = s.model.id
	s.Respond("m"+id, s.bill(150), fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{%s}}`, id, tool, input))
	s.Result(id, result)
	s.context += len(strings.Fields(result)) + strings.Count(result, "\n")
	return id
}

// compact pays for a summary call, which the client does not log. The agent then reads its
// last three files again.
func (s *simThread) compact(trigger string) {
	s.bill(4000)
	s.Row("system", `"subtype":"compact_boundary","compactMetadata":{"trigger":"`+trigger+`"}`)
	s.Row("user", `"isCompactSummary":true,"message":{"content":`+Quote(Sized(4000))+`}`)
	s.context = s.startup + 9000
	s.cached = s.startup * 2 / 3
	again := s.files[max(0, len(s.files)-3):]
	s.files = nil
	for _, text := range again {
		s.call("Read", `"file_path":"again.txt"`, text)
	}
}

var simWords = strings.Fields("time year people way day man thing woman life child world school state family student group " +
	"country problem hand part place case week company system program question work government number night point home water room")

// prose returns lines of ten words, each word a token.
func prose(random *rand.Rand, lines int) string {
	var text strings.Builder
	for range lines {
		for range 10 {
			text.WriteString(" " + simWords[random.IntN(len(simWords))])
		}
		text.WriteString("\n")
	}
	return text.String()
}

func (s *simThread) runCommand(output string, needsAll bool) {
	if len(output) <= s.outputCap {
		s.call("Bash", `"command":"./report"`, output)
		return
	}
	const saved = "/home/me/.claude/projects/shop/s/tool-results/out.txt"
	s.call("Bash", `"command":"./report"`, fmt.Sprintf("<persisted-output>\nOutput too large (%.1fKB). Full output saved to: %s\n\n"+
		"Preview (first 2KB):\n%s\n...\n</persisted-output>", float64(len(output))/1024, saved, output[:2000]))
	if needsAll {
		s.call("Read", `"file_path":"`+saved+`"`, output)
	}
}

// runNoisyCommand prints one line many times, which our hook folds.
func (s *simThread) runNoisyCommand(random *rand.Rand) {
	start, line := prose(random, 10), prose(random, 1)
	output := start + strings.Repeat(line, 50+random.IntN(50))
	if !s.hooked {
		s.call("Bash", `"command":"docker logs web"`, output)
		return
	}
	id := s.call("Bash", `"command":"docker logs web"`, start+line)
	answer := fmt.Sprintf(`{"sessionReplay":{"lossless":true,"bytesBefore":%d,"bytesAfter":%d}}`, len(output), len(start+line))
	s.Row("attachment", `"attachment":{"type":"hook_success","toolUseID":"`+id+`","stdout":`+Quote(answer)+`}`)
}

// work takes some steps. What they are depends on the random numbers alone.
func (s *simThread) work(random *rand.Rand, steps int) {
	s.startup += random.IntN(800)
	s.context = s.startup + 10
	s.Say("Please fix the shop.")
	for step := range steps {
		if s.changeAt > 0 && step == s.changeAt {
			s.simSettings = s.changed
			s.Now = simChange
			s.cachedUntil = s.Now.Add(time.Minute)
		}
		if pause := random.IntN(15) == 0; pause && s.isIdle {
			s.Wait(20 * time.Minute)
		}
		if float64(s.context)*s.model.scale > float64(s.window) {
			s.compact("auto")
		} else if s.compactsByHand && step%30 == 29 {
			s.compact("manual")
		}
		switch kind := random.IntN(10); {
		case kind < 2:
			s.runCommand(prose(random, 20+random.IntN(430)), random.IntN(5) == 0)
		case kind < 4:
			s.runNoisyCommand(random)
		default:
			s.files = append(s.files, prose(random, 20+random.IntN(200)))
			s.call("Read", `"file_path":"new.txt"`, s.files[len(s.files)-1])
		}
	}
	s.Respond("end"+s.name, s.bill(100))
}

func newSimThread(session, agent string, start time.Time, settings simSettings) *simThread {
	s := &simThread{Claude: NewClaude(session), simSettings: settings, name: session + agent}
	s.Now = start
	s.Extra = `"version":"` + settings.version + `",`
	if agent != "" {
		s.Extra += `"isSidechain":true,"agentId":"` + agent + `",`
		s.lifetime = settings.subLifetime
	}
	return s
}

func (s *simThread) file(project string) sessions.Source {
	text := strings.Join(s.Lines, "\n") + "\n"
	session := strings.TrimSuffix(s.name, "sub")
	text = strings.ReplaceAll(text, `"cwd":"/home/`+session+`"`, `"cwd":"/home/`+project+`"`)
	return TextFile(s.name+".jsonl", strings.ReplaceAll(text, `"uuid":"`, `"uuid":"`+s.name))
}

// simSession returns a session of the project shop, with one subagent, on some day from the change.
func simSession(day int, settings simSettings) (files []sessions.Source, dollars float64) {
	random := rand.New(rand.NewPCG(uint64(day+100), 1))
	session := fmt.Sprint("day", day)
	start := simChange.Add(time.Duration(day)*24*time.Hour + time.Hour)
	for _, part := range []struct {
		agent string
		steps int
	}{{"", 100 + random.IntN(80)}, {"sub", 25}} {
		thread := newSimThread(session, part.agent, start, settings)
		thread.work(random, part.steps)
		files = append(files, thread.file("shop"))
		dollars += thread.dollars
	}
	return files, dollars
}

// simDays returns a session for each day from one up to another, and what those from the change on cost.
func simDays(from, to int, settings simSettings) (files []sessions.Source, dollars float64) {
	for day := from; day < to; day++ {
		session, spent := simSession(day, settings)
		files = append(files, session...)
		dollars += spent
	}
	return files, dollars
}
