package replay

import (
	"cmp"
	"context"
	"math"
	"time"

	"session-replay/categories"
	"session-replay/categories/mask"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// Context is the latest context of a transcript's main thread.
type Context struct {
	// Tokens is the size of the last request's prompt, and LastRequest its time. Both are
	// zero before the context's first request.
	Tokens      int64
	LastRequest time.Time
	// SummedTokens is above Tokens if the last response took several passes, as it does
	// around an advisor's call. It adds up their prompts.
	SummedTokens int64
	// HourCache is set if the latest cache write was for an hour.
	HourCache bool
	// Largest is the largest item but for the first prompt and the model's own answers.
	// It is the zero value if there is none.
	Largest Item
}

// Item is an item of the profile, with an estimate of the billed tokens that it takes in the prompt.
type Item struct {
	Kind   categories.ItemKind
	Name   string
	Tokens int64
}

// Read reads as much of a transcript as it can, and says what its context carries. It is
// fast enough for a status line: parts are sized by how the recorded prompt grew, so no token
// is counted. The answer holds a name, so it is not for publishing.
func Read(file sessions.Source) Context {
	s := liveSizer{places: map[uint64]int{}}
	var project string
	for _, t := range record.InBytes(context.Background(), file).Transcripts {
		project = cmp.Or(project, t.Project)
		s.names = t.Names
		for _, thread := range t.Threads {
			if thread.Name == "" {
				s.follow(thread.Entries)
			}
		}
	}
	sizes := map[record.Item]float64{}
	for _, part := range s.parts {
		for _, item := range part.items {
			item.ReadsWhole = false
			sizes[item] += part.tokens / float64(len(part.items))
			if size := int64(math.Round(sizes[item])); size > s.Largest.Tokens {
				s.Largest = Item{Kind: item.Kind, Name: item.Name, Tokens: size}
			}
		}
	}
	if s.Largest.Kind.IsPerProject() && s.Largest.Tokens > 0 {
		s.Largest.Name = history.NameInProject(history.WithHome(s.Largest.Name, project), mask.Name(project), project)
	}
	return s.Context
}

// livePart is some billed tokens of a prompt, which its items share.
type livePart struct {
	items         []record.Item
	bytes, tokens float64
	// result is the short id of the result that it is, or zero.
	result uint64
}

const (
	// usualTokensPerByte is for tool output and a recent model.
	usualTokensPerByte = 0.4
	// imageBytes is a text of about as many tokens as a large image.
	imageBytes = 4000
)

// The items of what has no name of its own.
var (
	userMessages = []record.Item{{Kind: categories.UserItem, Name: categories.UserMessages}}
	images       = []record.Item{{Kind: categories.MediaItem, Name: categories.Images}}
)

// liveSizer follows a main thread from entry to entry.
type liveSizer struct {
	Context
	names record.Names
	// parts is in the order of the prompt. It leaves out the context's first prompt.
	parts []livePart
	// places has where each result was put in parts.
	places map[uint64]int

	// model and output are the last request's.
	model  string
	output float64
	// written has that request's calls, and added all else that the next request will be the first to carry.
	written, added []livePart
	// mediaInResults counts the images of the results in added.
	mediaInResults int32
	// evicted is the tokens of the results that have left since the last request.
	evicted float64
}

func (s *liveSizer) follow(entries []record.Entry) {
	for _, e := range entries {
		switch body := e.Body.(type) {
		case *record.Request:
			s.addContent(&body.Content)
			s.addRequest(body, e.At)
			if parts := body.Content.Parts; parts != nil {
				for _, call := range parts.Calls {
					s.written = append(s.written, s.partOf(call.Subject, call.Bytes))
				}
			}
		case *record.Result:
			part := s.partOf(body.Subject, body.Tokens)
			part.bytes += float64(body.Media) * imageBytes
			part.result = e.ID.Short()
			s.added = append(s.added, part)
			s.mediaInResults += int32(body.Media)
		case *record.Marker:
			switch body.Kind {
			case record.Eviction:
				s.evict(body.Results)
			case record.Compaction:
				s.compact(body)
			}
		}
	}
}

func (s *liveSizer) partOf(subject record.SubjectID, bytes int32) livePart {
	return livePart{items: s.names.Subject(subject).Items, bytes: float64(bytes)}
}

// addContent takes in what has joined the prompt with a request, besides results.
func (s *liveSizer) addContent(content *record.Content) {
	if media := content.Added[summary.Media] - s.mediaInResults; media > 0 {
		s.added = append(s.added, livePart{items: images, bytes: float64(media) * imageBytes})
	}
	s.mediaInResults = 0
	if content.Parts == nil {
		return
	}
	for _, added := range content.Parts.Added {
		part := s.partOf(added.Subject, added.Bytes)
		if added.Subject == 0 && added.Source == summary.UserText {
			part.items = userMessages
		}
		if added.Source != summary.LoadedSchemas { // Their size is not known.
			s.added = append(s.added, part)
		}
	}
}

// compact starts a context with the results that the compaction keeps.
func (s *liveSizer) compact(m *record.Marker) {
	var kept []livePart
	if s.find(m.RunStart) != nil { // The marker lists only the last of a long run.
		for _, part := range s.parts[s.places[m.RunStart]:] {
			if part.result == m.Results[0] {
				break
			}
			if part.result != 0 {
				kept = append(kept, part)
			}
		}
	}
	for _, id := range m.Results {
		if part := s.find(id); part != nil {
			kept = append(kept, *part)
		}
	}
	s.parts = s.parts[:0]
	for _, part := range kept {
		s.push(part)
	}
	s.Context = Context{HourCache: s.HourCache}
}

func (s *liveSizer) addRequest(r *record.Request, at record.Instant) {
	var pass sessions.Pass
	var summed int64
	for p := range r.Passes {
		if p.Role == sessions.Answer {
			pass = p
			summed += p.Usage.Prompt()
		}
	}
	prompt := pass.Usage.Prompt()
	if prompt == 0 || r.Compacts {
		return
	}
	s.SummedTokens = summed
	growth := float64(prompt-s.Tokens) + s.evicted
	s.evicted = 0
	switch {
	case s.Tokens == 0:
	case pass.Model != s.model: // The two prompts may be in different tokens.
		s.growBy(s.output + bytesOfParts(s.added)*usualTokensPerByte)
	case growth < 0:
		s.shrinkBy(-growth)
	default:
		s.growBy(growth)
	}
	s.written = s.written[:0]
	s.added = s.added[:0]
	s.model = pass.Model
	s.output = float64(pass.Usage.Output)
	s.Tokens = prompt
	s.LastRequest = at.Time()
	if pass.Usage.CacheWrite5m+pass.Usage.CacheWrite1h > 0 {
		s.HourCache = pass.Usage.CacheWrite1h > 0
	}
}

// find returns nil if the context does not hold a result.
func (s *liveSizer) find(result uint64) *livePart {
	i, isKnown := s.places[result]
	if result == 0 || !isKnown || i >= len(s.parts) || s.parts[i].result != result {
		return nil
	}
	return &s.parts[i]
}

func (s *liveSizer) push(part livePart) {
	s.places[part.result] = len(s.parts)
	s.parts = append(s.parts, part)
}

func (s *liveSizer) evict(results []uint64) {
	for _, id := range results {
		if part := s.find(id); part != nil {
			s.evicted += part.tokens
			part.tokens = 0
		}
	}
}

// growBy gives the last response its recorded size, and shares the rest among what was
// added, by length. No text gets more than a token for each byte.
func (s *liveSizer) growBy(growth float64) {
	response := min(s.output, growth)
	named := s.share(s.written, min(response, bytesOfParts(s.written)*usualTokensPerByte))
	named += s.share(s.added, min(growth-response, bytesOfParts(s.added)))
	s.parts = append(s.parts, livePart{tokens: growth - named})
}

// share adds some parts to the context, and returns the tokens that they have got.
func (s *liveSizer) share(parts []livePart, tokens float64) float64 {
	total := max(bytesOfParts(parts), 1)
	for _, part := range parts {
		part.tokens = tokens * part.bytes / total
		s.push(part)
	}
	return tokens
}

// shrinkBy takes away the newest tokens, as a rewind does.
func (s *liveSizer) shrinkBy(tokens float64) {
	for len(s.parts) > 0 {
		newest := &s.parts[len(s.parts)-1]
		if newest.tokens > tokens {
			newest.tokens -= tokens
			return
		}
		tokens -= newest.tokens
		s.parts = s.parts[:len(s.parts)-1]
	}
}

func bytesOfParts(parts []livePart) (sum float64) {
	for _, part := range parts {
		sum += part.bytes
	}
	return sum
}
