package copilot

import "session-replay/sessions/internal/jsonl"

// line is one event, taken apart in one pass. Its values share the memory of its text.
type line struct {
	kind, id, timestamp, agent jsonl.Value
	hasData                    bool
	// usage is the member of that name, which data leaves out.
	data, usage object
}

func (l *line) scan(s *jsonl.Scanner) {
	*l = line{data: l.data[:0], usage: l.usage[:0]}
	for key := range s.Members {
		switch string(key) {
		case "type":
			l.kind = s.Value()
		case "id":
			l.id = s.Value()
		case "timestamp":
			l.timestamp = s.Value()
		case "agentId":
			l.agent = s.Value()
		case "data":
			l.scanData(s)
		}
	}
}

func (l *line) scanData(s *jsonl.Scanner) {
	l.hasData = s.Peek() == '{'
	for key := range s.Members {
		if string(key) != "usage" {
			l.data.add(key, s)
			continue
		}
		for key := range s.Members {
			l.usage.add(key, s)
		}
	}
}

// object is the members of a JSON object.
type object []member

type member struct {
	key   []byte
	value jsonl.Value
}

// add takes the scanner's next value. It fails the line if that has far more members than any event.
func (o *object) add(key []byte, s *jsonl.Scanner) {
	const mostMembers = 1000
	if len(*o) == mostMembers {
		s.Fail()
		return
	}
	*o = append(*o, member{key: key, value: s.Value()})
}

func objectOf(v jsonl.Value) (o object) {
	s := jsonl.NewScanner(v)
	for key := range s.Members {
		o.add(key, s)
	}
	return o
}

// get returns nil if there is no such member.
func (o object) get(key string) jsonl.Value {
	for i := range o {
		if string(o[i].key) == key {
			return o[i].value
		}
	}
	return nil
}
