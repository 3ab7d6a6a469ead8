package change

import (
	"path"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/fault"
	"nexus/internal/model/custody"
	"nexus/internal/model/schemafile"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// MaxMessageBytes bounds the message of an entry.
const MaxMessageBytes = 16 << 10

func (p *Plan) checkMessage() error {
	p.Message = note.Tidy(p.Message)
	if len(p.Message) > MaxMessageBytes {
		return fault.New(fault.Invalid, "the message is over the limit of 16 KiB").
			WithHint("Put the text in a page, and name the page.")
	}
	if secrets := note.FindSecrets([]byte(p.Message)); len(secrets) > 0 {
		return fault.New(fault.Invalid, "the message holds %s", message.Stored(secrets[0].Text)).
			WithHint("Say where the credential is kept instead.")
	}
	return nil
}

// guardSteering keeps the owner from writing a policy that
// cannot be read, and credentials out of the dot files that lint does not see.
func (p *Plan) guardSteering() error {
	for _, s := range p.Steps() {
		if err := p.checkUnlintedSecret(s); err != nil {
			return err
		}
		if err := checkReadable(s); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) checkUnlintedSecret(s *Step) error {
	f := p.After.File(s.Path)
	isLinted := f != nil && !f.Ignored
	if isLinted {
		return nil
	}
	secret, leaks := AddedSecret(s.Path, p.Origin(s).Old, s.New)
	if !leaks {
		return nil
	}
	return fault.New(fault.Invalid, "%s:%d: this line holds %s", s.Path, secret.Line, message.Stored(secret.Text)).
		WithHint("Say where it is kept instead.")
}

func checkReadable(s *Step) error {
	if !custody.Steers(s.Path) || schemafile.Is(s.Path) || s.New == nil {
		return nil
	}
	if agent := policy.Parse(filename.Stem(s.Path), s.New); agent.Problem != "" {
		return fault.New(fault.Invalid, "%s:%d: %s", s.Path, agent.ProblemLine, message.Stored(agent.Problem))
	}
	return nil
}

// checkFiles holds each new file to the rules for names, and each file to its size limit.
func (p *Plan) checkFiles() error {
	for _, s := range p.Steps() {
		if err := p.checkSize(s); err != nil {
			return err
		}
		if !s.creates() {
			continue
		}
		if err := p.checkNewPath(s.Path); err != nil {
			return err
		}
	}
	for _, c := range p.carriedFiles() {
		if err := p.checkNewPath(c.to); err != nil {
			return err
		}
	}
	for _, folder := range p.Folders() {
		if err := p.checkNewPath(folder.To); err != nil {
			return err
		}
	}
	return nil
}

// checkSize lets a note that is over its limit already be cut down in steps.
func (p *Plan) checkSize(s *Step) error {
	size := len(s.New)
	grows := size > len(p.Origin(s).Old)
	switch {
	case size > note.MaxSourceBytes:
		return fault.New(fault.Invalid, "%s is over the limit of 90 MiB", s.Path)
	case size > note.MaxBytes && grows && filename.IsNote(s.Path):
		return fault.New(fault.Invalid, "%s would be over the limit of 16 MiB for a note", s.Path).
			WithHint("Split it.")
	}
	return nil
}

// checkNewPath judges only the names that this change chooses: not that of a folder
// that is there already, nor one that an undo brings back, nor one within a folder that moves.
func (p *Plan) checkNewPath(file string) error {
	for _, folder := range filename.FoldersAbove(file) {
		if other := p.Occupant(folder); other != "" {
			return fault.New(fault.Invalid, "cannot create %s: %s is a file", file, other)
		}
	}
	if p.Undoes || p.arrivesWithFolder(file) {
		return nil
	}
	existing := p.existingFolderAbove(file)
	added := strings.TrimPrefix(file, existing+"/")
	if why := filename.Unfit(added); why != "" {
		return fault.New(fault.Invalid, "cannot create %s: %s", file, message.Stored(why)).
			WithHint("This name would do: %s", path.Join(existing, filename.Mend(added)))
	}
	return nil
}

func (p *Plan) arrivesWithFolder(file string) bool {
	holdsIt := func(f logfile.Folder) bool { return filename.Under(file, f.To) }
	return p.isMoved(file) && slices.ContainsFunc(p.Folders(), holdsIt)
}

// existingFolderAbove returns the nearest that had files before the change, or ".".
func (p *Plan) existingFolderAbove(file string) string {
	folder := path.Dir(file)
	for folder != "." && len(p.Before.Under(folder)) == 0 {
		folder = path.Dir(folder)
	}
	return folder
}
