package rename

import (
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/notekind"
	"nexus/internal/model/policyfile"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// agent renames one in its policy, and in each field that names it. The log and the records keep the name they had.
func (r *renaming) agent() error {
	r.old, r.new = strings.ToLower(r.old), strings.ToLower(r.new)
	if err := r.movePolicy(); err != nil {
		return err
	}
	for _, other := range r.p.Before.Team {
		file := policyfile.Path(r.renamedAgent(other.Name))
		if err := r.put(file, r.inFields("successor", "name")); err != nil {
			return err
		}
	}
	for _, f := range r.files() {
		if !f.IsNote() || f.Place == schema.Raw {
			continue
		}
		if err := r.update(f, r.inFields(r.agentFields(f)...)); err != nil {
			return err
		}
	}
	r.p.Tell("Hosts and tokens that act as %s are now refused. Run %s or %s for %s.",
		r.old, message.Verb("connect"), message.Verb("token add"), r.new)
	return r.inSchema(r.renameInDefaults)
}

func (r *renaming) movePolicy() error {
	team := r.p.Before.Team
	_, isOnTeam := team.Find(r.old)
	_, isTaken := team.Find(r.new)
	switch {
	case !isOnTeam || !policy.ValidName(r.old):
		return fault.New(fault.NotFound, "there is no agent %q; the team is %s", r.old,
			strings.Join(team.Names(), ", "))
	case !policy.ValidName(r.new):
		return fault.New(fault.Invalid, "%q cannot be an agent's name", r.new).
			WithHint("Use lower-case letters, digits and dashes. owner, nexus and external are reserved.")
	case isTaken:
		return fault.New(fault.Conflict, "the agent %s exists", r.new).
			WithHint("To hand work to it, use %s.",
				message.Verb("agent retire").On("name", r.old).With("successor", r.new))
	}
	from := policyfile.Path(r.old)
	if err := r.p.CheckRemovable(from); err != nil {
		return err
	}
	r.wasFound = true
	return r.p.Move(from, policyfile.Path(r.new), change.Exact)
}

// agentFields returns the keys under which a note may name an agent.
func (r *renaming) agentFields(f *vault.File) []string {
	rules := r.p.Before.Schema
	keys := []string{rules.Key("owner"), rules.Key("agent"), "assignee", "accepted_by", "objections"}
	if notekind.IsKept(r.p.Before, f.Path) {
		keys = append(keys, "agent", "holder", "for", "pinned_by")
	}
	for _, field := range rules.FieldsOf(f.Text("type")) {
		if field.Type == "agent" {
			keys = append(keys, field.Name)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (r *renaming) inFields(keys ...string) func([]byte) ([]byte, error) {
	return func(data []byte) (_ []byte, err error) {
		for _, key := range keys {
			if data, err = note.MapItems(data, key, r.renamedInValue); err != nil {
				return nil, err
			}
		}
		return data, nil
	}
}

// renamedInValue also reads "NAME (author)", and an objection, whose second part is its agent.
func (r *renaming) renamedInValue(value string) string {
	if parts := strings.SplitN(value, " · ", 3); len(parts) == 3 {
		parts[1] = r.renamedAgent(parts[1])
		return strings.Join(parts, " · ")
	}
	name, remark, hasRemark := strings.Cut(value, " (")
	if hasRemark {
		return r.renamedAgent(name) + " (" + remark
	}
	return r.renamedAgent(value)
}

// renamedAgent renames its helpers too.
func (r *renaming) renamedAgent(name string) string {
	base := policy.Base(name)
	if strings.ToLower(strings.TrimSpace(base)) != r.old {
		return name
	}
	return r.new + name[len(base):]
}

func (r *renaming) renameInDefaults(block note.Block) (_ note.Block, err error) {
	for _, field := range r.p.Before.Schema.FieldsOf("") {
		if err == nil && field.Type == "agent" && slices.Equal(field.Default, []string{r.old}) {
			block, err = block.With("defaults", field.Name, r.new)
		}
	}
	return block, err
}
