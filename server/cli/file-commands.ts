import { Option } from 'commander'
import { formats } from '../../shared/formats/formats.ts'
import { command, lazy, parsed, positive } from './program.ts'

const pair = parsed('NAME=VALUE', (text) => /^([^=]+)=(.*)$/s.exec(text) ?? false)

const pairs = (flags: string, about: string) =>
  new Option(`${flags} <NAME=VALUE>`, `${about}; give it once for each`).argParser(
    (text, earlier?: object) => ({ ...earlier, [pair(text)[1]!]: pair(text)[2] }),
  )
const format = (flags: string, about: string, can: 'reads' | 'writes') =>
  new Option(`${flags} <format>`, about).choices(formats.filter((entry) => entry[can]).map(({ id }) => id))

const from = () => format('--from', "the input's format, if its name does not say", 'reads')
const to = () => format('--to', "the output's format, if its name does not say", 'writes')
const option = () => pairs('--option', "an option of the file's format")
const ROOT = [
  '--root <folder>',
  "let tilesets and pictures be anywhere in this folder, not only in the map's",
] as const

const files = () => import('./files.ts')
const FORCE = [
  '--force',
  'also replace files that Tileroom did not write, or that were changed since',
] as const

export function addFileCommands(): void {
  command('validate <file...>', 'check maps; exit 0 if all are valid, 1 if not', 'validate levels/*.json')
    .addOption(from())
    .addOption(option())
    .option(...ROOT)
    .action(lazy(files, 'validate'))

  command('convert <in> <out>', 'write a map in another format', 'convert town.tmx game/town.tmj')
    .addOption(from())
    .addOption(to())
    .addOption(option())
    .option(...ROOT)
    .option(...FORCE)
    .option('--draft', 'write it even if it is invalid')
    .action(lazy(files, 'convert'))

  command('render <in> <out.png>', 'draw a map as a PNG', 'render town.tmx town.png --scale 2')
    .addOption(from())
    .addOption(option())
    .option('--scale <number>', 'pixels to a map pixel', positive, 1)
    .option(...ROOT)
    .action(lazy(files, 'render'))

  command(
    'run <script> <map>',
    "run a script on a map file or a room's link",
    'run maze.js town.json --param seed=7 --out maze.json',
  )
    .addOption(pairs('--param', "one of the script's parameters"))
    .option('--out <file>', "where an action's map or an exporter's file goes")
    .option(...ROOT)
    .option(...FORCE)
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
    .option(...FORCE)
    .action(lazy(() => import('./pull.ts'), 'pull'))

  command(
    'push <file> <link>',
    "merge a file's changes into a room",
    "push game/town.tmx 'http://localhost:3000/r/ID#KEY'",
  )
    .addOption(from())
    .addOption(option())
    .option(...ROOT)
    .option(
      '--base <version>',
      'the version that the file came from, or "now" to replace the map with the file',
    )
    .option('--keep-room', "where it is not known who made a difference, keep the room's side")
    .action(lazy(() => import('./push.ts'), 'push'))
}
