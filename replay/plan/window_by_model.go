package plan

import (
	"slices"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/settings"
)

// modelWindows is for a client that is told where to compact model by model. A setup's window
// then holds only for the models that get a line, and only through their vendor's own provider.
type modelWindows struct {
	// isDirect has the models whose latest request went through that provider.
	isDirect map[*cost.Model]bool
	// firesAt has where a model compacts once the lines for a window are written, or else zero.
	firesAt map[toldWindow]int
}

type toldWindow struct {
	stack  *settings.Stack
	model  *cost.Model
	window int
}

func newModelWindows(threads []*ledger.Thread) *modelWindows {
	w := &modelWindows{isDirect: map[*cost.Model]bool{}, firesAt: map[toldWindow]int{}}
	latest := map[*cost.Model]*ledger.Billing{}
	for _, t := range threads {
		for r := range t.CountedRequests {
			if last := latest[r.Price]; last == nil || r.At > last.At {
				latest[r.Price] = r
				w.isDirect[r.Price] = r.IsDirect()
			}
		}
	}
	return w
}

// settleByModel works out what each window would do to a place's models.
func (p *planner) settleByModel(at *place) {
	if p.inForce != nil {
		at.window = 0 // Each model starts from its own setting.
	}
	w, models := p.byModel, at.models.all()
	if at.renews {
		models = append(models, p.runner.Lines.Newest(at.models.usual()))
	}
	for _, stack := range at.stacks {
		for _, m := range models {
			for _, window := range slices.Concat(p.runner.Windows, []int{0, at.window, at.windowToKeep}) {
				size := stack.FiresAt(m)
				if w.isDirect[m] && !stack.Window(window, m).IsLacking() {
					size = window
				}
				w.firesAt[toldWindow{stack, m, window}] = size
			}
		}
	}
	if at.renews && at.windowToKeep > 0 {
		at.renews = w.reaches(at, models[len(models)-1], at.windowToKeep)
	}
}

// reaches reports whether, with the lines for a window, a setting says where a model compacts in
// all of a place's projects.
func (w *modelWindows) reaches(at *place, m *cost.Model, window int) bool {
	return !slices.ContainsFunc(at.stacks, func(stack *settings.Stack) bool { return w.firesAt[toldWindow{stack, m, window}] == 0 })
}

// windowOf returns levers.Setup.WindowOf for a setup.
func (p *planner) windowOf(s setup) func(*ledger.Thread, *ledger.Request, int) int {
	return func(t *ledger.Thread, r *ledger.Request, window int) int {
		if !r.IsDirect() {
			return 0
		}
		if at := p.placeOfThread(t); s.newer && window == at.windowToKeep && r.Price != p.runner.Lines.Newest(at.models.usual()) {
			window = 0 // Only the new model is told to keep it.
		}
		return p.byModel.firesAt[toldWindow{p.stackOf[t], r.Price, window}]
	}
}
