package report

import (
	"strings"
	"testing"

	"session-replay/categories"
)

func TestEveryCategoryHasATitleOfItsOwn(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{"": true}
	for category := range categories.ShellOther + 1 {
		title := categoryTitle(category.String())
		if seen[title] || strings.Contains(title, "_") {
			t.Errorf("%v has the title %q", category, title)
		}
		seen[title] = true
	}
}

func TestAnAgentsKeyIsNeverALabel(t *testing.T) {
	t.Parallel()
	expect(t, itemTitle(categories.SystemItem, "agent_listing_delta"), "list of subagents")
	expect(t, itemTitle(categories.UserItem, "some_new_reminder"), "agent's note: some new reminder")
	expect(t, itemTitle(categories.SystemItem, categories.SystemPrompt), "system prompt")
	expect(t, itemTitle(categories.FileItem, "task_reminder"), "task_reminder")
	seen := map[string]bool{}
	for key, title := range textTitles {
		if seen[title] {
			t.Errorf("%s has the title of another text: %q", key, title)
		}
		seen[title] = true
	}
}
