package report

import (
	"fmt"
	"time"

	"session-replay/replay"
	"session-replay/replay/summary"
)

// Store says where the store is and what it holds. Days are those of a zone.
func Store(s *replay.Survey, zone *time.Location) Document {
	lines := Section{}
	add := func(label, text string) {
		lines.notes = append(lines.notes, note{prefix: fmt.Sprintf("%-11s", label), text: Printable(text), unwrapped: true})
	}
	add("Store", s.Folder)
	add("Size", byteSize(s.Bytes))
	add("Sessions", Count(s.Sessions)+days(s, zone))
	add("Only here", describeOnlyHere(s.StoreOnly)+" whose transcripts are gone")
	if s.Readings > 0 {
		add("Readings", Count(s.Readings)+" of your limits, from the status line")
	}
	for _, fault := range s.Faults {
		add("Unreadable", fault.Path)
	}
	advice := "Reports that are given no PATH fill it, and include the sessions whose transcripts are gone. " +
		"`apply --with history` has your agents fill it after each session. " +
		"To keep a copy, use export. To delete sessions, use store forget."
	return Document{Sections: []Section{lines, Paragraphs(advice)}, json: func() summary.Object {
		fields := member("folder", s.Folder)
		fields.Add("bytes", s.Bytes)
		fields.Add("sessions", s.Sessions)
		if !s.First.IsZero() {
			fields.Add("first_day", s.First.In(zone).Format(time.DateOnly))
			fields.Add("last_day", s.Last.In(zone).Format(time.DateOnly))
		}
		fields.Add("store_only", summary.JSONObject(s.StoreOnly, summary.InDollars))
		fields.Add("readings", s.Readings)
		fields.Add("unreadable_records", len(s.Faults))
		return fields
	}}
}

// Forgetting says what would be lost if the chosen sessions were forgotten, or else the whole store.
func Forgetting(s *replay.Survey, isWhole bool, zone *time.Location) Document {
	c := Section{}
	c.AddNote("To be forgotten: " + Plural(s.Sessions, "session") + days(s, zone) + ".")
	if s.StoreOnly.Sessions > 0 {
		c.AddBullet("Cannot be rebuilt, because the files are gone or incomplete: " + describeOnlyHere(s.StoreOnly) + ".")
	}
	if s.Readings > 0 {
		c.AddBullet("Cannot be rebuilt, because no transcript has them: " + Plural(s.Readings, "reading") + " of your limits.")
	}
	switch unreadable := Plural(len(s.Faults), "unreadable record"); {
	case len(s.Faults) > 0 && isWhole:
		c.AddBullet("Deleted too, and cannot be rebuilt: " + unreadable + ".")
	case len(s.Faults) > 0:
		c.AddBullet("Kept, and may hold these sessions too: " + unreadable + ", which session-replay store lists.")
	case s.StoreOnly.Sessions == 0 && s.Sessions > 0:
		c.AddBullet("No request is lost: the transcripts still have them all.")
	}
	if s.WithTranscript > 0 {
		c.AddBullet("Will come back with the next report, because the transcripts still exist: " + Plural(s.WithTranscript, "session") + ".")
	}
	if s.GoingOn > 0 {
		c.AddBullet("Kept whole, because they go on past that day: " + Plural(s.GoingOn, "session") + ".")
	}
	return Document{Sections: []Section{c}}
}

func days(s *replay.Survey, zone *time.Location) string {
	if s.First.IsZero() {
		return ""
	}
	return ", from " + s.First.In(zone).Format(time.DateOnly) + " to " + s.Last.In(zone).Format(time.DateOnly)
}

func describeOnlyHere(part summary.StoreOnly) string {
	if part.Sessions == 0 {
		return "0 sessions"
	}
	return Plural(part.Sessions, "session") + " (" + Plural(part.Requests, "request") + ", " + Dollars(part.Cost) + ")"
}

func byteSize(bytes int64) string {
	if bytes < 1e6 {
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}
