package record

import (
	"cmp"
	"context"
	"time"

	"session-replay/categories"
	"session-replay/sessions"
)

// LiveContext is the last context of one file's main thread. Its parts are sized by how
// the recorded prompt grew, so no token is counted.
type LiveContext struct {
	// Project is the first working folder that the file names.
	Project string
	// Parts is in the order of the prompt. It leaves out the context's first prompt.
	Parts []LivePart
	// Prompt is the size of the last request's, which was made at LastRequest. Both are zero
	// if the context has had no request.
	Prompt      int64
	LastRequest time.Time
	// SummedPrompt adds up the prompts of all the passes that wrote the last response.
	SummedPrompt int64
	// HourCache is set if the latest cache write was for an hour.
	HourCache bool
}

// LivePart is some billed tokens of a prompt. Subject is zero if they have no name.
type LivePart struct {
	Subject SubjectID
	Tokens  float64

	// result is zero unless the part is one.
	result sessions.ID
	bytes  float64
}

const (
	// usualTokensPerByte is for tool output and a recent model.
	usualTokensPerByte = 0.4
	// imageBytes is a text of about as many tokens as a large image.
	imageBytes = 4000
)

// ReadLiveContext reads as much of a file as it can.
func ReadLiveContext(file sessions.Source, names *NameWriter) LiveContext {
	s := liveSizer{namer: newNamer(names), calls: newPendingCalls()}
	s.places = map[sessions.ID]int{}
	// What came before a fault still counts.
	_ = file.Read(context.Background(), sessions.ReadOptions{Names: true}, s.add, func(t sessions.Transcript) {
		s.Project = cmp.Or(s.Project, t.Project)
	})
	replaced := s.namer.replacements()
	for i, part := range s.Parts {
		s.Parts[i].Subject = cmp.Or(replaced[part.Subject], part.Subject)
	}
	return s.LiveContext
}

// liveSizer follows a main thread from event to event.
type liveSizer struct {
	LiveContext
	namer   namer
	tracker categories.Tracker
	calls   *pendingCalls

	// request, model and output are the last request's.
	request sessions.ID
	model   string
	output  float64
	// written has that request's calls, and added all else that the next request will be the first to carry.
	written, added []LivePart
	// places has where each result was put in Parts.
	places map[sessions.ID]int
	// evicted is the tokens of the results that have left since the last request.
	evicted float64
}

func (s *liveSizer) add(e sessions.Event) {
	if e.Thread != "" {
		return
	}
	switch body := e.Body.(type) {
	case sessions.Request:
		s.addRequest(&body, e.Time)
	case sessions.Call:
		pending := s.tracker.Start(categories.Call{Tool: body.Tool, Command: body.Command, Script: body.Script, Handle: body.Handle, Patch: body.Patch})
		names := s.namer.call(&body, &s.tracker, pending)
		s.calls.add(body.ID, pendingCall{pending, names})
		s.written = append(s.written, LivePart{Subject: names.subject, bytes: float64(body.Size)})
	case sessions.Result:
		call := s.calls.answer(body.Call)
		s.namer.noteResult(&s.tracker, &call, &body)
		s.tracker.Finish(call.Pending, body.Text, body.Ran)
		size := len(body.Text) + body.Media*imageBytes
		s.added = append(s.added, LivePart{Subject: call.names.subject, result: body.ID, bytes: float64(size)})
	case sessions.Content:
		s.addContent(&body)
	case sessions.Eviction:
		s.evict(body.Results)
	case sessions.Compaction:
		s.compact(body.Kept)
	}
}

func (s *liveSizer) addContent(c *sessions.Content) {
	part := LivePart{Subject: s.namer.content(c.Label, c.Source), bytes: float64(c.Size)}
	switch {
	case c.Source == sessions.AssistantText, c.Source == sessions.Thinking:
		return // The recorded output has these.
	case c.Source == sessions.Media:
		part.Subject = s.namer.table.AddSubject("", Item{Kind: categories.MediaItem, Name: categories.Images})
		part.bytes = imageBytes
	case c.Source == sessions.UserText && part.Subject == 0:
		part.Subject = s.namer.table.AddSubject("", Item{Kind: categories.UserItem, Name: categories.UserMessages})
	}
	s.added = append(s.added, part)
}

// compact starts a context with the results that the compaction keeps.
func (s *liveSizer) compact(kept []sessions.ID) {
	var parts []LivePart
	for _, id := range kept {
		if part := s.find(id); part != nil {
			parts = append(parts, *part)
		}
	}
	s.Parts = s.Parts[:0]
	for _, part := range parts {
		s.push(part)
	}
	s.Prompt = 0
	s.SummedPrompt = 0
	s.LastRequest = time.Time{}
}

func (s *liveSizer) addRequest(r *sessions.Request, at time.Time) {
	var pass sessions.Pass
	var summed int64
	for _, p := range r.Passes {
		if p.Role == sessions.Answer {
			pass = p
			summed += p.Usage.Prompt()
		}
	}
	prompt := pass.Usage.Prompt()
	if prompt == 0 || r.Compacts {
		return
	}
	s.SummedPrompt = summed
	if r.ID == s.request && prompt == s.Prompt { // This is another line of the same response.
		s.output = max(s.output, float64(pass.Usage.Output))
		return
	}
	growth := float64(prompt-s.Prompt) + s.evicted
	s.evicted = 0
	switch {
	case s.Prompt == 0:
	case pass.Model != s.model: // The two prompts may be in different tokens.
		s.growBy(s.output + bytesOfParts(s.added)*usualTokensPerByte)
	case growth < 0:
		s.shrinkBy(-growth)
	default:
		s.growBy(growth)
	}
	s.written = s.written[:0]
	s.added = s.added[:0]
	s.request = r.ID
	s.model = pass.Model
	s.output = float64(pass.Usage.Output)
	s.Prompt = prompt
	s.LastRequest = at
	if pass.Usage.CacheWrite5m+pass.Usage.CacheWrite1h > 0 {
		s.HourCache = pass.Usage.CacheWrite1h > 0
	}
}

// find returns nil if the context does not hold a result.
func (s *liveSizer) find(result sessions.ID) *LivePart {
	i, isKnown := s.places[result]
	if !isKnown || i >= len(s.Parts) || s.Parts[i].result != result {
		return nil
	}
	return &s.Parts[i]
}

func (s *liveSizer) push(part LivePart) {
	s.places[part.result] = len(s.Parts)
	s.Parts = append(s.Parts, part)
}

func (s *liveSizer) evict(results []sessions.ID) {
	for _, id := range results {
		if part := s.find(id); part != nil {
			s.evicted += part.Tokens
			part.Tokens = 0
		}
	}
}

// growBy gives the last response its recorded size, and shares the rest among what was
// added, by length. No text gets more than a token for each byte.
func (s *liveSizer) growBy(growth float64) {
	response := min(s.output, growth)
	named := s.share(s.written, min(response, bytesOfParts(s.written)*usualTokensPerByte))
	named += s.share(s.added, min(growth-response, bytesOfParts(s.added)))
	s.Parts = append(s.Parts, LivePart{Tokens: growth - named})
}

// share adds some parts to the context, and returns the tokens that they have got.
func (s *liveSizer) share(parts []LivePart, tokens float64) float64 {
	total := max(bytesOfParts(parts), 1)
	for _, part := range parts {
		part.Tokens = tokens * part.bytes / total
		s.push(part)
	}
	return tokens
}

// shrinkBy takes away the newest tokens, as a rewind does.
func (s *liveSizer) shrinkBy(tokens float64) {
	for len(s.Parts) > 0 {
		newest := &s.Parts[len(s.Parts)-1]
		if newest.Tokens > tokens {
			newest.Tokens -= tokens
			return
		}
		tokens -= newest.Tokens
		s.Parts = s.Parts[:len(s.Parts)-1]
	}
}

func bytesOfParts(parts []LivePart) (sum float64) {
	for _, part := range parts {
		sum += part.bytes
	}
	return sum
}
