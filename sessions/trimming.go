package sessions

// Trimming says what can be taken out of a client's start-up prompt, and by which settings.
// A tool that no Switch names always stays.
type Trimming struct {
	// Switches turn off the client's own things, if nobody uses them.
	Switches []Switch
	// Memory and Git turn off instructions whose use no transcript shows.
	Memory, Git Switch

	// Skills is the key under which a skill's name takes HiddenSkill, to leave the list of skills.
	// Servers is the list of MCP servers that are not started. Plugins is the key under which
	// a plugin is turned off. Each is empty if the client has no such setting.
	Skills, HiddenSkill, Servers, Plugins string
	// PassivePlugins looks into the agent's home. It returns, by name, the id of each plugin that
	// has nothing but skills, subagents and servers, so that the transcripts show any use of it.
	PassivePlugins func(home string) map[string]string
	// OwnServers are used by the client itself.
	OwnServers []string
	// UsesAnyServer has the tools and texts that use a server without naming it.
	UsesAnyServer []string
	// A prompt that has the text AutoMode gets the text DenyRules too, once a tool is denied.
	// That takes DenyRulesBytes.
	AutoMode, DenyRules string
	DenyRulesBytes      int
}

// A Switch takes some things out of the prompt together. It is left alone if any of them is used.
type Switch struct {
	Name string
	// Tools, Skills and Texts leave the prompt. A text is named by its type.
	Tools, Skills, Texts []string
	// NeededBy has other tools and skills that do not work without it.
	NeededBy []string
	// StartsSubagents is set if any subagent shows its use. ListsSkills is set if the list
	// of skills leaves the prompt, so that any skill does.
	StartsSubagents, ListsSkills bool
	// Key turns it off when it has Value. Without a key, the Tools are denied.
	Key   string
	Value bool
}

// ServerToolPrefix starts the name of each tool of an MCP server. The server's name follows.
const ServerToolPrefix = "mcp__"

// TurnOff returns the setting of a switch.
func (c *Settings) TurnOff(s Switch) Setting {
	if s.Key == "" {
		return c.DenyTools(s.Tools...)
	}
	return c.setting(s.Key, ValueOf(s.Value))
}

// DenyTools takes tools out of the prompt. The name of a server after ServerToolPrefix stands
// for all its tools, and leaves its instructions.
func (c *Settings) DenyTools(names ...string) Setting {
	return c.setting(c.Keys.DeniedTools, ValueOf(names))
}

// HideSkill takes a skill off the model's list. The user can still type it.
func (c *Settings) HideSkill(name string) Setting {
	return Setting{Key: Key{c.Trimming.Skills, name}, Value: ValueOf(c.Trimming.HiddenSkill)}
}

// DenyServer keeps an MCP server from starting. It takes the name that the settings give it.
func (c *Settings) DenyServer(name string) Setting {
	return c.setting(c.Trimming.Servers, ValueOf([]map[string]string{{"serverName": name}}))
}

// DisablePlugin turns off the plugin that has an id.
func (c *Settings) DisablePlugin(id string) Setting {
	return Setting{Key: Key{c.Trimming.Plugins, id}, Value: ValueOf(false)}
}
