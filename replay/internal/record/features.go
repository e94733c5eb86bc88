package record

import (
	"cmp"
	"slices"
	"strings"

	"session-replay/categories"
	"session-replay/sessions"
)

// Feature is what is kept of a sessions.Feature. The first item of its subject names it. A
// server has a second one if the settings know it by another name.
type Feature struct {
	Kind            sessions.FeatureKind
	Subject         SubjectID
	Bytes, Withheld int32
}

func (n *namer) feature(f sessions.Feature) Feature {
	items := []Item{{Kind: categories.SkillItem, Name: cmp.Or(f.Name, categories.UnknownName)}}
	switch f.Kind {
	case sessions.Passage:
		items[0].Kind = categories.SystemItem
	case sessions.ConnectedServer:
		items[0] = Item{Kind: categories.SchemaItem, Name: categories.ServerPrefix + f.Name}
		if f.Setting != "" {
			items = append(items, Item{Kind: categories.SchemaItem, Name: categories.ServerPrefix + f.Setting})
		}
	}
	subject := n.table.AddSubject("", items...)
	n.ofContent[subject] = true
	return Feature{Kind: f.Kind, Subject: subject, Bytes: clamp(f.Size), Withheld: clamp(f.Withheld)}
}

// opensSkill reports whether a call names the file of some skill, which is how an agent without
// a tool for skills uses one.
func opensSkill(c *sessions.Call) bool {
	return slices.ContainsFunc([]string{c.File, c.Command, c.Script}, func(text string) bool { return strings.Contains(text, "SKILL.md") })
}

// featureKey is the same for two reports of one feature.
type featureKey struct {
	kind    sessions.FeatureKind
	subject SubjectID
}

// addFeature gives a feature to the first request of the context, unless that has it already.
func (c *contentSizer) addFeature(f Feature) {
	key := featureKey{f.Kind, f.Subject}
	if c.hasFeature[key] {
		return
	}
	if c.hasFeature == nil {
		c.hasFeature = map[featureKey]bool{}
	}
	c.hasFeature[key] = true
	parts := partsOf(cmp.Or(c.first, &c.next))
	parts.Features = append(parts.Features, f)
}
