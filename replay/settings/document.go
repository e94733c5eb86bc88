package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"

	"session-replay/sessions"
)

// document is the text of a file of settings, with its values and where each one stands.
type document struct {
	syntax sessions.Syntax
	text   []byte
	// values is as the decoders give it. Its shape is the user's.
	values map[string]any
	// items are in the order of the text. The first stands for the whole file.
	items []item
	// isLoose is set if the JSON has a comment or a comma that the standard does not allow.
	isLoose bool
}

// item is a key with its value, an entry of a list, or the heading of a TOML table.
type item struct {
	// key ends in the number of an entry.
	key sessions.Key
	// start, value and end are offsets. A heading has no value.
	start, value, end int
	isHeading         bool
	// inBrackets is set if commas part it from its neighbours.
	inBrackets bool
}

const byteOrderMark = "\uFEFF"

// parse reads a text. An error gives the line and never quotes it, since it may hold a secret.
func parse(syntax sessions.Syntax, text []byte) (*document, error) {
	d := &document{syntax: syntax, text: text, values: map[string]any{}}
	// The parsers do not know the mark. Spaces in its place keep the offsets.
	rest := bytes.TrimPrefix(text, []byte(byteOrderMark))
	start := len(text) - len(rest)
	plain := append(bytes.Repeat([]byte(" "), start), rest...)
	d.items = []item{{start: start, end: start, isHeading: true}}
	switch {
	case len(bytes.TrimSpace(plain)) == 0:
		return d, nil
	case syntax == sessions.TOMLSyntax:
		return d, d.parseTOML(plain)
	}
	return d, d.parseJSON(plain)
}

// maxNesting keeps a parser from using up the stack.
const maxNesting = 10_000

func (d *document) parseJSON(plain []byte) error {
	if bytes.Count(plain, []byte("["))+bytes.Count(plain, []byte("{")) > maxNesting {
		return fmt.Errorf("it has over %d objects and lists", maxNesting)
	}
	root, err := hujson.Parse(plain)
	if err != nil {
		var line int
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &line) // Its errors all begin so.
		return fmt.Errorf("line %d is not valid JSON", line)
	}
	d.isLoose = !root.IsStandard()
	d.items = nil
	d.addJSON(nil, root.StartOffset, &root)
	root.Standardize()
	if root.Value.Kind() != '{' || json.Unmarshal(root.Pack(), &d.values) != nil {
		return errors.New("it is not a JSON object of settings")
	}
	return nil
}

// deepestKey is the most names that a key of ours has, with the number of an entry.
const deepestKey = 6

func (d *document) addJSON(key sessions.Key, start int, v *hujson.Value) {
	d.items = append(d.items, item{key: key, start: start, value: v.StartOffset, end: v.EndOffset, inBrackets: true})
	if len(key) == deepestKey {
		return
	}
	switch inner := v.Value.(type) {
	case *hujson.Object:
		for i := range inner.Members {
			member := &inner.Members[i]
			name, _ := member.Name.Value.(hujson.Literal) // The parser takes no other name.
			d.addJSON(below(key, name.String()), member.Name.StartOffset, &member.Value)
		}
	case *hujson.Array:
		for i := range inner.Elements {
			d.addJSON(below(key, strconv.Itoa(i)), inner.Elements[i].StartOffset, &inner.Elements[i])
		}
	}
}

func below(key sessions.Key, names ...string) sessions.Key { return slices.Concat(key, names) }

func (d *document) parseTOML(plain []byte) error {
	if err := toml.Unmarshal(plain, &d.values); err != nil {
		if fault, hasPlace := errors.AsType[*toml.DecodeError](err); hasPlace {
			line, _ := fault.Position()
			return fmt.Errorf("line %d is not valid TOML", line)
		}
		return errors.New("it is not valid TOML")
	}
	var parser unstable.Parser
	parser.Reset(plain)
	var heading sessions.Key
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			d.addTOML(heading, node, false)
			continue
		}
		var start, end int
		heading, start, end = keyOfNode(node)
		start = len(bytes.TrimRight(plain[:start], "[ \t"))
		d.items = append(d.items, item{key: heading, start: start, end: end, isHeading: true})
	}
	return nil
}

func (d *document) addTOML(parent sessions.Key, pair *unstable.Node, inBrackets bool) {
	names, start, keyEnd := keyOfNode(pair)
	key := below(parent, names...)
	end := int(pair.Raw.Offset + pair.Raw.Length)
	d.items = append(d.items, item{key: key, start: start, value: d.skip(keyEnd, " \t="), end: end, inBrackets: inBrackets})
	if value := pair.Value(); value.Kind == unstable.InlineTable && len(key) < deepestKey {
		for pairs := value.Children(); pairs.Next(); {
			d.addTOML(key, pairs.Node(), true)
		}
	}
}

// keyOfNode returns the key of a pair or a heading, and the offsets of its two ends.
func keyOfNode(node *unstable.Node) (key sessions.Key, start, end int) {
	for names := node.Key(); names.Next(); {
		name := names.Node()
		if key == nil {
			start = int(name.Raw.Offset)
		}
		key = append(key, string(name.Data))
		end = int(name.Raw.Offset + name.Raw.Length)
	}
	return key, start, end
}

// skip returns the first offset, from one on, that has none of some characters.
func (d *document) skip(offset int, characters string) int {
	return len(d.text) - len(bytes.TrimLeft(d.text[offset:], characters))
}

// get returns a key's value in JSON, or nil if it is not set. An object's keys are sorted,
// so equal values have equal bytes.
func (d *document) get(key sessions.Key) json.RawMessage {
	var value any = d.values
	for _, name := range key {
		parent, _ := value.(map[string]any)
		if value = parent[name]; value == nil {
			return nil
		}
	}
	return encoded(value)
}

func encoded(value any) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil { // TOML has infinite numbers, and JSON has none.
		return json.RawMessage("null")
	}
	return bytes.TrimSpace(text.Bytes())
}

// as returns a value as some type, or that type's zero if it has another.
func as[T any](value json.RawMessage) (decoded T) {
	_ = json.Unmarshal(value, &decoded) // A value of the wrong type counts as not set.
	return decoded
}

// isSame reports whether two values mean the same.
func isSame(a, b json.RawMessage) bool { return bytes.Equal(encoded(as[any](a)), encoded(as[any](b))) }

// indexOf returns the place of an entry in a list, or -1.
func indexOf(list, entry json.RawMessage) int {
	return slices.IndexFunc(as[[]json.RawMessage](list), func(other json.RawMessage) bool { return isSame(other, entry) })
}

// find returns the index of a key's item, or -1. Of a key that JSON has twice, the last counts.
func (d *document) find(key sessions.Key) int {
	for i, it := range slices.Backward(d.items) {
		if slices.Equal(it.key, key) {
			return i
		}
	}
	return -1
}
