import * as z from 'zod/mini'
import { pastLimit } from '../level/limits.ts'
import { refuse } from './messages.ts'

export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw refuse('not-utf8', {}, { file })
  }
}

export function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    const { message } = error as Error
    const position = /position (\d+)/.exec(message)?.[1]
    const line = position ? text.slice(0, Number(position)).split('\n').length : undefined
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

/** Parses with a schema, or refuses with the path of the first field that is wrong. */
export function check<Output>(schema: z.ZodMiniType<Output>, data: unknown, file: string, at = ''): Output {
  const { data: parsed, error } = schema.safeParse(data, { reportInput: true })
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

/** Cells as decimal text. It is most of the time that a large export takes, so it makes no strings. */
export function numbersText(values: Uint32Array | Int32Array, spaced = false): Uint8Array {
  if (scratch.length < values.length * 13) scratch = new Uint8Array(values.length * 13)
  const bytes = scratch
  let end = 0
  for (let i = 0; i < values.length; i++) {
    let value = values[i]!
    if (i > 0) bytes[end++] = 44
    if (i > 0 && spaced) bytes[end++] = 32
    if (value < 0) [bytes[end++], value] = [45, -value]
    for (let power = 1; value >= power || power === 1; power *= 10) end++
    for (let at = end - 1; value > 0 || at === end - 1; at--) {
      const rest = (value / 10) >>> 0
      bytes[at] = 48 + value - rest * 10
      value = rest
    }
  }
  return bytes.slice(0, end)
}

let scratch = new Uint8Array()
