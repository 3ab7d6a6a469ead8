package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"nexus/internal/change"
	"nexus/internal/memory/conversation"
	"nexus/internal/memory/usage"
	"nexus/internal/storage/action"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/local"
	"nexus/internal/text/lang"
	"nexus/internal/transcript"
	"nexus/schema"
	"nexus/vault"
)

// silence is after how long a session that gave no sign of its end is taken to have ended.
const silence = 30 * time.Minute

// read is a session with its transcript.
type read struct {
	Session
	transcript transcript.Session
	// isUnread is set where the transcript is there, and may be readable another time.
	isUnread bool
}

// read gives an empty transcript where there is none, as when the host keeps none. The hooks saw a part of its work.
func (s Session) read(ctx context.Context) read {
	t, err := transcript.ReadSession(ctx, s.Transcript, s.ID)
	if t.Conversation == nil {
		t.Conversation = &transcript.Conversation{}
	}
	isUnread := err != nil && !disk.IsNotExist(err) && !errors.Is(err, transcript.ErrUnknown)
	return read{Session: s, transcript: t, isUnread: isUnread}
}

func (r read) readings(rules *schema.Schema) (all []usage.Reading) {
	for _, c := range append([]*transcript.Conversation{r.transcript.Conversation}, r.transcript.Helpers...) {
		all = append(all, usage.ReadingsOf(c, r.caller(), rules, r.Seen)...)
	}
	return all
}

// Unrecorded returns the readings of the sessions that are not settled, some of which the ledger may have.
func Unrecorded(ctx context.Context, v *vault.Vault) (readings []usage.Reading) {
	for _, s := range all(v.Root) {
		if !s.IsSettled {
			readings = append(readings, s.read(ctx).readings(v.Schema)...)
		}
	}
	return readings
}

// Sweep settles the sessions that have ended or fallen silent.
type Sweep struct {
	// CountsRunning also records the tokens of those that go on.
	CountsRunning bool
}

// Run does that. A session that fails is tried again by the next sweep.
func (sweep Sweep) Run(ctx context.Context, w change.Writer) error {
	sessions := slices.DeleteFunc(all(w.Root), func(s Session) bool {
		isWanted := sweep.CountsRunning || s.isOver(w.Now())
		return s.IsSettled || !isWanted
	})
	if len(sessions) == 0 {
		return nil
	}
	v, err := w.Open(ctx)
	if err != nil {
		return err
	}
	var readings []usage.Reading
	var settled []Session
	for _, s := range sessions {
		r := s.read(ctx)
		if last := r.transcript.LastTime(); last.After(r.Seen) && last.Before(w.Now()) { // a long turn fires no hook
			r.Seen = last
		}
		isOver := r.isOver(w.Now())
		if isOver || sweep.CountsRunning {
			readings = append(readings, r.readings(v.Schema)...)
		}
		if !isOver {
			continue
		}
		failure := r.leave(ctx, w, v)
		if failure == nil && !r.isUnread {
			settled = append(settled, s)
		}
		err = cmp.Or(err, failure)
	}
	if failure := cmp.Or(ctx.Err(), recordUsage(ctx, w, readings)); failure != nil {
		return failure
	}
	for _, s := range settled {
		err = cmp.Or(err, s.markSettled(w.Root))
	}
	local.Sweep(w.Root, folder, lasts)
	return err
}

// isOver gives a host that has ended a minute to write its last lines.
func (s Session) isOver(now time.Time) bool {
	return now.Sub(s.Seen) >= silence || s.HasEnded && now.Sub(s.Seen) >= time.Minute
}

func (s Session) markSettled(root string) error {
	return s.file().Update(root, func(known *Session) error {
		known.IsSettled = known.Seen.Equal(s.Seen) // or it has just gone on
		return nil
	})
}

func recordUsage(ctx context.Context, w change.Writer, readings []usage.Reading) error {
	if len(readings) == 0 {
		return nil
	}
	t, err := w.Begin(ctx, change.Options{})
	if err != nil {
		return err
	}
	defer t.End()
	_, err = t.Make(ctx, change.ByNexus(action.Usage, ""), func(p *change.Plan) error {
		p.Message = lang.Lang(p.Before.Schema.Language).Say("Tokens spent", "Расход токенов")
		_, err := usage.Record(p, readings)
		return err
	})
	return err
}

// leave writes under the agent's name, and so nothing for one that is paused, retired or no member of the team.
func (r read) leave(ctx context.Context, w change.Writer, v *vault.Vault) error {
	if _, err := v.Team.Active(r.Agent); err != nil || r.transcript.IsHelper {
		return nil
	}
	if r.HasLeft {
		return r.capture(ctx, w)
	}
	return errors.Join(r.leaveHandoff(ctx, w, v), r.capture(ctx, w))
}

// capture needs no zone, since the owner asked for it.
func (r read) capture(ctx context.Context, w change.Writer) error {
	if len(r.transcript.Entries) == 0 || !conversation.IsCaptured(w.Root, r.Host, r.Agent, r.Folder) {
		return nil
	}
	chats := []conversation.Chat{{Conversation: r.transcript.Conversation, Project: r.Project}}
	_, err := w.Make(ctx, r.caller(), action.Capture, change.Options{}, func(p *change.Plan) error {
		_, err := conversation.Plan(p, chats, change.Granted)
		return err
	})
	return err
}
