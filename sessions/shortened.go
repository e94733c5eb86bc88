package sessions

// Cap is how a client shortened a long output.
type Cap uint8

// The kinds of cap.
const (
	Uncapped Cap = iota
	// Previewed output was saved to a file. The model saw its start, and the file's path.
	Previewed
	// Truncated output lost its middle or its end.
	Truncated
)

// HookRecord is what "session-replay hook" recorded when it shortened a result. It follows
// that result, whose text is the shortened one.
type HookRecord struct {
	// Call is the ID of the call that the result answers.
	Call ID
	// Lossless is set if the hook was not allowed to cut.
	Lossless                bool
	BytesBefore, BytesAfter int
}

func (HookRecord) body() {}
