import * as z from 'zod/mini'
import { pastLimit } from '../level/limits.ts'
import { refuse } from './messages.ts'
import { enforceJsonSize, lineAt } from './text-size.ts'

export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw refuse('not-utf8', {}, { file })
  }
}

export function parseJson(text: string, file: string): unknown {
  enforceJsonSize(text, file)
  try {
    return JSON.parse(text)
  } catch (error) {
    const { message } = error as Error
    const position = /position (\d+)/.exec(message)?.[1]
    const line = position ? lineAt(text, Number(position)) : undefined
    throw refuse('bad-json', { cause: message.replace(/\s+/g, ' ') }, { file, line })
  }
}

function expected(issue: z.core.$ZodIssue): string | undefined {
  if (issue.code === 'invalid_type') return issue.expected
  if (issue.code === 'invalid_value') return issue.values.join(' | ')
  if (issue.code === 'too_big') return `≤ ${issue.maximum}`
  if (issue.code === 'too_small') return `≥ ${issue.minimum}`
  return issue.code === 'invalid_format' ? (issue.pattern ?? issue.format) : undefined
}

/** Millions of wrong entries would otherwise make millions of reports. `abortEarly` is private, so zod is pinned. */
const FIRST_FAULT = { reportInput: true, abortEarly: true }

/** Parses with a schema, or refuses with the path of the first field that is wrong. */
export function check<Output>(schema: z.ZodMiniType<Output>, data: unknown, file: string, at = ''): Output {
  const { data: parsed, error } = schema.safeParse(data, FIRST_FAULT)
  const issue = error?.issues[0]
  if (!issue) return parsed as Output
  const steps = issue.path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`))
  const place = { file, cell: (at + steps.join('')).replace(/^\./, '') }
  if (issue.input === undefined) throw refuse('missing-field', {}, place)
  const found = typeof issue.input === 'number' ? issue.input : JSON.stringify(issue.input).slice(0, 40)
  const wanted = expected(issue)
  throw wanted
    ? refuse('bad-field', { expected: wanted, found }, place)
    : refuse('wrong-kind', { found }, place)
}

/** Lists and classes can nest without end, and the stack is what gives out. */
export const tooDeep = (error: unknown, file: string): unknown =>
  error instanceof RangeError && /call stack/i.test(error.message)
    ? pastLimit('nesting', Infinity, { file })
    : error
