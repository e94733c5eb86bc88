package cost

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"session-replay/categories/mask"
)

const (
	makers  = `anthropic|openai|zai|moonshot|moonshotai|minimax|deepseek`
	efforts = `none|minimal|low|medium|high|xhigh`
	// maxWrappedID is the length above which an id is only matched as it is.
	maxWrappedID = 400
)

var (
	// idPrefix matches a Bedrock ARN that names a model, or the prefixes of routers, and
	// then Bedrock's region and maker. Its group is the region.
	idPrefix = regexp.MustCompile(`^(?:(?:[\w-]+/)*arn:aws[a-z-]*:bedrock:[^/]*:(?:inference-profile|foundation-model)/|` +
		`(?:(?:[\w.@~-]+|\((?:host|account)-\w+\))[/,])+|(?:` + makers + `):)?(?:(?:([a-z-]+)\.)?(?:` + makers + `)\.)?`)
	// localPrefix marks a model that runs on the user's own machine, where no list price applies.
	localPrefix = regexp.MustCompile(`^(?:local|ollama|ollama_chat|lm_?studio|(?:hosted_)?vllm)[/,]`)

	// variantSuffix matches the id of a snapshot or a variant of a model.
	variantSuffix = regexp.MustCompile(
		`^(.+?)(?:-\d{8}|-\d{4}-\d\d-\d\d|-latest|@\d{8}|@default|@latest|-v\d+:\d+|[-:]thinking| ?\[\w+\])$`)
	// idSuffixes each match an id that ends in one wrapper. The group is the id without it.
	idSuffixes = []*regexp.Regexp{
		variantSuffix,
		regexp.MustCompile(`^(claude-.+)-v\d+$`),
		regexp.MustCompile(`^(.+?) ?\((?:` + efforts + `|max|auto|thinking|\d+)\)$`),
		// Without a version before it, such a word is a size, as in mistral-medium.
		regexp.MustCompile(`^(.*\d.*)[-:](?:` + efforts + `)$`),
		// Elsewhere "max" names another model, as in gpt-5.1-codex-max.
		regexp.MustCompile(`^(claude-.+|gpt-.+-(?:astra|sol|terra|luna))[-:]max$`),
	}

	versionFirst = regexp.MustCompile(`^claude-(\d+(?:-\d+)?)-([a-z]+)$`)
)

// foldID removes the differences of case and of surrounding space.
func foldID(id string) string { return strings.ToLower(strings.TrimSpace(id)) }

// spellingKey is the same for all spellings of a folded id: with dots or dashes in the
// version, and with Claude's version before or after its line.
func spellingKey(id string) string {
	return versionFirst.ReplaceAllString(strings.ReplaceAll(id, ".", "-"), "claude-$2-$1")
}

// unwrappings returns a folded id without its prefix, and then with one suffix after
// another taken off, so that the longest name that is known can win.
func unwrappings(id string) []string {
	if len(id) > maxWrappedID || localPrefix.MatchString(id) {
		return []string{id}
	}
	const mostSuffixes = 6
	ids := []string{id[len(idPrefix.FindString(id)):]}
	for range mostSuffixes {
		shorter, found := cutSuffix(ids[len(ids)-1])
		if !found {
			break
		}
		ids = append(ids, shorter)
	}
	return ids
}

func cutSuffix(id string) (shorter string, found bool) {
	for _, suffix := range idSuffixes {
		if match := suffix.FindStringSubmatch(id); match != nil {
			return match[1], true
		}
	}
	return id, false
}

// IsRouted reports whether an id has the prefix of a router or a cloud.
func IsRouted(id string) bool { return idPrefix.FindString(foldID(id)) != "" }

// Region is the kind of endpoint that served a request.
type Region uint8

// The kinds of endpoint. Global is also the vendor's own.
const (
	Global Region = iota
	Regional
	USGovernment
)

// RegionOf returns the kind of Bedrock endpoint that a model's id names.
func RegionOf(id string) Region {
	switch idPrefix.FindStringSubmatch(foldID(id))[1] {
	case "", "global":
		return Global
	case "us-gov":
		return USGovernment
	}
	return Regional
}

// PlainID returns an id that the built-in table prices as it does the given one, and that is
// made of fixed words alone. It returns nothing if the table lacks the model.
func PlainID(id string) string {
	m, ok := Builtin().Lookup(id)
	switch {
	case !ok:
		return ""
	case RegionOf(id) == USGovernment:
		return "us-gov.anthropic." + m.ID
	case RegionOf(id) == Regional:
		return "regional.anthropic." + m.ID
	case IsRouted(id):
		return "routed/" + m.ID
	}
	return m.ID
}

// KeptID returns an id as a record may keep it: with no host, credential or account in it, and
// priced as the id itself is.
func KeptID(id string) string {
	masked := maskedID(id)
	if masked == id {
		return id
	}
	if plain := PlainID(id); plain != "" && plain != PlainID(masked) {
		return plain
	}
	return masked
}

// maskedID masks an id. A text that does not have the form of one becomes a digest.
func maskedID(id string) string {
	if masked := mask.Model(id); masked != "" || id == "" {
		return masked
	}
	return fmt.Sprintf("unreadable %.8x", sha256.Sum256([]byte(foldID(id))))
}

// isRegional reports whether an id names a regional Bedrock endpoint.
func isRegional(id string) bool { return RegionOf(id) != Global }

// Name is a model's name that is safe to publish: it can only be an id in the
// built-in table, or "other". The zero value is "other".
type Name struct {
	// row is the place in the built-in table, counted from 1. It is 0 for any other model.
	row uint16
	// nth numbers those other models, from 0.
	nth uint16
}

// PublicName returns the name under which a model, or nil for an unpriced one,
// may be published.
func PublicName(m *Model) Name {
	if m != nil {
		if known, ok := Builtin().Lookup(m.ID); ok {
			return Name{row: builtinRows()[known.ID]}
		}
	}
	return Name{}
}

// Next returns the name of one more model outside the built-in table: "other_2"
// after "other".
func (n Name) Next() Name { return Name{nth: n.nth + 1} }

// String returns the model's id, or "other".
func (n Name) String() string {
	switch {
	case n.row > 0:
		return Builtin().models[n.row-1].ID
	case n.nth > 0:
		return fmt.Sprintf("other_%d", int(n.nth)+1)
	}
	return "other"
}

// MarshalText returns the name.
func (n Name) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

// UnmarshalText accepts the names that MarshalText writes.
func (n *Name) UnmarshalText(text []byte) error {
	*n = Name{row: builtinRows()[string(text)]}
	if nth, err := strconv.ParseUint(strings.TrimPrefix(string(text), "other_"), 10, 16); err == nil {
		n.nth = uint16(nth - 1)
	}
	if n.String() != string(text) {
		return errors.New("unknown model: a newer release may know it")
	}
	return nil
}
