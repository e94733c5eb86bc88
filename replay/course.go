package replay

import (
	"cmp"
	"slices"

	"session-replay/categories"
	"session-replay/replay/internal/requests"
)

// Course is how one session went, in numbers.
type Course struct {
	// Threads has the main thread, if it made a request, and then each subagent in
	// the order in which they began.
	Threads []CourseThread `json:"threads"`
	// Dearest is the results that cost most.
	Dearest []DearResult `json:"dearest_results"`
}

// CourseThread is the requests of a main thread or a subagent.
type CourseThread struct {
	Kind     ThreadKind      `json:"kind"`
	Requests []CourseRequest `json:"requests"`
}

// CourseRequest is one prompt.
type CourseRequest struct {
	Prompt int64 `json:"prompt_tokens"`
	// OfLargest is Prompt as a share of its thread's largest.
	OfLargest float64 `json:"of_largest"`
	Cost      Dollars `json:"cost_usd"`
	// Compacted is set on the first request after a compaction.
	Compacted bool      `json:"compacted,omitzero"`
	Miss      MissCause `json:"miss,omitzero"`
}

// DearResult is a result by its place: an index into Course.Threads, and the
// number, from 1, of that thread's first request to carry it.
type DearResult struct {
	Category categories.Category `json:"category"`
	Thread   int                 `json:"thread"`
	Request  int                 `json:"request"`
	Tokens   int64               `json:"tokens"`
	Cost     Dollars             `json:"cost_usd"`
}

const dearestResults = 10

// courseLog keeps what each result cost, and where it entered. A nil one does nothing.
type courseLog struct {
	stays []stay
	index map[*result]int32
}

func newCourseLog(results int) *courseLog {
	return &courseLog{make([]stay, 0, results), make(map[*result]int32, results)}
}

type stay struct {
	cost   Dollars
	thread *requests.Thread
	// entered is an index into the thread's requests.
	entered, tokens int32
	category        categories.Category
}

func (c *courseLog) price(r *result, thread *requests.Thread, entered int, cost Dollars) {
	if c == nil {
		return
	}
	if i, known := c.index[r]; known {
		c.stays[i].cost += cost
		return
	}
	c.index[r], c.stays = int32(len(c.stays)), append(c.stays, stay{cost, thread, int32(entered), r.tokens, r.category})
}

// course joins the threads of a main thread that was resumed.
func (c *courseLog) course(threads []*requests.Thread) *Course {
	if c == nil {
		return nil
	}
	isChosen := func(r requests.Request) bool { return r.Chosen }
	threads = slices.DeleteFunc(slices.Clone(threads), func(t *requests.Thread) bool { return !slices.ContainsFunc(t.Requests, isChosen) })
	if len(threads) == 0 {
		return nil
	}
	first := func(t *requests.Thread) int { return slices.IndexFunc(t.Requests, isChosen) }
	slices.SortStableFunc(threads, func(a, b *requests.Thread) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), a.Requests[first(a)].At().Compare(b.Requests[first(b)].At()))
	})

	course := &Course{Dearest: []DearResult{}}
	places := map[*requests.Thread][][2]int32{}
	for _, t := range threads {
		if t.Kind == requests.Subagent || len(course.Threads) == 0 {
			course.Threads = append(course.Threads, CourseThread{Kind: t.Kind})
		}
		shown := &course.Threads[len(course.Threads)-1]
		own := make([][2]int32, len(t.Requests))
		places[t], shown.Requests = own, slices.Grow(shown.Requests, len(t.Requests))
		for i := range t.Requests {
			r := &t.Requests[i]
			if own[i] = [2]int32{int32(len(course.Threads) - 1), int32(len(shown.Requests) + 1)}; r.Chosen {
				shown.Requests = append(shown.Requests, CourseRequest{r.Prompt(), 0, Dollars(r.Rates.Charge(r.Usage).Total()), r.Starts && i > 0, r.Miss})
			}
		}
	}
	for _, t := range course.Threads {
		largest := slices.MaxFunc(t.Requests, func(a, b CourseRequest) int { return cmp.Compare(a.Prompt, b.Prompt) }).Prompt
		for i, r := range t.Requests {
			t.Requests[i].OfLargest = rounded(float64(r.Prompt) / float64(largest))
		}
	}
	for _, s := range c.stays {
		if len(course.Dearest) < dearestResults || s.cost >= course.Dearest[dearestResults-1].Cost {
			place := places[s.thread][s.entered]
			course.Dearest = append(course.Dearest, DearResult{s.category, int(place[0]), int(place[1]), int64(s.tokens), s.cost})
			slices.SortFunc(course.Dearest, func(a, b DearResult) int {
				return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(a.Thread, b.Thread), cmp.Compare(a.Request, b.Request), cmp.Compare(a.Category, b.Category))
			})
			course.Dearest = course.Dearest[:min(len(course.Dearest), dearestResults)]
		}
	}
	return course
}
