package sessions

// Files is where a client finds its settings. They are listed from the strongest down.
type Files struct {
	// ManagedFiles has patterns for every system. A bare name is in the agent's home.
	ManagedFiles []string
	// ProjectFiles are only read if Trust allows it. The first takes a plan for one project.
	ProjectFiles []ProjectFile
	Trust        Trust
	// File holds the user's settings, in Folder unless a variable names another.
	Folder, File string
	// ParentVariable is set if the user's settings are not in the agent's home. It is the variable
	// that names the folder above Folder.
	ParentVariable string
	// StrongerFiles override File, and WeakerFile gives way to it. They lie beside it, unless they start with ~/.
	StrongerFiles []string
	WeakerFile    string
	// ModelsFile, if set, lies there too and describes models. It may have comments, and is only read.
	ModelsFile string
	// TakesComments is set if the client accepts comments and trailing commas in its JSON.
	TakesComments bool
	// DefaultsFiles are an administrator's too, but give way to the user's.
	DefaultsFiles []string
	// InstructionFiles are in Folder. The first that has any text is read, or else the last.
	InstructionFiles []string
	// AgentFiles is a glob for the definitions of the client's own agents, whose front matter may
	// name a model. They are in Folder, and in a project's ProjectFolder.
	AgentFiles, ProjectFolder string
}

// ProjectFile is a file of settings in the folder that a session starts in.
type ProjectFile struct {
	Path string
	// IsShared is set if it is meant to be committed. IsInherited is set if it also counts in
	// the folders above, up to the top of the repository.
	IsShared, IsInherited bool
}

// Trust is the value under Table, a folder and Key with which the user's file lets a project's
// files count. Without a Table they always do.
type Trust struct{ Table, Key, Value string }

// A Blocker is a switch that makes a client ignore a setting while it is on, or WhenOff.
type Blocker struct {
	Key     Key
	WhenOff bool
}

// A ModelList has the only models that a client takes, or if it Forbids them those that it does not.
type ModelList struct {
	// Key may have AnyName for the model's provider.
	Key     string
	Forbids bool
	// HasGlobs is set if an entry may be a pattern, with or without the provider.
	HasGlobs bool
}

// Overrides is what can defeat a client's Keys.
type Overrides struct {
	// BeatenBy has, for any of Keys, those that take precedence over it, the strongest first.
	// AnyName stands in them for a model, by its id or by its line.
	BeatenBy map[string][]string
	// BlockedBy has their Blockers. One that blocks when it is off starts with an exclamation mark.
	BlockedBy map[string][]string

	// ModelLists block a model that they do not allow.
	ModelLists []ModelList
	// AgentTables are the keys under which each of the client's own agents may have a model.
	AgentTables []string
	// MainAgent is the one of those that sessions start with, unless MainAgentKey names another.
	MainAgent, MainAgentKey string

	// DefaultLine is the line whose newest model an up-to-date client takes if none is set.
	DefaultLine string
	// DefaultModel is a key that sets a model if Keys.Model does not.
	DefaultModel string
	// LineAliases has the lines whose names stand for their newest model, each with the key
	// that makes it stand for another.
	LineAliases map[string]string

	// WindowPercent makes a compaction fire at that percentage of the window less WindowReserve,
	// if that is sooner.
	WindowPercent string
	WindowReserve int
	// LowerOutputCap is a second cap. The lower of the two holds.
	LowerOutputCap string
}
