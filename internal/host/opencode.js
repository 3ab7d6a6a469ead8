// Written by nexus connect, which replaces this file each time. It passes OpenCode's events on to nexus hook.
import { spawnSync } from "node:child_process"

/** @type {{command: string[], fileTools: string[], agent: string, project: string}} */
const connection = CONNECTION

/**
 * @typedef {{reason?: string, hookSpecificOutput?: {additionalContext?: string, permissionDecisionReason?: string}}} Reply
 * @typedef {{context: string, parent?: string, agent?: string, model?: {providerID: string, modelID: string}}} Session
 * @typedef {{filePath?: string, content?: string, oldString?: string, newString?: string, replaceAll?: boolean,
 *   patchText?: string}} FileArguments
 */

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Nexus = async ({ client, directory }) => {
  /** @type {Map<string, Session>} */
  const sessions = new Map()

  /** @type {(name: string, id: string, fields?: object) => Reply} */
  const hook = (name, id, fields) => {
    const parent = sessions.get(id)?.parent
    const event = { hook_event_name: name, session_id: parent ?? id, agent_id: parent && id, cwd: directory, ...fields }
    const [program, ...args] = connection.command
    const { stdout } = spawnSync(program, args, { input: JSON.stringify(event), encoding: "utf8", timeout: 60_000 })
    return JSON.parse(stdout || "{}")
  }

  /** @type {(reply: Reply) => string} */
  const told = (reply) => reply.hookSpecificOutput?.additionalContext ?? ""

  /** @type {(id: string) => Promise<Session>} */
  const sessionOf = async (id) => {
    let session = sessions.get(id)
    if (!session) {
      const { data } = await client.session.get({ path: { id } })
      session = { context: "", parent: data?.parentID }
      sessions.set(id, session)
      session.context = told(hook("SessionStart", id, { source: "startup" }))
    }
    return session
  }

  /** @type {(name: string, id: string, tool: string, args: FileArguments) => Reply} */
  const toolHook = (name, id, tool, args) => {
    if (!connection.fileTools.includes(tool)) return {}
    const input = {
      file_path: args.filePath,
      content: args.content,
      old_string: args.oldString,
      new_string: args.newString,
      replace_all: args.replaceAll,
      patch: args.patchText,
    }
    return hook(name, id, { tool_name: tool, tool_input: input })
  }

  // A headless run ends as soon as it is idle, so the request is queued while the last step is still being closed.
  /** @type {(id: string, session: Session) => Promise<void>} */
  const stop = async (id, { agent, model }) => {
    const { reason } = hook("Stop", id)
    if (!reason) return
    const parts = [{ type: "text", text: reason, synthetic: true }]
    await client.session.promptAsync({ path: { id }, body: { agent, model, parts } })
  }

  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const session = await sessionOf(sessionID)
      session.agent = message.agent
      session.model = message.model
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (typed.length === 0) return
      const text = told(hook("UserPromptSubmit", sessionID, { prompt: typed.map((part) => part.text).join("\n") }))
      if (!text) return
      parts.push({ id: parts.at(-1).id + "n", sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const context = sessionID && (await sessionOf(sessionID)).context
      if (context) system.push(context)
    },
    "tool.execute.before": async ({ sessionID, tool }, { args }) => {
      const refusal = toolHook("PreToolUse", sessionID, tool, args).hookSpecificOutput?.permissionDecisionReason
      if (refusal) throw new Error(refusal)
    },
    "tool.execute.after": async ({ sessionID, tool, args }, result) => {
      const text = told(toolHook("PostToolUse", sessionID, tool, args))
      if (text) result.output += "\n\n" + text
    },
    "shell.env": async (_, { env }) => {
      env.NEXUS_AGENT = connection.agent
      if (connection.project) env.NEXUS_PROJECT = connection.project
    },
    dispose: async () => {
      for (const [id, { parent }] of sessions) if (!parent) hook("SessionEnd", id)
    },
    event: async ({ event: { type, properties } }) => {
      const id = properties.sessionID ?? properties.part?.sessionID
      const session = sessions.get(id)
      if (!session) return
      if (type === "session.compacted") session.context = told(hook("SessionStart", id, { source: "compact" }))
      const isLastStep = properties.part?.type === "step-finish" && properties.part.reason === "stop"
      if (isLastStep) await stop(id, session)
    },
  }
}
