package profile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"session-replay/categories"
	"session-replay/categories/mask"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// UnusedSchemas returns, by agent, the tools and MCP servers whose schemas are still sent and
// that no session called. That includes the sessions which a filter leaves out, since a
// setting would reach those too. An agent's basic tools, such as those that read and edit, are
// never among them.
func UnusedSchemas(l *ledger.Ledger) map[agents.ID]ledger.Schemas {
	names := l.Names
	called := calledSchemas(l, func(history.Scope) bool { return true })
	unused := map[agents.ID]ledger.Schemas{}
	for agent, openings := range newestOpenings(l) {
		denial := agent.Settings().Denial
		subjects := map[string]record.SubjectID{}
		for i, opening := range openings {
			for _, part := range opening.Parts.Schemas {
				item := names.Subject(part.Subject).Items[0]
				tool := toolName(item.Name)
				// Each project has its own servers. The client's tools are the same in all.
				isStillSent := i == 0 || strings.HasPrefix(tool, serverToolPrefix)
				if item.Kind == categories.SchemaItem && isStillSent && isOptional(agent, tool) && called[item.Name] == nil {
					subjects[tool] = part.Subject
				}
			}
		}
		if _, goesToo := subjects[denial.SkillToolGoesWith]; !goesToo && denial.SkillToolGoesWith != "" {
			delete(subjects, denial.SkillTool)
		}
		schemas := ledger.Schemas{Names: slices.Sorted(maps.Keys(subjects)), Subjects: map[record.SubjectID]bool{}}
		for _, subject := range subjects {
			schemas.Subjects[subject] = true
		}
		if _, goes := subjects[denial.SkillTool]; goes {
			addSkillList(schemas.Subjects, openings[0], names)
		}
		unused[agent] = schemas
	}
	return unused
}

// addSkillList adds the list of skills, which leaves the prompt with the tool that loads them.
func addSkillList(subjects map[record.SubjectID]bool, opening *ledger.Request, names *record.Names) {
	for _, part := range opening.Parts.Added {
		if part.Subject == 0 {
			continue
		}
		if item := names.Subject(part.Subject).Items[0]; item.Kind == categories.SkillItem && item.Name == categories.SkillList {
			subjects[part.Subject] = true
		}
	}
}

// newestOpenings returns, by agent, the last request in each project that opened a main thread's
// context with recorded schemas. The newest comes first.
func newestOpenings(l *ledger.Ledger) map[agents.ID][]*ledger.Request {
	openings := map[agents.ID][]*ledger.Request{}
	for _, t := range l.Threads {
		for i := range t.Requests {
			if r := &t.Requests[i]; t.Kind == summary.MainThread && r.Counted() && len(schemasOf(r)) > 0 {
				openings[t.Agent] = append(openings[t.Agent], r)
			}
		}
	}
	for agent, all := range openings {
		slices.SortStableFunc(all, func(a, b *ledger.Request) int { return cmp.Compare(b.At, a.At) })
		seen := map[string]bool{}
		openings[agent] = slices.DeleteFunc(all, func(r *ledger.Request) bool {
			project := l.Projects[r.Session]
			isOlder := seen[project]
			seen[project] = true
			return isOlder
		})
	}
	return openings
}

const serverToolPrefix = "mcp__"

// toolName returns the name of a schema's item as a client knows it.
func toolName(item string) string {
	if server, isServer := strings.CutPrefix(item, categories.ServerPrefix); isServer {
		return serverToolPrefix + server
	}
	return item
}

// isOptional reports whether an agent works as usual without a tool that it does not call.
func isOptional(agent agents.ID, tool string) bool {
	if mask.IsMasked(tool) || tool == categories.UnknownName { // No setting could name it.
		return false
	}
	denial := agent.Settings().Denial
	category := categories.Classify(agent, tool, "").Category()
	isBasic := category != categories.Other && category != categories.MCP || slices.Contains(denial.Essential, tool)
	return !isBasic || slices.Contains(denial.Optional, tool)
}
