export type Language = 'en' | 'zh'

/** The same words in every language of the product. */
export type Text = Readonly<Record<Language, string>>

export type Params = Readonly<Record<string, string | number>>

/** Where a fault is. `cell` is a spreadsheet cell (`C7`) or a path inside a file (`layers[2].data`). */
export interface Place {
  file?: string
  line?: number
  cell?: string
}

/** Something to tell a person. It is plain data, so it crosses workers, HTTP and sockets as it is. */
export interface Message {
  code: string
  text: Text
  place?: Place
  /** The work can go on once this option is given, as one of `choices` if there are any. */
  ask?: { option: string; choices?: string[] }
}

/** Replaces each `{name}` in a template. */
export const fill = (template: string, params: Params = {}): string =>
  template.replace(/\{(\w+)\}/g, (whole, name: string) => String(params[name] ?? whole))

const lineLabel: Text = { en: 'line {line}', zh: '第 {line} 行' }

/** One line for a person: the place, then the cause. */
export function describe({ text, place = {} }: Message, language: Language = 'en'): string {
  const { file, line, cell } = place
  const where = [file, line && fill(lineLabel[language], { line }), cell].filter(Boolean).join(', ')
  return where ? `${where}: ${text[language]}` : text[language]
}

/** An error that a user can cause, and mend. Anything else that is thrown is a fault of ours. */
export class UserError extends Error {
  constructor(readonly detail: Message) {
    super(describe(detail))
  }
}

/** A message's parameter may have words of its own in each language. */
type TextParams = Readonly<Record<string, string | number | Text>>

function fillIn(language: Language, template: Text, params: TextParams = {}): string {
  const words = Object.entries(params).map(([name, value]) => [
    name,
    typeof value === 'object' ? value[language] : value,
  ])
  return fill(template[language], Object.fromEntries(words) as Params)
}

/** Turns an area's table of codes into `say`, which makes a message, and `refuse`, which makes an error. */
export function messages<Code extends string>(table: Record<Code, Text>) {
  const say = (code: Code, params?: TextParams, place?: Place): Message => ({
    code,
    text: { en: fillIn('en', table[code], params), zh: fillIn('zh', table[code], params) },
    ...(place && { place }),
  })
  const refuse = (code: Code, params?: TextParams, place?: Place) => new UserError(say(code, params, place))
  return { say, refuse }
}

/** Gives names, such as a new layer's, in a language that someone asked for. */
export const namer =
  (language?: string) =>
  (en: string, zh: string): string =>
    language === 'zh' ? zh : en
export type Namer = ReturnType<typeof namer>
