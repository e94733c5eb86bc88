// Package mask hides the hosts, credentials and account numbers inside a name.
//
// A host becomes (host-3fa) and an access key (key-07c). The three digits keep two names
// apart, and are too few to read anything back from. A password, a user and an account's
// number become stars. Masking a name twice changes nothing more.
//
// All of it goes by form and place. A host that is one plain word is only recognised where
// nothing else can stand, as in a URL or a network path.
//
// A record masks each name as it takes it in, and cost masks the ids of models. This is a
// package of its own so that cost needs none of the parsers in categories.
package mask

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	stars         = "***"
	accountStars  = "************"
	accountDigits = len(accountStars)
	digits        = "0123456789"
	// shortestKey is the length from which a word without a known prefix may be a key.
	shortestKey = 24
)

// Name masks a name of any kind, or the path of a folder.
func Name(name string) string {
	// A hook is named by an event and a tool, as in PostToolUse:mcp__server__tool.
	event, rest, isMCP := strings.Cut(name, "mcp__")
	if !isMCP || strings.ContainsAny(event, `./\@`) {
		return hideAll(name, false)
	}
	masked := hideAll(event, false) + "mcp__"
	if server, tool, hasTool := strings.Cut(rest, "__"); hasTool {
		return masked + Server(server) + "__" + hideAll(tool, false)
	}
	return masked + Server(rest)
}

// File masks the path of a file, whose ending may look like a host's, as in notes.org.
func File(path string) string { return hideAll(path, true) }

// Server masks the name of an MCP server, in which a client has replaced each dot and colon.
func Server(name string) string {
	own := strings.TrimPrefix(name, "claude_ai_") // A connector has this before its own name.
	return name[:len(name)-len(own)] + hideAll(flattenedHost.replace(own, hostTag), false)
}

// Model masks the id of a model. It returns nothing for a text that does not have the form of one.
func Model(id string) string {
	const longest = 200
	if len(id) > longest {
		return ""
	}
	masked := Account(id)
	if !strings.Contains(masked, "://") {
		masked = modelLogin.replace(masked, hideLogin)
	}
	masked = modelHost.replace(masked, hostTag)
	masked = cloudAccount.replace(masked, func(account string) string { return tag("account", account) })
	masked = Name(hexKey.replace(masked, keyTag))
	if !modelID.MatchString(masked) {
		return ""
	}
	return masked
}

// Account masks only the number of an AWS account in a model's id.
func Account(id string) string { return longNumber.ReplaceAllString(id, accountStars) }

// IsMasked reports whether something has been hidden in a name.
func IsMasked(name string) bool { return strings.Contains(name, stars) || anyTag.MatchString(name) }

// Pseudonym returns what an export has in place of a name of some kind, such as file-3fa2c1d0,
// given a number that stands for it. The last digit is a letter, so that it never reads as a date.
func Pseudonym(kind string, number uint64) string {
	const letters = "abcdef"
	return fmt.Sprintf("%s-%07x%c", kind, number>>36, letters[uint32(number)%uint32(len(letters))])
}

// IsPseudonym reports whether a name has the form of a Pseudonym of some kind.
func IsPseudonym(kind, name string) bool {
	end, hasKind := strings.CutPrefix(name, kind)
	return hasKind && pseudonymEnd.MatchString(end)
}

// EndsInPseudonym reports whether the last part of a name is a Pseudonym of any kind.
func EndsInPseudonym(name string) bool {
	i := strings.LastIndexByte(name, '-')
	return i > 0 && IsPseudonym(name[:i], name)
}

var (
	pseudonymEnd = regexp.MustCompile(`^-[0-9a-f]{7}[a-f]$`)
	anyTag       = regexp.MustCompile(`\((?:host|key|account)-[0-9a-f]{3}\)`)
	modelID      = regexp.MustCompile(`^[\w.:/@\[\]+*()-]+$`)
	longNumber   = regexp.MustCompile(`\d{12,}`)
	// modelHost matches a host that stands before a model's name, with a dot or a port in it.
	modelHost = newRule(`^([\w.-]+\.[A-Za-z]{2,}(?::\d+)?|[\w.-]+:\d{2,5})/`)
	// modelLogin is like login, but the password may hold a slash, which in a path would end it.
	modelLogin = newRule(`^([^:/\s]*:\S+@[\w.-]+)`)
	// cloudAccount matches a project of Google's or a subscription of Microsoft's.
	cloudAccount = newRule(`(?:^|/)(?:projects|subscriptions)/([\w-]+)/`)
	hexKey       = newRule(`\b([0-9a-fA-F]{32,})\b`)

	// accessKey matches the keys whose issuers give them a prefix, and a signed web token.
	accessKey = newRule(`(?:^|[^A-Za-z0-9])(`+
		`sk-(?:ant|proj|or|live|svcacct)-[\w-]{6,}|(?:sk|pk|rk)[-_](?:live_|test_)?[A-Za-z0-9]{16,}|`+
		`(?:gh[pousr]|hf|npm|gsk)_[A-Za-z0-9]{16,}|(?:github_pat_|glpat-|xox[a-z]-|AIza)[\w-]{10,}|`+
		`(?:AKIA|ASIA)[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]+)?)`,
		"k-", "k_", "gh", "hf_", "npm_", "github_pat_", "glpat-", "xox", "AIza", "AKIA", "ASIA", "eyJ")
	// secretSetting matches the value of a setting that is named as a secret or a user.
	secretSetting = newRule(`(?i)(?:pass(?:word|wd)?|pwd|secret|token|key|\bsig|\buser(?:name)?)=([^/\\,;&\s]+)`, "=")
	// login matches a user and a password, and then the host that they are for.
	login = newRule(`([\w.%+-]+:[^/\\\s]+@[\w.-]+)`, "@")
	// version matches what follows an @ in the name of a package or a model.
	version = regexp.MustCompile(`^(?:v?\d+(?:\.\d+){0,2}(?:-[\w.]+)?|latest|default|next|sha256)$`)
	// userAtHost matches the user before a host that is already masked.
	userAtHost = newRule(`([\w.%+-]+)@\(host-`, "@")
	// longWord matches what may be a key or an account's number. It also takes in a UUID and the
	// id of a tool call, which are neither.
	longWord = regexp.MustCompile(`[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|(?:toolu_|call_)?[A-Za-z0-9]{12,}`)
	// minute matches a time such as 202602102056, with which the names of migrations start.
	minute = regexp.MustCompile(`^20\d\d(?:0[1-9]|1[0-2])[0-3]\d[0-2]\d[0-5]\d$`)
)

func hideAll(original string, isFile bool) string {
	name := accessKey.replace(hideURLs(original), keyTag)
	name = secretSetting.replace(name, toStars)
	name = login.replace(name, hideLogin)
	name = hideHosts(name, isFile)
	name = userAtHost.replace(name, toStars)
	if mayHideLongWord(name) {
		name = longWord.ReplaceAllStringFunc(name, hideLongWord)
	}
	if name == original {
		return original // A copy would take memory.
	}
	return name
}

// mayHideLongWord reports whether hideLongWord could find anything to hide in a name.
func mayHideLongWord(name string) bool {
	isNoDigit := func(r rune) bool { return r < '0' || r > '9' }
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(word) >= shortestKey && strings.ContainsAny(word, digits) {
			return true
		}
	}
	for number := range strings.FieldsFuncSeq(name, isNoDigit) {
		if len(number) >= accountDigits {
			return true
		}
	}
	return false
}

func hideLogin(text string) string {
	host := text[strings.LastIndexByte(text, '@')+1:]
	if version.MatchString(host) {
		return text
	}
	return stars + "@" + hostTag(host)
}

func hideLongWord(word string) string {
	switch {
	case strings.ContainsAny(word, "-_"):
		return word
	case len(word) == accountDigits && longNumber.MatchString(word) && !minute.MatchString(word):
		return accountStars
	case looksRandom(word):
		return keyTag(word)
	}
	return word
}

// looksRandom reports whether a long word goes back and forth between capitals, small letters
// and digits far more often than words that people join.
func looksRandom(word string) bool {
	if len(word) < shortestKey || word == strings.ToLower(word) || word == strings.ToUpper(word) || !strings.ContainsAny(word, digits) {
		return false
	}
	changes := 0
	for i := 1; i < len(word); i++ {
		if classOf(word[i]) != classOf(word[i-1]) {
			changes++
		}
	}
	return 2*changes >= len(word)
}

// classOf returns the first character of the range that a letter or a digit is in.
func classOf(c byte) byte {
	switch {
	case c >= 'a':
		return 'a'
	case c >= 'A':
		return 'A'
	}
	return '0'
}

// rule is a pattern whose first group is to be hidden.
type rule struct {
	// pattern is compiled on first use, since most runs need few of the rules.
	pattern func() *regexp.Regexp
	// clues are texts of which a name has to hold one for the rule to apply. Nearly all names hold
	// none, and looking for them takes a fraction of the time that the pattern does.
	clues []string
}

// newRule takes no clues for a pattern that is quick, because it has a fixed start.
func newRule(pattern string, clues ...string) rule {
	return rule{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) }), clues}
}

// replace replaces the first group of each match.
func (r rule) replace(text string, replace func(string) string) string {
	if len(r.clues) > 0 && !slices.ContainsFunc(r.clues, func(clue string) bool { return strings.Contains(text, clue) }) {
		return text
	}
	matches := r.pattern().FindAllStringSubmatchIndex(text, -1)
	if matches == nil {
		return text
	}
	var b strings.Builder
	done := 0
	for _, match := range matches {
		b.WriteString(text[done:match[2]])
		b.WriteString(replace(text[match[2]:match[3]]))
		done = match[3]
	}
	b.WriteString(text[done:])
	return b.String()
}

func toStars(string) string { return stars }

func keyTag(key string) string { return tag("key", key) }

func tag(kind, hidden string) string {
	sum := sha256.Sum256([]byte(strings.ToLower(hidden)))
	return fmt.Sprintf("(%s-%02x%x)", kind, sum[0], sum[1]>>4)
}
