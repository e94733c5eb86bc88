package export

import (
	"cmp"
	"errors"
	"slices"

	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// KeySize is that of the key from which pseudonyms are made, in bytes.
const KeySize = 32

// Write returns the export of some transcripts, which it uses up. With the same key, a name has
// the same pseudonym in every export. The key is in none of them.
func Write(chosen history.Choice, measuring record.Measuring, key [KeySize]byte, withNames bool) ([]byte, error) {
	n := newNamer(key, withNames)
	keeper := newNamer(key, true)
	var items []item
	for i := range chosen.Transcripts {
		t := &chosen.Transcripts[i]
		w := rewriter{
			namer:    n,
			model:    n.model,
			old:      chosen.Names,
			projects: chosen.Projects,
			folder:   t.Project,
			subjects: map[placedSubject]record.SubjectID{},
			turns:    map[record.TurnID]record.TurnID{},
		}
		if t.HasPseudonyms { // A pseudonym of a pseudonym would make two projects of one.
			w.namer = keeper
		}
		w.transcript(t)
		r := &record.Record{Measuring: measuring, Transcripts: []record.Transcript{t.Transcript}}
		data, err := record.Encode(r)
		if err != nil {
			return nil, err
		}
		if !isPossible(r, len(data)) {
			return nil, errors.New(t.Path + " has figures that no export can hold: leave it out with --exclude")
		}
		items = append(items, item{isPartial: t.IsPartial, account: n.private("account", t.Account), record: data})
		*t = history.ChosenTranscript{}
	}
	data := encode(withNames, items)
	if len(data) > MaxSize {
		return nil, ErrTooLarge
	}
	return data, nil
}

// rewriter makes one transcript fit for an export. Its table starts empty, and only gets the
// names that an entry uses, as the namer gives them.
type rewriter struct {
	*namer
	// model names a model. Unlike the other names, that may have come from another transcript's copy.
	model    func(id string) string
	old      *record.Names
	projects map[record.SessionID]string
	folder   string

	table    record.NameWriter
	subjects map[placedSubject]record.SubjectID
	turns    map[record.TurnID]record.TurnID
	// oldSchemas is the first of the last list of them, which later contexts share. Schemas is its copy.
	oldSchemas *record.Part
	schemas    []record.Part
}

type placedSubject struct {
	subject record.SubjectID
	project string
}

func (w *rewriter) transcript(t *history.ChosenTranscript) {
	for i, known := range t.SubagentTypes {
		t.SubagentTypes[i].Type = w.table.AddLabel(w.unlessBuiltIn("subagent", w.old.Name(known.Type)))
	}
	for e := range t.Entries {
		project := cmp.Or(w.projects[e.Session], t.FolderProject)
		switch body := e.Body.(type) {
		case *record.Request:
			w.request(body, e.Session, project)
		case *record.Result:
			body.Subject = w.subject(body.Subject, project)
			body.Digest = w.text(body.Digest)
			body.NormalizedDigest = w.text(body.NormalizedDigest)
		case *record.Marker:
			w.totals(body.Totals)
		}
	}
	t.RenameIDs(record.DigestOfID, w.thread)
	t.Project = w.namer.folder(t.Project, t.FolderProject)
	t.Repository = w.repository(t.Repository)
	t.Names = w.table.Names
}

func (w *rewriter) request(r *record.Request, session record.SessionID, project string) {
	r.RenameModels(w.model)
	if r.PromptVariant != 0 { // The session's digest would give another.
		r.VariantSession = cmp.Or(r.VariantSession, sessions.IDOf(session.Value()))
	}
	r.Labels = record.Labels{
		Branch:        w.table.AddLabel(w.private("branch", w.old.Name(r.Branch))),
		Skill:         w.table.AddLabel(w.unlessBuiltIn("skill", w.old.Name(r.Skill))),
		ClientVersion: w.table.AddLabel(w.old.Name(r.ClientVersion)),
		Turn:          w.turn(r.Turn),
		Effort:        r.Effort,
	}
	old := r.Content.Parts
	if old == nil {
		return
	}
	r.Content.Parts = &record.Parts{Added: w.parts(old.Added, project), Calls: w.parts(old.Calls, project)}
	for _, feature := range old.Features {
		feature.Subject = w.subject(feature.Subject, project)
		r.Content.Parts.Features = append(r.Content.Parts.Features, feature)
	}
	if len(old.Schemas) == 0 {
		return
	}
	if &old.Schemas[0] != w.oldSchemas {
		w.oldSchemas = &old.Schemas[0]
		w.schemas = w.parts(old.Schemas, project)
	}
	r.Content.Parts.Schemas = w.schemas
}

func (w *rewriter) turn(id record.TurnID) record.TurnID {
	if id != 0 && w.turns[id] == 0 {
		turn := w.old.Turn(id)
		w.turns[id] = w.table.AddTurn(record.Turn{Line: turn.Line, At: turn.At})
	}
	return w.turns[id]
}

func (w *rewriter) parts(old []record.Part, project string) []record.Part {
	parts := slices.Clone(old)
	for i, part := range parts {
		parts[i].Subject = w.subject(part.Subject, project)
	}
	return parts
}

func (w *rewriter) subject(id record.SubjectID, project string) record.SubjectID {
	placed := placedSubject{id, project}
	if id != 0 && w.subjects[placed] == 0 {
		old := w.old.Subject(id)
		items := slices.Clone(old.Items)
		for i, item := range items {
			items[i].Name = w.item(item, project, w.folder)
		}
		w.subjects[placed] = w.table.AddSubject(w.tool(old.Tool), items...)
	}
	return w.subjects[placed]
}

func (w *rewriter) totals(totals *sessions.RunTotals) {
	if totals == nil {
		return
	}
	for i, model := range totals.Models {
		totals.Models[i].Model = w.model(model.Model)
	}
}
