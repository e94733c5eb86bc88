package sessions

// block is one part of a message's content, in either agent's format.
type block struct {
	kind, text, id, name, input, callID, content value
}

// blocks yields the parts of content that is a string or a list. It cannot be stopped early.
func (s *scanner) blocks(yield func(block) bool) {
	if s.peek() == '"' {
		yield(block{text: s.value()})
		return
	}
	for range s.elements {
		var b block
		if s.peek() == '"' {
			b.text = s.value()
		} else {
			b.scan(s)
		}
		if b.kind != nil || b.text != nil {
			yield(b)
		}
	}
}

func (b *block) scan(s *scanner) {
	for key := range s.members {
		switch string(key) {
		case "type":
			b.kind = s.value()
		case "text", "thinking":
			b.text = s.value()
		case "id":
			b.id = s.value()
		case "name":
			b.name = s.value()
		case "input":
			b.input = s.value()
		case "tool_use_id":
			b.callID = s.value()
		case "content":
			b.content = s.value()
		}
	}
}

func (b *block) isMedia() bool {
	switch string(b.kind.bytes()) {
	case "image", "document", "input_image", "input_audio", "input_file":
		return true
	}
	return false
}

// appendParts appends the text of a tool result's content, a string or a list of
// parts, and counts its images and documents.
func appendParts(dst []byte, content value) (text []byte, media int) {
	if content.isString() {
		return content.appendText(dst), 0
	}
	for part := range (&scanner{b: content}).blocks {
		if part.isMedia() {
			media++
		} else {
			dst = part.text.appendText(dst)
		}
	}
	return dst, media
}
