// Reports what OpenCode does to iCode's host, as hook.py does for the other agents. It never throws and never waits.
// It also tells the model the session's briefing and reminder.
import { connect } from "node:net"

const MAX_BYTES = 64 * 1024
const EVENTS = /^(session\.(created|status|idle|error)|permission\.(asked|replied)|question\.(asked|replied|rejected))$/

export const ICode = async () => {
  const { ICODE_SOCKET: socket, ICODE_TOKEN: secret, ICODE_REPORTER: reporter } = process.env
  const { ICODE_BRIEFING: briefing, ICODE_REMINDER: reminder } = process.env
  // An OpenCode that this one starts inherits the plugin, and must not speak for the session.
  if (!socket || !secret || (reporter && reporter !== String(process.pid))) return {}
  process.env.ICODE_REPORTER = String(process.pid)

  const port = /^127\.0\.0\.1:(\d+)$/.exec(socket)?.[1]
  let host // one connection, so that events keep their order
  const report = (type, properties) => {
    try {
      if (!host || host.destroyed) {
        host = connect(port ? { host: "127.0.0.1", port: Number(port), noDelay: true } : socket).on("error", () => {})
        host.unref()
        host.write(JSON.stringify({ type: "Hello", body: { secret } }) + "\n")
      }
      if (host.writableLength > 16 * MAX_BYTES) return // the host hangs
      const data = Buffer.from(JSON.stringify({ type, properties })).subarray(0, MAX_BYTES)
      const header = JSON.stringify({ type: "Report", body: { at: Date.now() / 1000 }, size: data.length })
      host.write(Buffer.concat([Buffer.from(header + "\n"), data]))
    } catch {}
  }

  const subagents = new Set()
  const lastText = new Map()
  const textOf = (parts) => (parts ?? []).filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text).join("\n")

  report("loaded", {})
  return {
    event: async ({ event: { type, properties = {} } }) => {
      if (type === "session.created" && properties.info?.parentID) subagents.add(properties.info.id)
      if (!EVENTS.test(type)) return
      const session = properties.sessionID ?? properties.info?.id
      // A subagent's dialogs need the person too, but its turns are not the session's.
      if (type.startsWith("session.") && subagents.has(session)) return
      report(type, type === "session.idle" ? { ...properties, text: lastText.get(session) } : properties)
    },
    "chat.message": async ({ sessionID }, output) => {
      if (subagents.has(sessionID)) return
      lastText.delete(sessionID)
      report("prompt", { sessionID, text: textOf(output?.parts) })
      if (!reminder || !output?.parts?.length) return
      // Parts are sorted by id, and a synthetic one is not shown.
      const last = output.parts.at(-1)
      output.parts.push({ id: `${last.id}r`, sessionID, messageID: last.messageID, type: "text", synthetic: true, text: `<system-reminder>\n${reminder}\n</system-reminder>` })
    },
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (briefing && !subagents.has(sessionID)) output?.system?.push(briefing)
    },
    "experimental.text.complete": async ({ sessionID }, output) => void lastText.set(sessionID, output?.text),
    "tool.execute.before": async ({ tool }) => report("tool.started", { tool }),
    "tool.execute.after": async ({ tool }) => report("tool.ended", { tool }),
  }
}
