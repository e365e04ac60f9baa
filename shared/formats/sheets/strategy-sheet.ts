import { FIELDS, rangeOf } from '../../kits/strategy/fields.ts'
import { strategyLevel } from '../../kits/strategy/level.ts'
import type { Level } from '../../level/level.ts'
import { enforce, limits } from '../../level/limits.ts'
import { INT32 } from '../../level/properties.ts'
import { UserError } from '../../messages/message.ts'
import type { Options } from '../format.ts'
import type { Notes } from '../notes.ts'
import type { fieldsOf } from '../strategy-bin.ts'
import { refuse, say } from './messages.ts'
import { addressOf, isBlank, textOf, wholeAt, type Row, type Table } from './table.ts'

const SETTINGS = {
  mapWidth: { min: 1, max: limits.side },
  mapHeight: { min: 1, max: limits.side },
  mapVersion: { min: 0, max: 0xffff },
  mapId: INT32,
}
const keyOf = (cell: unknown) =>
  textOf(cell)
    .toLowerCase()
    .replace(/[\s_:=-]/g, '')
const NAMES = new Map([...FIELDS, 'x', 'y', ...Object.keys(SETTINGS)].map((name) => [keyOf(name), name]))
const nameOf = (cell: unknown) => NAMES.get(keyOf(cell))

/** The row that names the fields, or -1. */
export const headerRow = ({ rows }: Table): number =>
  rows.slice(0, 100).findIndex((row) => row.some((cell) => FIELDS.some((field) => field === nameOf(cell))))

export function readStrategySheet(table: Table, name: string, options: Options, notes: Notes): Level {
  const header = headerRow(table)
  const columns = new Map<string, number>()
  table.rows[header]!.forEach((cell, column) => {
    const known = nameOf(cell)
    if (known && columns.has(known))
      throw refuse('column-twice', { name: known }, addressOf(table, header, column))
    if (known) columns.set(known, column)
    else if (!isBlank(cell)) notes.lose('columns', textOf(cell))
  })
  const lines = [...table.rows.keys()].filter((row) => row > header && !table.rows[row]!.every(isBlank))
  const setting = (wanted: keyof typeof SETTINGS) => {
    const read = (row: number, column: number) => wholeAt(table, row, column, wanted, SETTINGS[wanted])
    if (columns.has(wanted) && lines.length) return read(lines[0]!, columns.get(wanted)!)
    for (let row = 0; row < header; row++) {
      const column = table.rows[row]!.findIndex((cell) => nameOf(cell) === wanted)
      const beside = table.rows[row]![column + 1]
      if (column >= 0)
        return isBlank(beside) || nameOf(beside) ? read(row + 1, column) : read(row, column + 1)
    }
    return undefined
  }

  const coordinates = (axis: string) =>
    lines.map((row) => wholeAt(table, row, columns.get(axis)!, axis, { min: 0, max: limits.side - 1 }))
  const [xs, ys] = columns.has('x') && columns.has('y') ? [coordinates('x'), coordinates('y')] : []
  const reach = (values: number[]) => values.reduce((most, value) => Math.max(most, value), 0) + 1
  const width = xs ? reach(xs) : (setting('mapWidth') ?? Number(options.mapWidth))
  if (!Number.isInteger(width) || width < 1)
    throw new UserError({ ...say('need-width'), ask: { option: 'mapWidth' } })
  const height = setting('mapHeight') ?? (ys ? reach(ys) : Math.max(1, Math.ceil(lines.length / width)))
  const expected = width * height
  if (lines.length !== expected || (ys && reach(ys) !== height))
    throw refuse('cell-count', { found: lines.length, width, height, expected })
  enforce('side', Math.max(width, height))

  const seen = new Uint8Array(expected)
  const places = lines.map((row, i) => {
    const place = xs && ys ? ys[i]! * width + xs[i]! : i
    if (seen[place]!++)
      throw refuse('cell-twice', { x: xs![i]!, y: ys![i]! }, addressOf(table, row, columns.get('x')!))
    return place
  })
  const present = FIELDS.filter((field) => columns.has(field))
  const values = Object.fromEntries(
    present.map((field) => {
      const [cells, column, range] = [new Int32Array(expected), columns.get(field)!, rangeOf(field)]
      lines.forEach((row, i) => (cells[places[i]!] = wholeAt(table, row, column, field, range)))
      return [field, cells]
    }),
  )
  const absent = FIELDS.filter((field) => !columns.has(field))
  if (absent.length) notes.add(say('columns-missing', { names: absent.join(', ') }))
  return strategyLevel({
    name,
    width,
    height,
    mapVersion: setting('mapVersion'),
    mapId: setting('mapId'),
    language: options.language,
    values,
  })
}

/** The map's settings are columns that only the first cell fills, so that the header is the first row. */
export function* strategyRows({
  width,
  height,
  columns,
  mapId,
  mapVersion,
}: ReturnType<typeof fieldsOf>): Generator<Row> {
  yield ['x', 'y', ...FIELDS, 'mapVersion', 'mapId']
  for (let i = 0; i < width * height; i++) {
    const settings = i ? [null, null] : [mapVersion, Number.isInteger(mapId) ? Number(mapId) : null]
    yield [i % width, Math.floor(i / width), ...columns.map((values) => values[i]!), ...settings]
  }
}
