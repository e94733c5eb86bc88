// Package settings reads the settings that an agent has in force, finds the key and the file
// that decide each one, and changes those files and changes them back. Package plan asks it
// what is set, and the command has it write. Where the files lie and which key beats which is
// data in each agent's sessions.Settings.
//
// These files can hold secrets. A value leaves this package only for a key that was asked
// for, and no error or diff quotes a line.
package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"session-replay/sessions"
)

// Owner says whose a file is, and so whether it may be changed.
type Owner uint8

const (
	// User files are the user's alone: that in the agent's home, and a project's local one.
	User Owner = iota
	// Project files are shared with all who work on a project.
	Project
	// Administrator files are managed for the whole machine.
	Administrator
	// Shell stands for the variables of the process, which have no file.
	Shell
)

// String returns the name that programs are given.
func (o Owner) String() string { return [...]string{"user", "project", "administrator", "shell"}[o] }

// Place is a file of settings.
type Place struct {
	Path  string
	Owner Owner
}

// file is a place with what it holds. One that is missing or has a fault holds nothing.
type file struct {
	Place
	*document
	info fs.FileInfo
	err  error
}

// maxSize is far more than any file of settings or instructions needs.
const maxSize = 1 << 20

// readText returns a file's bytes, and nil for its information if it is missing.
func readText(path string) ([]byte, fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR): // A file may have the name of its folder.
		return nil, nil, nil
	case err != nil:
		return nil, nil, sessions.WithoutPath(err)
	case !info.Mode().IsRegular(): // A pipe would never end.
		return nil, info, errors.New("it is not a regular file")
	case info.Size() > maxSize:
		return nil, info, fmt.Errorf("it is over the limit of %d MiB", maxSize>>20)
	}
	text, err := os.ReadFile(path)
	return text, info, sessions.WithoutPath(err)
}

// Machine is where one agent's settings are looked for.
type Machine struct {
	// Home is the agent's own folder, and UserHome the user's.
	Home, UserHome string
	// Root comes before the absolute paths of managed files. It is usually empty.
	Root   string
	Getenv func(string) string
}

// InForce is one agent's settings on this machine. It reads each file once, when it is first needed.
type InForce struct {
	Machine
	client *sessions.Settings

	lock  sync.Mutex
	files map[string]*file
	// definitions has the models that the client's own agents name, by folder and by agent.
	definitions map[string]map[string]Found
	// plain serves all the projects that have no files of their own.
	plain *Stack
}

// Open returns the settings of an agent's client.
func Open(client *sessions.Settings, m Machine) *InForce {
	return &InForce{Machine: m, client: client, files: map[string]*file{}, definitions: map[string]map[string]Found{}}
}

func (f *InForce) read(path string, owner Owner) *file {
	if known := f.files[path]; known != nil {
		return known
	}
	read := &file{Place: Place{path, owner}}
	var text []byte
	if text, read.info, read.err = readText(path); read.err == nil {
		read.document, read.err = parse(f.client.Syntax, text)
	}
	if read.err != nil {
		read.document = new(document)
	}
	f.files[path] = read
	return read
}

// readAll reads the managed files that match some patterns. Of those of one pattern, the last wins.
func (f *InForce) readAll(patterns []string) (files []*file) {
	for _, pattern := range patterns {
		switch {
		case filepath.IsAbs(pattern):
			pattern = filepath.Join(f.Root, pattern)
		case strings.ContainsAny(pattern, "/"): // It is another system's.
			continue
		default:
			files = append(files, f.read(filepath.Join(f.Home, pattern), Administrator))
			continue
		}
		paths, _ := filepath.Glob(pattern) // Its only error is a malformed pattern.
		for _, path := range slices.Backward(paths) {
			files = append(files, f.read(path, Administrator))
		}
	}
	return files
}

// In returns the files that count in a project's folder. For a folder that is not on this
// machine, those are the ones that count everywhere. If the edits are for that project alone,
// they go to its own file.
func (f *InForce) In(folder string, isAlone bool) *Stack {
	f.lock.Lock()
	defer f.lock.Unlock()
	users := f.read(filepath.Join(f.Home, f.client.File), User)
	folders := upToRepository(folder)
	isRead := len(folders) > 0 && f.trusts(users, folders)
	var own []*file
	if isRead {
		own = f.projectsFiles(folders, users)
	}
	definitions := f.projectsDefinitions(folders)
	isPlain := len(own)+len(definitions) == 0 && !isAlone
	if isPlain && f.plain != nil {
		return f.plain
	}
	s := &Stack{client: f.client, getenv: f.Getenv, target: users.Place, files: append(f.readAll(f.client.ManagedFiles), own...)}
	if isPlain {
		f.plain = s
	}
	s.definitions = append(definitions, f.definedModels(f.Home, User))
	for _, name := range f.client.StrongerFiles {
		if below, isInHome := strings.CutPrefix(name, "~/"); !isInHome {
			s.files = append(s.files, f.read(filepath.Join(f.Home, name), User))
		} else if f.UserHome != "" {
			s.files = append(s.files, f.read(filepath.Join(f.UserHome, below), User))
		}
	}
	s.files = append(s.files, users)
	if f.client.WeakerFile != "" {
		weaker := f.read(filepath.Join(f.Home, f.client.WeakerFile), User)
		s.files = append(s.files, weaker)
		s.weaker = append(s.weaker, weaker.Place)
	}
	if f.client.ModelsFile != "" {
		s.files = append(s.files, f.read(filepath.Join(f.Home, f.client.ModelsFile), Administrator))
	}
	for _, defaults := range f.readAll(f.client.DefaultsFiles) {
		s.files = append(s.files, defaults)
		s.weaker = append(s.weaker, defaults.Place)
	}
	if isAlone {
		kind := f.client.ProjectFiles[0]
		s.target = Place{filepath.Join(folder, kind.Path), ownerOf(kind)}
		if !isRead {
			s.target.Owner = Project // Nothing is written where it may not count.
		}
		for _, other := range s.files {
			if other.Path == s.target.Path {
				s.target = other.Place
			} else if other.Owner != Administrator {
				s.weaker = append(s.weaker, other.Place)
			}
		}
	}
	return s
}

// Unknown returns the settings of a client on another machine. Nothing is set in them, and
// its edits are for a file without a path.
func Unknown(client *sessions.Settings) *Stack {
	return &Stack{client: client, getenv: func(string) string { return "" }}
}

// upToRepository returns a folder and those above it, up to the top of its repository. A folder
// in none stands alone. A network path is not looked at, since that would open a connection.
func upToRepository(folder string) []string {
	if !filepath.IsAbs(folder) || strings.HasPrefix(filepath.ToSlash(folder), "//") {
		return nil
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil
	}
	folders := []string{filepath.Clean(folder)}
	for at := folders[0]; ; folders = append(folders, at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return folders
		}
		if at == filepath.Dir(at) {
			return folders[:1]
		}
		at = filepath.Dir(at)
	}
}

// trusts reports whether the client reads a project's files. The nearest folder that the user
// has said anything about decides.
func (f *InForce) trusts(users *file, folders []string) bool {
	trust := f.client.Trust
	for _, folder := range folders {
		if level := users.get(sessions.Key{trust.Table, folder, trust.Key}); level != nil {
			return as[string](level) == trust.Value
		}
	}
	return trust.Table == ""
}

// projectsFiles returns those that exist, the strongest first.
func (f *InForce) projectsFiles(folders []string, users *file) (files []*file) {
	for _, kind := range f.client.ProjectFiles {
		for i, folder := range folders {
			path := filepath.Join(folder, kind.Path)
			if i > 0 && !kind.IsInherited || path == users.Path {
				continue
			}
			read := f.read(path, ownerOf(kind))
			// A session that was started in the home folder has the user's file for its project's.
			if read.info == nil || users.info != nil && os.SameFile(read.info, users.info) {
				continue
			}
			for _, stronger := range files {
				if os.SameFile(read.info, stronger.info) {
					stronger.Owner = read.Owner // A local file is only a link to the shared one.
				}
			}
			files = append(files, read)
		}
	}
	return files
}

func ownerOf(kind sessions.ProjectFile) Owner {
	if kind.IsShared {
		return Project
	}
	return User
}

// Fault is a file that the client would not use as it is.
type Fault struct {
	Path string
	// Err says why it could not be read. It is nil for JSON that has comments or stray commas.
	Err error
}

// Faults returns those of the files that have been read so far.
func (f *InForce) Faults() (faults []Fault) {
	f.lock.Lock()
	defer f.lock.Unlock()
	for path, read := range f.files {
		takesComments := f.client.TakesComments || filepath.Base(path) == f.client.ModelsFile
		if read.err != nil || read.isLoose && !takesComments {
			faults = append(faults, Fault{path, read.err})
		}
	}
	slices.SortFunc(faults, func(a, b Fault) int { return strings.Compare(a.Path, b.Path) })
	return faults
}

// InstructionsFile returns the user's own file of instructions.
func (f *InForce) InstructionsFile() (path string) {
	for _, name := range f.client.InstructionFiles {
		path = filepath.Join(f.Home, name)
		if text, _, _ := readText(path); strings.TrimSpace(string(text)) != "" { // Writing reports a fault.
			break
		}
	}
	return path
}

// Lacking returns those of some lines that the user's file of instructions does not have.
func (f *InForce) Lacking(lines []string) []string {
	text, _, _ := readText(f.InstructionsFile())
	return lacking(text, lines)
}
