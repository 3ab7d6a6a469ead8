package doctor

import (
	"bytes"
	"context"
	"os/exec"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"nexus/internal/host"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/connect"
)

var toolNoun = lang.Noun{"tool", "tools"}

func (d *doctor) hosts(ctx context.Context) {
	connections, err := connect.Connections.Read(d.s.Root)
	if !d.failed("hosts", err) && len(connections) == 0 {
		d.say("hosts", Warning, "no host was connected from this clone; see nexus connect")
	}
	for _, c := range connections {
		if h, err := host.Find(c.Host); !d.failed("hosts", err) {
			d.server(ctx, h, c)
			d.hooks(h, c)
		}
	}
}

// server starts the command that the host would, shakes hands and lists its tools.
// It calls none, which would use up the agent's messages.
func (d *doctor) server(ctx context.Context, h *host.Host, c host.Connection) {
	command, err := h.ServerCommand(c)
	if err == nil && command == nil {
		d.say("mcp", Warning, "%s: its config.yaml was left to you, so it is not checked", c.Host)
		return
	}
	var stderr bytes.Buffer
	var tools *sdk.ListToolsResult
	if err == nil {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir = c.Dir
		cmd.Stderr = &stderr
		cmd.WaitDelay = time.Second
		tools, err = handshake(ctx, cmd)
	}
	if err != nil {
		printed := note.Clip(stderr.String(), 300)
		d.say("mcp", Error, "%s in %s: %v %s; run nexus connect again", c.Host, c.Dir, err, printed)
		return
	}
	offered := message.Count(len(tools.Tools), toolNoun)
	d.say("mcp", OK, "%s in %s: the server answers as %s, with %s", c.Host, c.Dir, c.Agent, offered)
}

func handshake(ctx context.Context, cmd *exec.Cmd) (*sdk.ListToolsResult, error) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	client := sdk.NewClient(&sdk.Implementation{Name: "nexus-doctor"}, nil)
	session, err := client.Connect(ctx, &sdk.CommandTransport{Command: cmd}, nil)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return session.ListTools(ctx, nil)
}

func (d *doctor) hooks(h *host.Host, c host.Connection) {
	if !h.HasHooks() {
		return
	}
	silent, err := connect.NeverFired(d.s.Root, h, c.Agent)
	if d.failed("hooks", err) {
		return
	}
	who := c.Host + " as " + c.Agent
	switch distrust := h.Distrust(c); {
	case h.IsOutdated(host.Setup{Connection: c, Vault: d.s.Root}):
		d.say("hooks", Warning, "%s: %s lacks some of them; run nexus connect again", who, h.HooksFile(c))
	case distrust != "":
		d.say("hooks", Warning, "%s: %s", who, distrust)
	case len(silent) > 0:
		d.say("hooks", Warning, "%s: never fired: %s; the host may wait for you to trust them",
			who, strings.Join(silent, ", "))
	default:
		d.say("hooks", OK, "%s: each has fired", who)
	}
}
