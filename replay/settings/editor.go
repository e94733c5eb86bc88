package settings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"session-replay/sessions"
)

// splice is one change of a text: at an offset, one piece gave way to another.
type splice struct {
	At  int    `json:"at"`
	Old string `json:"old"`
	New string `json:"new"`
}

func (s splice) on(text []byte) []byte {
	return slices.Concat(text[:s.At], []byte(s.New), text[s.At+len(s.Old):])
}

// editor changes a document by splices, so every other byte stays as the user wrote it.
//
// What is new goes first within its brackets, unless it has to go last. No line of the user's then needs a comma more.
type editor struct {
	*document
	splices []splice
}

// errUnusual is for a layout that the editor does not know. The caller adds the key.
const errUnusual = "%s is written in a way that cannot be changed safely"

func (e *editor) replace(key sessions.Key, start, end int, text string) error {
	s := splice{At: start, Old: string(e.text[start:end]), New: strings.ReplaceAll(text, "\n", lineEnding(e.text))}
	changed, err := parse(e.syntax, s.on(e.text))
	if err != nil {
		return fmt.Errorf(errUnusual, key)
	}
	e.document = changed
	e.splices = append(e.splices, s)
	return nil
}

func lineEnding(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// set gives a key a value, and makes the levels above it that are missing.
func (e *editor) set(key sessions.Key, value json.RawMessage) error {
	var err error
	if i := e.find(key); i < 0 {
		err = e.add(key, value)
	} else if it := e.items[i]; !it.isHeading && !e.isContainer(it) {
		err = e.replace(key, it.value, it.end, e.syntax.Value(value))
	}
	if err == nil && !isSame(e.get(key), value) {
		return fmt.Errorf(errUnusual, key)
	}
	return err
}

func (e *editor) isContainer(it item) bool { return e.text[it.value] == '{' || e.text[it.value] == '[' }

// add writes a new key under the nearest item above it.
func (e *editor) add(key sessions.Key, value json.RawMessage) error {
	levels := len(key) - 1
	for e.find(key[:levels]) < 0 {
		levels--
	}
	i := e.find(key[:levels])
	line := e.syntax.Lines([]sessions.Setting{{Key: key[levels:], Value: value}})[0]
	switch parent := e.items[i]; {
	case !parent.isHeading && e.text[parent.value] == '{':
		return e.insertFirst(key, i, line)
	case !parent.isHeading:
		return fmt.Errorf(errUnusual, key)
	case e.syntax == sessions.JSONSyntax: // The file is empty.
		if err := e.replace(key, len(e.text), len(e.text), "{}\n"); err != nil {
			return err
		}
		return e.add(key, value)
	}
	return e.appendLine(key, i, line)
}

// appendLine writes a line of TOML after the last one under a heading.
func (e *editor) appendLine(key sessions.Key, heading int, line string) error {
	last := e.items[heading]
	for _, it := range e.items[heading+1:] {
		if it.isHeading {
			break
		}
		if !it.inBrackets {
			last = it
		}
	}
	// An editor's "#:schema" has to stay on the first line.
	if last.key == nil && !bytes.HasPrefix(e.text[last.end:], []byte("#:")) {
		return e.replace(key, last.end, last.end, line+"\n")
	}
	end := e.endOfLine(last.end)
	return e.replace(key, end, end, "\n"+e.indentAt(last.start)+line)
}

// endOfLine returns the offset at which the ending of a line starts.
func (e *editor) endOfLine(offset int) int {
	if length := bytes.IndexAny(e.text[offset:], "\r\n"); length >= 0 {
		return offset + length
	}
	return len(e.text)
}

func (e *editor) startOfLine(offset int) int { return bytes.LastIndexByte(e.text[:offset], '\n') + 1 }

func (e *editor) indentAt(offset int) string {
	start := e.startOfLine(offset)
	return string(e.text[start:e.skip(start, " \t")])
}

// insertFirst writes a member or an entry at the start of an item's brackets, in the layout that is there.
func (e *editor) insertFirst(key sessions.Key, container int, text string) error {
	it := e.items[container]
	inside, lineEnd := it.value+1, e.endOfLine(it.value)
	isJSON := e.syntax == sessions.JSONSyntax
	isEmpty := len(e.get(it.key)) == len("{}")
	if !isEmpty {
		text += ","
	}
	// indent is that of the first member, or one step more than that of the brackets.
	step := e.step()
	outer := e.indentAt(it.start)
	indent := outer + step
	if isJSON && !isEmpty {
		indent = e.indentAt(e.items[container+1].start)
	}
	restOfLine := bytes.TrimSpace(e.text[inside:lineEnd])
	switch {
	case len(restOfLine) == 0 || bytes.HasPrefix(restOfLine, []byte("//")) || restOfLine[0] == '#':
		return e.replace(key, lineEnd, lineEnd, "\n"+indent+e.spread(text, indent, step))
	case isJSON && isEmpty && e.text[it.value] == '{' && (it.key == nil || outer != ""):
		return e.replace(key, inside, inside, "\n"+indent+e.spread(text, indent, step)+"\n"+outer)
	case isEmpty:
		return e.replace(key, inside, inside, text)
	}
	return e.replace(key, inside, inside, text+" ")
}

// insertLast writes an entry after the others of a list.
func (e *editor) insertLast(key sessions.Key, list item, text string) error {
	if e.syntax == sessions.TOMLSyntax {
		// The parser gives no place for an entry, and only it can tell a last comma from one in a comment.
		closing := list.end - 1
		if e.replace(key, closing, closing, ", "+text) == nil {
			return nil
		}
		return e.replace(key, closing, closing, text)
	}
	last := e.items[e.find(below(key, strconv.Itoa(len(as[[]json.RawMessage](e.get(key)))-1)))]
	if e.startOfLine(last.start) == e.startOfLine(list.value) {
		return e.replace(key, last.end, last.end, ", "+text)
	}
	indent := e.indentAt(last.start)
	return e.replace(key, last.end, last.end, ",\n"+indent+e.spread(text, indent, e.step()))
}

// step returns how much further in each level of the file is.
func (e *editor) step() string {
	const usual = "  "
	if e.syntax != sessions.JSONSyntax || len(e.items) == 1 {
		return usual
	}
	return cmp.Or(e.indentAt(e.items[1].start), usual)
}

// spread puts each level of a JSON member or entry on a line of its own.
func (e *editor) spread(text, indent, step string) string {
	value := strings.IndexAny(text, "{[")
	bare, _ := strings.CutSuffix(text, ",")
	var spread bytes.Buffer
	if e.syntax != sessions.JSONSyntax || value < 0 || json.Indent(&spread, []byte(bare[value:]), indent, step) != nil {
		return text
	}
	return text[:value] + spread.String() + text[len(bare):]
}

// addEntry puts an entry into a key's list, which is made if it is missing.
func (e *editor) addEntry(key sessions.Key, entry json.RawMessage, goesLast bool) error {
	var err error
	switch i := e.find(key); {
	case i < 0:
		err = e.add(key, slices.Concat([]byte("["), entry, []byte("]")))
	case e.items[i].isHeading:
		err = e.replace(key, len(e.text), len(e.text), tableOfEntry(key, entry))
	case goesLast && len(as[[]json.RawMessage](e.get(key))) > 0:
		err = e.insertLast(key, e.items[i], e.syntax.Value(entry))
	case e.text[e.items[i].value] == '[':
		err = e.insertFirst(key, i, e.syntax.Value(entry))
	}
	if err == nil && indexOf(e.get(key), entry) < 0 {
		return fmt.Errorf(errUnusual, key)
	}
	return err
}

// tableOfEntry returns an entry as TOML has it in a list of tables.
func tableOfEntry(key sessions.Key, entry json.RawMessage) string {
	return "\n[[" + key.String() + "]]\n" + strings.Join(sessions.TOMLSyntax.Lines(sessions.Members(entry)), "\n") + "\n"
}

// removeEntry takes an entry out of a key's list.
func (e *editor) removeEntry(key sessions.Key, entry json.RawMessage) error {
	if e.syntax == sessions.JSONSyntax {
		return e.remove(below(key, strconv.Itoa(indexOf(e.get(key), entry))))
	}
	// The parser gives no place for an entry, so it is found by the text that addEntry wrote.
	list := e.items[max(0, e.find(key))]
	if list.isHeading {
		written := strings.ReplaceAll(tableOfEntry(key, entry), "\n", lineEnding(e.text))
		if start := bytes.Index(e.text, []byte(written)); start >= 0 {
			return e.replace(key, start, start+len(written), "")
		}
		return fmt.Errorf(errUnusual, key)
	}
	written := e.syntax.Value(entry)
	start := bytes.Index(e.text[list.value:list.end], []byte(written))
	if start < 0 {
		return fmt.Errorf(errUnusual, key)
	}
	return e.cut(item{key: key, start: list.value + start, end: list.value + start + len(written), inBrackets: true})
}

// remove takes out a key with its value.
func (e *editor) remove(key sessions.Key) error {
	i := e.find(key)
	if i < 0 || e.items[i].isHeading {
		return fmt.Errorf(errUnusual, key)
	}
	return e.cut(e.items[i])
}

// cut takes out an item with one comma, and its line if nothing else is on that.
func (e *editor) cut(it item) error {
	const spaces = " \t\r\n"
	start, end := it.start, it.end
	if next := e.skip(end, spaces); it.inBrackets && e.text[next] == ',' {
		end = e.skip(next+1, " \t")
	} else if before := bytes.TrimRight(e.text[:start], spaces); it.inBrackets && bytes.HasSuffix(before, []byte(",")) {
		return e.replace(it.key, len(before)-1, end, "")
	}
	if e.skip(e.startOfLine(start), " \t") == start && e.skip(end, " \t") == e.endOfLine(end) {
		start = e.startOfLine(start)
		end = len(e.text) - len(bytes.TrimPrefix(bytes.TrimPrefix(e.text[e.endOfLine(end):], []byte("\r")), []byte("\n")))
	}
	wasLoose := e.isLoose
	if err := e.replace(it.key, start, end, ""); err != nil || e.isLoose && !wasLoose {
		return fmt.Errorf(errUnusual, it.key)
	}
	return nil
}
