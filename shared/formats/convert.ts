import { extname } from 'pathe'
import type { Level } from '../level/level.ts'
import { enforce } from '../level/limits.ts'
import { UserError } from '../messages/message.ts'
import type { Exported, Files, Imported, Options, Reading, Writing } from './format.ts'
import { formats, type FormatEntry } from './formats.ts'
import { refuse } from './messages.ts'
import { tooDeep } from './text.ts'

export const NO_FILES: Files = { read: async () => undefined }

const idsOf = (entries: readonly FormatEntry[]) => entries.map(({ id }) => id).join(', ')

export function formatNamed(id: string): FormatEntry {
  const entry = formats.find((format) => format.id === id.toLowerCase())
  if (!entry) throw refuse('unknown-format', { format: id, known: idsOf(formats) })
  return entry
}

const byExtension = (path: string) =>
  formats.filter(({ extensions }) => extensions.includes(extname(path).slice(1).toLowerCase()))

const textOf = (bytes: Uint8Array) => new TextDecoder().decode(bytes)

/** The formats that a file may be in, by its name and then by its text. */
export function readersOf(path: string, bytes: Uint8Array): FormatEntry[] {
  const named = byExtension(path).filter(({ reads }) => reads)
  if (named.length === 1 || (named.length > 1 && !named[0]!.signature)) return named
  const text = textOf(bytes)
  const signed = (named.length ? named : formats).filter(({ signature }) => signature?.test(text))
  // A map's own properties may look like a signature, so the other candidates are still tried.
  return signed.length ? signed : named.slice(0, 1)
}

export function writerFor(path: string, level: Level): FormatEntry {
  const named = byExtension(path).filter(({ writes }) => writes)
  const entry = named.find((format) => format.suits?.(level) ?? true) ?? named[0]
  if (!entry)
    throw refuse('unknown-output', { known: idsOf(formats.filter(({ writes }) => writes)) }, { file: path })
  return entry
}

/** A mistyped option would otherwise be ignored, and the result be wrong. */
export function enforceOptions(options: Options, ...entries: FormatEntry[]): void {
  const known = entries.flatMap((entry) => entry.options ?? [])
  const option = Object.keys(options).find((name) => !known.includes(name))
  if (option !== undefined) throw refuse('unknown-option', { option, known: known.join(', ') || '–' })
}

export async function readLevel(
  reading: Reading,
  from?: string,
): Promise<Imported & { format: FormatEntry }> {
  const { path: file, bytes } = reading
  enforce('importBytes', bytes.length, { file })
  if (bytes.length === 0) throw refuse('empty-file', {}, { file })
  const refusals: UserError[] = []
  for (const format of from ? [formatNamed(from)] : readersOf(file, bytes)) {
    const { read } = await format.load()
    if (!read) throw refuse('cannot-read', { format: format.id })
    try {
      return { ...(await read(reading)), format }
    } catch (thrown) {
      const error = tooDeep(thrown, file)
      if (!(error instanceof UserError)) throw error
      const refusal = new UserError({ ...error.detail, place: { file, ...error.detail.place } })
      if (error.detail.code === 'unknown-file') continue
      if (format.signature) throw refusal
      refusals.push(refusal)
    }
  }
  const [first, second] = refusals
  if (!first || !second) throw first ?? refuse('unknown-file', {}, { file })
  const join = (language: 'en' | 'zh') => refusals.map(({ detail }) => detail.text[language]).join(' ')
  throw new UserError({ code: 'unknown-file', text: { en: join('en'), zh: join('zh') }, place: { file } })
}

export async function writeLevel(format: FormatEntry, writing: Writing): Promise<Exported> {
  const { write } = await format.load()
  if (!write) throw refuse('cannot-write', { format: format.id })
  return write(writing)
}
