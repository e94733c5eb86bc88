package main

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"slices"
)

// localName is the npm package's name until the project has claimed one. The registry takes no
// new name with a capital letter, so no stranger's package can ever stand in for these, not
// even in an npm update.
const localName = "session-replay-LOCAL"

//go:embed launcher.js
var launcher []byte

// manifest is a package.json. It has no scripts, so an install runs nothing.
type manifest struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	// Private makes npm refuse to publish it.
	Private bool `json:"private,omitempty"`

	Bin      map[string]string `json:"bin,omitempty"`
	Engines  map[string]string `json:"engines,omitempty"`
	Optional map[string]string `json:"optionalDependencies,omitempty"`

	OS  []string `json:"os,omitempty"`
	CPU []string `json:"cpu,omitempty"`
	// Unplugged has Yarn unpack the package, since a program cannot run from inside a zip file.
	Unplugged bool `json:"preferUnplugged,omitempty"`
}

// inNode returns what Node calls a target's system and processor.
func (t target) inNode() (system, cpu string) {
	names := map[string]string{"windows": "win32", "amd64": "x64", "386": "ia32"}
	return cmp.Or(names[t.system], t.system), cmp.Or(names[t.arch], t.arch)
}

// npmSuffix is what a target's package adds to the launcher's name.
func (t target) npmSuffix() string {
	system, cpu := t.inNode()
	return "-" + system + "-" + cpu
}

// platformPackage returns the npm package that holds one target's program.
func (j *job) platformPackage(t target, program entry) (entry, error) {
	system, cpu := t.inNode()
	return j.npmPackage(t.npmSuffix(), manifest{
		Description: "The session-replay program for " + system + " on " + cpu,
		OS:          []string{system},
		CPU:         []string{cpu},
		Unplugged:   true,
	}, program)
}

// launcherPackage returns the npm package that users ask for.
func (j *job) launcherPackage(targets []target, readme entry) (entry, error) {
	platforms := map[string]string{}
	for _, t := range targets {
		platforms[j.npmName+t.npmSuffix()] = j.version
	}
	return j.npmPackage("", manifest{
		Description: "Shows where the money went in coding agents' sessions, and what would have saved it",
		Bin:         map[string]string{"session-replay": "launcher.js"},
		Engines:     map[string]string{"node": ">=18"},
		Optional:    platforms,
	}, entry{name: "launcher.js", data: launcher, isProgram: true}, readme)
}

// npmPackage completes a manifest, and packs it with some files as npm pack does.
func (j *job) npmPackage(suffix string, m manifest, files ...entry) (entry, error) {
	m.Name = j.npmName + suffix
	m.Version = j.version
	m.Private = j.npmName == localName
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return entry{}, err
	}
	data, err := packTar("package/", slices.Concat([]entry{{name: "package.json", data: text}}, files))
	return entry{name: "npm/session-replay" + suffix + ".tgz", data: data}, err
}
