package categories

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// Noise is a command that prints lines of no use, unless it is given a known flag.
type Noise uint8

// The noisy commands.
const (
	NoNoise Noise = iota
	CargoNoise
	GoTestNoise
	PytestNoise
	RunWatchNoise
	MavenNoise
	PipNoise
	NpmNoise
	CommitNoise
	DockerNoise
	CurlNoise
	WgetNoise
	noiseCount
)

// noiseRule is how to tell one noisy command, and how to quiet it.
type noiseRule struct {
	// programs and verbs choose the command. With no verbs, any will do.
	programs, verbs wordList
	// needs has the flags of which one makes the noise, if it takes one. Any of quiet stops it.
	needs, quiet wordList
	// lines matches the start of those that the advice takes away.
	lines *regexp.Regexp
	// command and advice are shown to people and to the model.
	command, advice string
}

// noiseRules has only flags that are in the program's own help.
var noiseRules = [noiseCount]noiseRule{
	CargoNoise: {
		programs: "cargo", verbs: "build check clippy test", quiet: "-q --quiet",
		lines:   regexp.MustCompile(`^(?: +(?:Compiling|Checking|Downloading|Downloaded|Finished|Running) |test \S+ \.\.\. ok$)`),
		command: "cargo", advice: "Run cargo build, check, clippy and test with --quiet.",
	},
	GoTestNoise: {
		programs: "go", verbs: "test", needs: "-v",
		lines:   regexp.MustCompile(`^\s*(?:=== (?:RUN|PAUSE|CONT|NAME) |--- (?:PASS|SKIP): )`),
		command: "go test", advice: "Run go test without -v. It still shows what fails.",
	},
	PytestNoise: {
		programs: "pytest", quiet: "-q -qq --quiet",
		lines:   regexp.MustCompile(`^(?:\S+::.* PASSED|(?:platform|cachedir:|rootdir:|configfile:|plugins:) )`),
		command: "pytest", advice: "Run pytest with -q, and without -v. It still shows what fails.",
	},
	RunWatchNoise: {
		programs: "gh", verbs: "run", needs: "watch", quiet: "--compact",
		lines:   regexp.MustCompile(`^  ✓ `),
		command: "gh run watch", advice: "Run gh run watch with --compact.",
	},
	MavenNoise: {
		programs: "mvn mvnw", quiet: "-q --quiet -ntp --no-transfer-progress",
		lines:   regexp.MustCompile(`^(?:\[INFO\] )?(?:Download(?:ing|ed) from |Progress \()`),
		command: "mvn", advice: "Run mvn with --no-transfer-progress.",
	},
	PipNoise: {
		programs: "pip pip3", verbs: "install", quiet: "-q -qq --quiet",
		lines:   regexp.MustCompile(`^\s*(?:Collecting|Downloading|Using cached|Requirement already satisfied:) `),
		command: "pip install", advice: "Run pip install with --quiet.",
	},
	NpmNoise: {
		programs: "npm", verbs: "install i ci", quiet: "-s --silent --loglevel",
		lines:   regexp.MustCompile(`^npm (?:warn|WARN|notice|http) `),
		command: "npm install", advice: "Run npm install and npm ci with --loglevel=error.",
	},
	CommitNoise: {
		programs: "git", verbs: "commit", quiet: "-q --quiet",
		lines:   regexp.MustCompile(`^ (?:create mode|delete mode|rename) `),
		command: "git commit", advice: "Run git commit with --quiet.",
	},
	DockerNoise: {
		programs: "docker", verbs: "build pull", quiet: "-q --quiet",
		lines:   regexp.MustCompile(`^(?:#\d+ |Step \d+/\d+ | ---> |[0-9a-f]{12}: )`),
		command: "docker", advice: "Run docker build and docker pull with --quiet.",
	},
	CurlNoise: {
		programs: "curl", quiet: "-s --silent --no-progress-meter",
		lines:   regexp.MustCompile(`^(?: +% Total | +Dload |[ \d].*(?:--:--:--|\d:\d\d:\d\d) +[\d.]+[kMG]?$)`),
		command: "curl", advice: "Run curl with -sS.",
	},
	WgetNoise: {
		programs: "wget", quiet: "-q --quiet -nv --no-verbose",
		lines:   regexp.MustCompile(`^ *\d+K [. ]{10}`),
		command: "wget", advice: "Run wget with --no-verbose.",
	},
}

// Command returns the command as people call it.
func (n Noise) Command() string { return noiseRules[n].command }

// Advice returns a sentence that tells an agent how to quiet the command.
func (n Noise) Advice() string { return noiseRules[n].advice }

// noise returns what a flag that the command lacks would quiet.
func (c command) noise() Noise {
	for n := NoNoise + 1; n < noiseCount; n++ {
		rule := &noiseRules[n]
		if !rule.programs.has(c.name) || rule.verbs != "" && !rule.verbs.has(c.subcommand()) {
			continue
		}
		if (rule.needs == "" || c.hasFlag(rule.needs)) && !c.hasFlag(rule.quiet) {
			return n
		}
	}
	return NoNoise
}

// hasFlag reports whether an argument is one of some flags, with or without a value. A flag
// of one letter may be among others, as in -sS.
func (c command) hasFlag(flags wordList) bool {
	return slices.ContainsFunc(c.args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		if name != "" && flags.has(name) {
			return true
		}
		letters, isShort := strings.CutPrefix(name, "-")
		isFlag := func(letter rune) bool { return flags.has("-" + string(letter)) }
		return isShort && !strings.HasPrefix(letters, "-") && strings.ContainsFunc(letters, isFlag)
	})
}

// Noise returns the noisiest of a call's commands, and the percentage of a result's bytes that
// its flag would take away. Ran is as for Finish.
func (t *Tracker) Noise(p Pending, output []byte, ran []string) (noisiest Noise, percent uint8) {
	most := 0
	for _, m := range p.mentions(ran) {
		if m.noise == NoNoise {
			continue
		}
		if size := bytesInLines(output, noiseRules[m.noise].lines); size > most {
			noisiest = m.noise
			most = size
		}
	}
	if 100*most < len(output) || most == 0 {
		return NoNoise, 0
	}
	return noisiest, uint8(min(100, 100*most/len(output)))
}

// bytesInLines returns the size of the lines that match. A script may print them within JSON.
func bytesInLines(output []byte, pattern *regexp.Regexp) (size int) {
	const longest = 500
	for whole := range bytes.Lines(output) {
		for escaped := range bytes.SplitSeq(whole, []byte(`\n`)) {
			for line := range bytes.SplitSeq(escaped, []byte("\r")) {
				text := bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte(`\r`))
				if len(text) < longest && pattern.Match(text) {
					size += len(text) + 1
				}
			}
		}
	}
	return size
}
