package router

import "bytes"

// cutProgress cuts the lines in which a build or an install says what it is
// working on. The last of a run stays: it is where any failure happened.
func (p *page) cutProgress() {
	if p.route.has(logs) {
		p.cutRuns(runCut{record: p.oneLine(labelledOrNot(isProgress)), least: 5, tail: 1, marker: "[%d lines of progress cut]"})
	}
}

func isProgress(m []byte) bool {
	if len(m) < 8 {
		return false
	}
	switch m[0] {
	case 'C', 'D', 'F':
		// Cargo: a verb, a crate and its version. A crate may well be called "error".
		if hasPrefix(m, "Compiling ", "Checking ", "Downloading ", "Downloaded ", "Fresh ", "Documenting ") {
			_, rest, _ := bytes.Cut(m, []byte(" "))
			if _, version, _ := bytes.Cut(rest, []byte(" ")); len(version) > 1 && version[0] == 'v' && isDigit(version[1]) {
				return true
			}
		}
	case 'g':
		if hasPrefix(m, "go: downloading ", "go: finding ") {
			return true
		}
	}
	// A sentence can open with the same word as a step, but has no version or size.
	isStep := isInstallStep(m) && (bytes.ContainsAny(m, "0123456789") || bytes.Count(m, []byte(" ")) == 1 || m[0] == 'S') && !bytes.Contains(m, []byte(" the "))
	return (isStep || isLayerStep(m) || isNumberedStep(m)) && !reportsFailure(m)
}

func isInstallStep(m []byte) bool {
	switch m[0] {
	case 'C':
		return hasPrefix(m, "Collecting ", "Counting objects: ", "Compressing objects: ")
	case 'D':
		return hasPrefix(m, "Downloading ", "Downloaded from ")
	case 'G', 'H':
		return hasPrefix(m, "Get:", "Hit:") && isDigit(m[4])
	case 'P':
		return hasPrefix(m, "Preparing to unpack ", "Processing triggers for ", "Progress: resolved ", "Progress (")
	case 'R':
		return hasPrefix(m, "Receiving objects: ", "Resolving deltas: ") ||
			hasPrefix(m, "Requirement already satisfied: ") && bytes.Contains(m, []byte("(from ")) && !bytes.Contains(m, []byte("(from -r"))
	case 'S':
		return hasPrefix(m, "Selecting previously unselected ") || hasPrefix(m, "Setting up ") && hasSuffix(m, ") ...")
	case 'U':
		return hasPrefix(m, "Using cached ", "Updating files: ") || hasPrefix(m, "Unpacking ") && hasSuffix(m, " ...")
	}
	return hasPrefix(m, "npm http fetch ", "remote: Counting objects: ", "remote: Compressing objects: ", "(Reading database ", "━━━━")
}

// isLayerStep recognises Docker at work on a layer.
func isLayerStep(m []byte) bool {
	if len(m) > 14 && m[12] == ':' && m[13] == ' ' {
		return hasPrefix(m[14:], "Pull", "Waiting", "Download", "Verifying", "Extracting", "Already exists", "Preparing", "Push", "Layer already")
	}
	return hasPrefix(m, "extracting sha256:", "transferring context: ") || hasPrefix(m, "sha256:") && bytes.Contains(m, []byte("B / "))
}

// isNumberedStep recognises CMake's and Ninja's steps.
func isNumberedStep(m []byte) bool {
	end := bytes.IndexByte(m[:min(len(m), 14)], ']')
	return m[0] == '[' && end > 0 && isGauge(m[:end]) && hasPrefix(m[end:], "] Building ", "] Compiling ", "] Built target ")
}
