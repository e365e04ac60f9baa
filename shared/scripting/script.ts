import type * as Y from 'yjs'
import * as z from 'zod/mini'
import { JsonMap } from '../document/json-map.ts'
import type { PackedLevel } from '../level/level.ts'
import { limits } from '../level/limits.ts'
import type { Problem } from '../level/problem.ts'
import { messages, type Message } from '../messages/message.ts'

export const { say } = messages({
  'script-threw': { en: '{error}', zh: '{error}' },
  'script-time': {
    en: 'The script ran for longer than {seconds} s, and was stopped.',
    zh: '脚本运行超过 {seconds} 秒，已被停止。',
  },
  'script-memory': {
    en: 'The script needed more than {megabytes} MB, and was stopped.',
    zh: '脚本需要的内存超过 {megabytes} MB，已被停止。',
  },
  'rules-time': {
    en: "The limit is {seconds} s for all of a map's rules together. This rule and {count} after it were not run.",
    zh: '一张地图的全部规则合计最多运行 {seconds} 秒。这条规则及其后的 {count} 条没有运行。',
  },
  'script-rule': { en: '{message}', zh: '{message}' },
  'bad-param': { en: 'The parameter {name} must be {expected}.', zh: '参数 {name} 必须是 {expected}。' },
  'unknown-param': {
    en: 'The script has no parameter "{name}". It has: {known}.',
    zh: '脚本没有“{name}”参数。可用参数：{known}。',
  },
})

const kind = z.enum(['action', 'exporter', 'rule'])

export const declarationSchema = z.object({
  kind,
  name: z.optional(z.string()),
  params: z._default(
    z.record(
      z.string(),
      z.object({
        type: z.enum(['int', 'float', 'bool', 'string', 'choice', 'layer', 'tile']),
        label: z.optional(z.string()),
        default: z.optional(z.union([z.string(), z.number(), z.boolean()])),
        min: z.optional(z.number()),
        max: z.optional(z.number()),
        choices: z.optional(z.array(z.string())),
      }),
    ),
    {},
  ),
})

export type Declaration = z.output<typeof declarationSchema>

export interface ScriptRequest {
  file: string
  source: string
  /** Without a level, the script is only asked what it declares. */
  level?: PackedLevel
  params?: Record<string, string>
  /** It runs as a rule or not at all, within a rule's time. */
  rule?: boolean
}

export interface ScriptResult {
  log: string[]
  declared?: Declaration
  /** When it is present, there is no other outcome. */
  error?: Message
  level?: PackedLevel
  file?: { name: string; bytes: Uint8Array }
  problems?: Problem[]
}

export type ScriptRunner = (request: ScriptRequest) => Promise<ScriptResult>

export const scriptSchema = z.object({ name: z.string(), kind })

/** A room's scripts. `kind` is what each last declared, so that a rule that no longer compiles is still a rule. */
export const scriptsOf = (doc: Y.Doc) => new JsonMap(doc, 'scripts', scriptSchema)

export const sourceOf = (doc: Y.Doc, id: string): Y.Text => doc.getText(`script:${id}`)

export function onScriptsChange(doc: Y.Doc, listener: () => void): void {
  const scripts = scriptsOf(doc)
  const watched = new Set<string>()
  const watch = () => {
    for (const { id } of scripts.all)
      if (!watched.has(id) && watched.add(id)) sourceOf(doc, id).observe(listener)
  }
  watch()
  scripts.onChange(() => {
    watch()
    listener()
  })
}

export const rulesOf = (doc: Y.Doc) =>
  scriptsOf(doc)
    .all.filter((script) => script.kind === 'rule')
    .map(({ id, name }) => ({ file: name, source: sourceOf(doc, id).toJSON() }))

const asError = (message: Message): Problem => ({ ...message, severity: 'error', cells: [] })

/** Enough to work on, and few enough to send to everyone. */
const MOST_PROBLEMS = 200

/**
 * A rule that cannot run is an error itself, so that a broken rule never lets a bad map through. No rule starts once
 * the time for all of them is spent.
 */
export async function runRules(
  rules: ReturnType<typeof rulesOf>,
  level: PackedLevel,
  run: ScriptRunner,
): Promise<Problem[]> {
  const deadline = performance.now() + limits.allRulesMilliseconds
  const problems: Problem[] = []
  for (const [index, rule] of rules.entries()) {
    if (performance.now() > deadline) {
      const params = { seconds: limits.allRulesMilliseconds / 1000, count: rules.length - index - 1 }
      problems.unshift(asError(say('rules-time', params, { file: rule.file })))
      break
    }
    const { error, problems: found = [] } = await run({ ...rule, level, rule: true })
    problems.push(...(error ? [asError(error)] : found))
  }
  return firstProblems(problems, MOST_PROBLEMS)
}

/** Warnings give way to errors, so that shortening the list never makes a map valid. */
export function firstProblems<Found extends Pick<Problem, 'severity'>>(
  problems: Found[],
  most: number,
): Found[] {
  if (problems.length <= most) return problems
  const rank = ({ severity }: Found) => Number(severity !== 'error')
  return problems.toSorted((a, b) => rank(a) - rank(b)).slice(0, most)
}
