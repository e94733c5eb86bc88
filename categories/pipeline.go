package categories

// stage is one command of a pipeline, or the pipeline up to some command.
type stage struct {
	label Label
	// isFilter is set if, when it reads from a pipe, it only reshapes its input.
	isFilter bool
	// keepsAll is set if it is known to pass on all the lines that it is piped.
	keepsAll bool
	// reshapes is set if it is known to print nothing that it was not piped.
	reshapes bool
	// redirected is set if its output goes to a file.
	redirected bool
	// addsFile is set for a filter that is also given a file.
	addsFile bool
	// searchesFiles is set for Select-String, which opens the files that are piped to it.
	searchesFiles bool
}

// pipedTo adds a command to a pipeline. A pipeline has the label of its last command
// that is more than a filter.
func (s stage) pipedTo(next stage) stage {
	result := s
	switch {
	case !next.isFilter, next.searchesFiles && s.label.primary == setOf(ShellListing):
		result = next
	case next.redirected:
		return s.redirectedToFile()
	case next.addsFile:
		result.label = s.label.withFileView()
	}
	// A program that is piped to may pick lines by any rule of its own.
	result.label.filtered = s.label.filtered || next.label.filtered || !next.keepsAll
	// A file that goes into a pipe may come out of it.
	result.label.unknownOutput = s.label.MayHoldFile() || next.label.MayHoldFile() && !next.reshapes
	return result
}

// redirectedToFile sends a stage's output to a file, so that it shows no file itself.
func (s stage) redirectedToFile() stage {
	categories := s.label.primary | s.label.secondary | setOf(ShellOther)
	return stage{label: Label{secondary: categories.without(ShellFileView)}, isFilter: s.isFilter, redirected: true}
}
