#!/usr/bin/env node
import { readFileSync } from 'node:fs'
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander'
import { formats } from '../../shared/formats/formats.ts'
import { UserError } from '../../shared/messages/message.ts'
import { packagePath } from '../package-path.ts'
import { warn } from './report.ts'

const { version, description } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as Record<
  string,
  string
>
const program = new Command('tileroom')
  .description(description!)
  .version(version!)
  .exitOverride()
  .showHelpAfterError('Add --help to see how it is used.')

const command = (usage: string, about: string, example: string) =>
  program.command(usage).description(about).addHelpText('after', `\nExample:\n  tileroom ${example}`)

/** Each of the server's options is also read from `TILEROOM_<NAME>`. */
function setting(flags: string, about: string, fallback?: string | number): Option {
  const option = new Option(flags, about).default(fallback)
  return option.env(`TILEROOM_${option.name().toUpperCase().replaceAll('-', '_')}`)
}

const parsed =
  <Value>(expected: string, parse: (text: string) => Value | false) =>
  (text: string) => {
    const value = parse(text)
    if (value === false) throw new InvalidArgumentError(`Expected ${expected}.`)
    return value
  }

const port = parsed(
  'a port from 0 to 65535',
  (text) => /^\d+$/.test(text) && Number(text) < 65_536 && Number(text),
)
const positive = parsed('a number above 0', (text) => Number(text) > 0 && Number(text))
const origin = parsed(
  'an address such as https://maps.example.com',
  (text) => /^https?:/.test(text) && URL.canParse(text) && new URL(text).origin,
)
const pair = parsed('NAME=VALUE', (text) => /^([^=]+)=(.*)$/s.exec(text) ?? false)

const pairs = (flags: string, about: string) =>
  new Option(`${flags} <NAME=VALUE>`, `${about}; give it once for each`).argParser(
    (text, earlier?: object) => ({ ...earlier, [pair(text)[1]!]: pair(text)[2] }),
  )
const format = (flags: string, about: string, can: 'reads' | 'writes') =>
  new Option(`${flags} <format>`, about).choices(formats.filter((entry) => entry[can]).map(({ id }) => id))

const data = () => setting('--data <folder>', 'where the store is', '.tileroom')
const database = () => setting('--database <url>', 'keep the store in PostgreSQL: postgres://…')
const publicUrl = () =>
  setting('--public-url <url>', 'the address that people use, behind a proxy').argParser(origin)
const portOption = () => setting('--port <number>', 'the port', 3000).argParser(port)
const from = () => format('--from', "the input's format, if its name does not say", 'reads')
const to = () => format('--to', "the output's format, if its name does not say", 'writes')
const option = () => pairs('--option', "an option of the file's format")
const ROOT = [
  '--root <folder>',
  "let tilesets be updated anywhere in this folder, not only in the output's",
] as const

// A command's code is loaded only when it runs, so that each starts quickly.
const lazy =
  <Module extends Record<Name, (...values: never[]) => unknown>, Name extends string>(
    load: () => Promise<Module>,
    name: Name,
  ) =>
  async (...values: unknown[]) => {
    await (await load())[name](...(values as never[]))
  }
const [files, sync, hosting] = [
  () => import('./files.ts'),
  () => import('./sync.ts'),
  () => import('./hosting.ts'),
]

command('serve', 'run the editor, its API and its sockets', 'serve --host 0.0.0.0 --levels game/levels')
  .addOption(portOption())
  .addOption(setting('--host <address>', 'where to listen; 0.0.0.0 lets other machines in', '127.0.0.1'))
  .addOption(data())
  .addOption(setting('--levels <folder>', 'where level files are written', 'levels/custom'))
  .addOption(database())
  .addOption(publicUrl())
  .addOption(setting('--create-token <token>', 'require this for creating rooms'))
  .addOption(
    setting('--log-level <level>', 'how much to log', 'info').choices([
      'silent',
      'error',
      'warn',
      'info',
      'debug',
    ]),
  )
  .addOption(
    setting('--idle-seconds <seconds>', 'how long an empty room stays in memory', 30).argParser(positive),
  )
  .action(lazy(hosting, 'serve'))

command('validate <file...>', 'check maps; exit 0 if all are valid, 1 if not', 'validate levels/*.json')
  .addOption(from())
  .addOption(option())
  .action(lazy(files, 'validate'))

command('convert <in> <out>', 'write a map in another format', 'convert town.tmx game/town.tmj')
  .addOption(from())
  .addOption(to())
  .addOption(option())
  .option(...ROOT)
  .option('--draft', 'write it even if it is invalid')
  .action(lazy(files, 'convert'))

command('render <in> <out.png>', 'draw a map as a PNG', 'render town.tmx town.png --scale 2')
  .addOption(from())
  .addOption(option())
  .option('--scale <number>', 'pixels to a map pixel', positive, 1)
  .action(lazy(files, 'render'))

command(
  'run <script> <map>',
  "run a script on a map file or a room's link",
  'run maze.js town.json --param seed=7 --out maze.json',
)
  .addOption(pairs('--param', "one of the script's parameters"))
  .option('--out <file>', "where an action's map or an exporter's file goes")
  .action(lazy(() => import('./run.ts'), 'run'))

command(
  'pull <link> <file>',
  "write a room's map to a file",
  "pull 'http://localhost:3000/r/ID#KEY' game/town.tmj --watch",
)
  .addOption(to())
  .addOption(option())
  .option(...ROOT)
  .option('--watch', 'keep the file current')
  .action(lazy(sync, 'pull'))

command(
  'push <file> <link>',
  "merge a file's changes into a room",
  "push game/town.tmx 'http://localhost:3000/r/ID#KEY'",
)
  .addOption(from())
  .addOption(option())
  .action(lazy(sync, 'push'))

command('host-link', 'print the link that lists every room', 'host-link --data /srv/tileroom')
  .addOption(data())
  .addOption(database())
  .addOption(portOption())
  .addOption(publicUrl())
  .action(lazy(hosting, 'hostLink'))

command('backup <folder>', 'copy the store, in use or not, into a new data folder', 'backup backups/monday')
  .addOption(data())
  .action(lazy(hosting, 'backup'))

command(
  'copy-store <url>',
  'copy the SQLite store into an empty PostgreSQL database',
  'copy-store postgres://tileroom@db/tileroom',
)
  .addOption(data())
  .action(lazy(hosting, 'copyToPostgres'))

try {
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && 2
  else if (error instanceof UserError) {
    warn(error.detail)
    process.exitCode = ['unknown-option', 'unknown-output', 'unknown-param', 'bad-link'].includes(
      error.detail.code,
    )
      ? 2
      : 1
  } else throw error
}
