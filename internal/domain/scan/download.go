package scan

import (
	"bytes"

	"skillshub/api"
)

var (
	downloadAndRun = rule{"download-and-run",
		"This runs code from the network, which can change after the package is reviewed. " +
			"Put the script in the package, or install the tool with a package manager."}
	knownInstaller = rule{"download-and-run/installer",
		"This runs a well-known installer straight from the network. Prefer a package manager, or link to the tool's instructions."}
	decodeAndRun = rule{"download-and-run/encoded",
		"This runs encoded text, which a reviewer cannot read. Put the code in the package as plain text."}
)

// A payload is the output of a command that downloads or decodes.
type payload struct {
	role role // roleNone if there is no such command
	at   int
	// What its arguments hold: a well-known installer, any other address, a flag that reroutes.
	installer, otherAddress, rerouted bool
	file                              []byte // the name that it may be saved under
	named                             bool   // whether an argument gave that name
	saves                             bool   // whether it writes a file at all

	inline bool // it stands in backticks, and ends with them
	closed bool // its arguments are over
	run    bool
}

// A shellReader follows payloads through command lines, in one pass and
// constant memory, so that no amount of padding can hide one.
type shellReader struct {
	lexer
	source *source

	commandLine
	saved    payload // the last download that went to a file
	previous token
	tableRow bool // the line began with "|", as in a Markdown table
}

// A commandLine is what is known of the command line being read.
type commandLine struct {
	payload            payload
	piped              bool // the next command reads the payload
	interpreterWaits   bool // an interpreter reads the payload, unless a program follows
	runner             role // the command that would run the next argument
	substitutionOpened bool // that argument is a substitution
	inSubstitution     bool // and it has not ended
	flagValue          bool // the next word is a flag's value
	output             bool // the next word names a file to write
	windows            bool // PowerShell has been called
}

func findDownloads(s *source) {
	r := shellReader{lexer: lexer{text: s.text}, source: s, previous: tokenNewline}
	for len(s.severe) < maxLines && r.next() {
		if r.kind == tokenWord {
			r.readWord()
		} else {
			r.readOperator()
		}
		r.previous = r.kind
	}
	r.finish()
}

func (r *shellReader) readOperator() {
	r.payload.run = r.payload.run || r.interpreterWaits
	r.interpreterWaits = false
	switch r.kind {
	case tokenPipe:
		r.tableRow = r.tableRow || r.previous == tokenNewline
		if r.tableRow && !r.payload.inline && (r.start == 0 || r.text[r.start-1] != '\\') { // a cell's edge
			r.finish()
			return
		}
		r.payload.closed, r.piped, r.runner = true, r.payload.role != roleNone, roleNone
	case tokenOpen, tokenBacktick:
		if r.kind == tokenBacktick && r.payload.inline {
			r.finish()
			return
		}
		// In prose, "bash (curl ...)" and "bash `curl ...`" are remarks, not substitutions.
		aside := r.text[r.start] != '$' && r.text[r.start] != '<' && r.runner != roleEval && !r.flagValue
		r.substitutionOpened = r.runner != roleNone && (r.substitutionOpened || !aside)
		r.inSubstitution = r.inSubstitution || r.substitutionOpened && r.kind == tokenOpen && r.text[r.start] != '('
		if r.payload.role == roleFetch && !r.payload.closed && r.text[r.start] == '$' {
			r.payload.otherAddress = true
		}
	case tokenClose:
		r.inSubstitution = false
		if !r.substitutionOpened {
			r.runner = roleNone
		}
	case tokenThen:
		if !r.quoted || r.payload.closed || r.payload.role == roleNone {
			r.finish()
		}
	case tokenNewline:
		r.tableRow = false
		if !r.piped && (r.previous != tokenOpen || !r.substitutionOpened) { // a line that ends in | or $( goes on
			r.finish()
		}
	}
}

func (r *shellReader) readWord() {
	role, flag := roleOf(r.word), r.word[0] == '-'
	if r.interpreterWaits && (!flag || len(r.word) == 1) {
		r.payload.run, r.interpreterWaits = r.payload.run || flag, false
	}
	switch {
	case role == roleFetch || role == roleDecode:
		r.begin(role)
	case r.piped:
		r.readPiped(role, flag)
	case r.windows && r.flagValue && isEncodedCommand(r.word):
		r.source.report(decodeAndRun, api.SeveritySevere, r.start)
	case r.saved.role != roleNone && r.runsSaved():
		r.saved.run = true
		r.report(r.saved)
		r.saved = payload{}
	case r.payload.role == roleFetch && !r.payload.closed:
		r.readArgument(flag)
	}
	r.trackRunner(role, flag)
}

// trackRunner notes whether what comes next would be run as this word's argument.
func (r *shellReader) trackRunner(role role, flag bool) {
	r.windows = r.windows || role == roleShell && containsAny(string(r.word), "powershell", "pwsh")
	switch {
	case r.substitutionOpened && (role == roleWrapper || role == roleNone && r.runner == roleEval && bytes.ContainsAny(r.word, ".")):
		// As in iex (New-Object Net.WebClient).DownloadString(...).
	case role == roleShell && r.word[0] == 'i': // iex takes an expression
		r.runner, r.substitutionOpened = roleEval, false
	case role == roleShell || role == roleEval || role == roleInterpreter:
		r.runner, r.substitutionOpened = role, false
	case r.runner == roleEval && string(r.word) == "new-object":
		r.substitutionOpened = true
	case !flag && r.word[0] != '<':
		r.runner, r.substitutionOpened = roleNone, false
	}
	r.flagValue = flag
}

// begin starts a payload, or adds a command to the current one.
func (r *shellReader) begin(role role) {
	switch {
	case r.payload.role == roleFetch && role == roleDecode:
		r.payload.otherAddress = r.payload.otherAddress || r.payload.installer
	case r.payload.role == roleFetch && !r.substitutionOpened:
		r.payload.closed = false
	default:
		r.report(r.payload)
		r.payload = payload{role: role, at: r.start, inline: r.previous == tokenBacktick, run: r.substitutionOpened || r.inSubstitution}
		r.quoted = false
	}
	r.payload.saves = r.payload.saves || bytes.Contains(r.word, []byte("wget"))
	r.piped = false
}

// readPiped reads the start of a command that is fed the payload.
func (r *shellReader) readPiped(role role, flag bool) {
	switch {
	case role == roleShell || string(r.word) == "/dev/stdin":
		r.payload.run, r.piped = true, false
	case role == roleInterpreter:
		r.interpreterWaits, r.piped = true, false
	case role == roleWrapper || role == roleEval || flag || r.flagValue || bytes.ContainsAny(r.word, "={"):
	case r.previous == tokenNewline: // the "|" ended a line of text, and was not a pipe
		r.finish()
	default:
		r.piped = false
	}
}

func (r *shellReader) readArgument(flag bool) {
	p, output := &r.payload, r.output
	r.output = r.word[0] == '>' || flag && isOutputFlag(string(r.word))
	p.saves = p.saves || r.output
	switch {
	case flag:
		p.rerouted = p.rerouted || reroutes(r.word)
	case output && !bytes.Contains(r.word, []byte("://")):
		p.file, p.named = append(p.file[:0], baseName(r.word)...), true
	case isAddress(r.word):
		known := !p.otherAddress && isInstaller(r.word)
		p.installer, p.otherAddress = p.installer || known, !known
		if !p.named {
			p.file = append(p.file[:0], baseName(r.word)...)
		}
	}
}

func isOutputFlag(flag string) bool {
	return flag[len(flag)-1] == 'o' || flag == "-ol" || containsAny(flag, "-out", "-remote-name")
}

// runsSaved reports whether this word runs the last file downloaded, as in "sh x" and "./x".
func (r *shellReader) runsSaved() bool {
	direct := r.previous != tokenWord && r.previous != tokenOpen && (r.word[0] == '/' || bytes.HasPrefix(r.word, []byte("./")))
	return (r.runner != roleNone || direct) && bytes.Equal(baseName(r.word), r.saved.file)
}

func baseName(path []byte) []byte { return path[bytes.LastIndexByte(path, '/')+1:] }

// finish ends a command line.
func (r *shellReader) finish() {
	r.payload.run = r.payload.run || r.interpreterWaits
	r.report(r.payload)
	if !r.payload.run && r.payload.saves && len(r.payload.file) > 0 {
		r.saved = r.payload
	}
	r.commandLine = commandLine{}
}

// report ignores a download with no address: a bare "curl | sh" only mentions the practice.
func (r *shellReader) report(p payload) {
	switch {
	case !p.run:
	case p.role == roleDecode:
		r.source.report(decodeAndRun, api.SeveritySevere, p.at)
	case p.otherAddress || p.installer && p.rerouted:
		r.source.report(downloadAndRun, api.SeveritySevere, p.at)
	case p.installer:
		r.source.report(knownInstaller, api.SeverityNotice, p.at)
	}
}
