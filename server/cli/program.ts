import { readFileSync } from 'node:fs'
import { Command, InvalidArgumentError } from 'commander'
import { packagePath } from '../package-path.ts'

const { version, description } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as Record<
  string,
  string
>
export const program = new Command('tileroom')
  .description(description!)
  .version(version!)
  .exitOverride()
  .showHelpAfterError('Add --help to see how it is used.')

export const command = (usage: string, about: string, example: string) =>
  program.command(usage).description(about).addHelpText('after', `\nExample:\n  tileroom ${example}`)

export const parsed =
  <Value>(expected: string, parse: (text: string) => Value | false) =>
  (text: string) => {
    const value = parse(text)
    if (value === false) throw new InvalidArgumentError(`Expected ${expected}.`)
    return value
  }

export const positive = parsed('a number above 0', (text) => Number(text) > 0 && Number(text))

// A command's code is loaded only when it runs, so that each starts quickly.
export const lazy =
  <Module extends Record<Name, (...values: never[]) => unknown>, Name extends string>(
    load: () => Promise<Module>,
    name: Name,
  ) =>
  async (...values: unknown[]) => {
    await (await load())[name](...(values as never[]))
  }
