package jsonl

import (
	"cmp"

	"session-replay/sessions"
)

// Block is one part of a message's content.
type Block struct {
	Type, Text Value
	// ID, Name and Input belong to a tool call.
	ID, Name, Input Value
	// CallID, Content and IsError belong to a tool result.
	CallID, Content, IsError Value
}

// ScanBlocks calls visit with each part of the scanner's next value, which is a
// string or a list.
func ScanBlocks(s *Scanner, visit func(Block)) {
	if s.Peek() == '"' {
		visit(Block{Text: s.Value()})
		return
	}
	for range s.Elements {
		var b Block
		if s.Peek() == '"' {
			b.Text = s.Value()
		} else {
			b.scan(s)
		}
		if b.Type != nil || b.Text != nil {
			visit(b)
		}
	}
}

func (b *Block) scan(s *Scanner) {
	for key := range s.Members {
		switch string(key) {
		case "type":
			b.Type = s.Value()
		case "text", "thinking":
			b.Text = s.Value()
		case "id":
			b.ID = s.Value()
		case "name":
			b.Name = s.Value()
		case "input":
			b.Input = s.Value()
		case "tool_use_id":
			b.CallID = s.Value()
		case "content":
			b.Content = s.Value()
		case "is_error":
			b.IsError = s.Value()
		}
	}
}

// IsMedia reports whether the block is an image, a sound or a document.
func (b *Block) IsMedia() bool {
	switch string(b.Type.Bytes()) {
	case "image", "document", "input_image", "input_audio", "input_file":
		return true
	}
	return false
}

// ResultBuffer holds the text of one tool result at a time.
type ResultBuffer struct{ text []byte }

// Decode joins the text of a tool result's content, a string or a list of parts,
// and counts its images and documents. The text is valid until the next call.
func (r *ResultBuffer) Decode(content Value) (text []byte, media int) {
	r.text = r.text[:0]
	if content.IsString() { // This is the common case, and needs no scan.
		r.text = content.AppendText(r.text)
		return r.text, 0
	}
	ScanBlocks(NewScanner(content), func(part Block) {
		if part.IsMedia() {
			media++
		} else {
			r.text = part.Text.AppendText(r.text)
		}
	})
	return r.text, media
}

// Content returns the event for a string or any other value that joins a history.
// It reports false if the value is empty, or the detail leaves content out.
func (c *Config) Content(source sessions.ContentKind, v Value) (sessions.Content, bool) {
	content := sessions.Content{Source: source}
	if c.Detail == sessions.UsageOnly {
		return content, false
	}
	content.Size = v.Size()
	if c.Detail == sessions.AllText {
		content.Text = v.AppendStrings(nil)
	}
	return content, content.Size > 0 || source == sessions.Media
}

// TokenCounts decodes counts of tokens, and remembers whether any was impossible.
type TokenCounts struct {
	// Limit is the largest possible count. Zero stands for sessions.MaxTokens.
	Limit int64
	// Invalid is set once a value was not a whole number from 0 to Limit.
	Invalid bool
}

// Decode returns one count. An absent count is 0, and so is every count from the
// first invalid one on.
func (t *TokenCounts) Decode(v Value) int64 {
	n, ok := v.Count(cmp.Or(t.Limit, sessions.MaxTokens))
	if !ok || t.Invalid {
		t.Invalid = true
		return 0
	}
	return n
}

// Schemas measures a list of tool definitions. An entry is a definition, a
// namespace with a list of them, or a record with the definition under "schema".
func Schemas(tools Value) sessions.Schemas {
	sizes := map[string]int{}
	for tool := range tools.Items {
		members := tool.Get("tools")
		for member := range members.Items {
			sizes[member.Get("name").Text()] += member.Size()
		}
		if schema := tool.Get("schema"); schema != nil { // The rest of such a record repeats the description.
			sizes[tool.Get("name").Text()] += schema.Size()
		} else if members == nil {
			sizes[tool.Get("name").Text()] += tool.Size()
		}
	}
	return sessions.Schemas{Sizes: sizes}
}

// Opening returns as much of the start of a string's text as can show what it is.
func Opening(v Value) []byte {
	const longest = 500
	return v[:min(len(v), longest)].Bytes() // The last byte stands in for the closing quote.
}

// StretchSections resizes the sections of a content to fill it, so that they share
// the text that frames them.
func StretchSections(content *sessions.Content) {
	total := 0
	for _, section := range content.Sections {
		total += section.Size
	}
	left := content.Size
	for i := 0; total > 0; i++ {
		section := &content.Sections[i]
		size := int(int64(left) * int64(section.Size) / int64(total))
		total -= section.Size
		left -= size
		section.Size = size
	}
}
