package printable

import (
	"io"
	"sync"
	"unicode/utf8"
)

// Writer spells out the control characters in all that it is given, but for line breaks and tabs. It cannot tell
// those in a name from the layout, so whoever lays names out passes them through Text.
type Writer struct {
	// Raw takes what assay itself has to say to a terminal, such as colours.
	Raw io.Writer

	mutex sync.Mutex
	// unfinished is the start of a character whose other bytes come with the next write.
	unfinished string
}

// Write implements io.Writer.
func (w *Writer) Write(p []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	text := w.unfinished + string(p)
	end := len(text)
	for start := max(end-utf8.UTFMax+1, 0); start < end; start++ {
		if !utf8.FullRuneInString(text[start:]) {
			end = start
		}
	}
	w.unfinished = text[end:]
	if _, err := io.WriteString(w.Raw, spell(text[:end], "\n\t")); err != nil {
		return 0, err
	}
	return len(p), nil
}
