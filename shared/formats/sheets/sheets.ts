import { swapsStagger } from '../../geometry/stagger.ts'
import { checkStrategy } from '../../kits/strategy/kit.ts'
import { CellGrid } from '../../level/cells.ts'
import { extentOf } from '../../level/extent.ts'
import { cellLayers, makeLayer } from '../../level/layer.ts'
import { makeLevel } from '../../level/level.ts'
import { enforce } from '../../level/limits.ts'
import type { Imported, Reading, Writing } from '../format.ts'
import { Input } from '../input.ts'
import { readBoard } from '../level/read.ts'
import { refuse as refuseFile } from '../messages.ts'
import type { Notes } from '../notes.ts'
import { stemOf, type Output } from '../output.ts'
import { eachRow, enforceDense, signed } from '../rows.ts'
import { addScenarios } from '../scenario.ts'
import { fieldsOf } from '../strategy-bin.ts'
import { refuse } from './messages.ts'
import { headerRow, readStrategySheet, strategyRows } from './strategy-sheet.ts'
import { addressOf, isBlank, numberOf, textOf, wholeAt, type Row, type Table } from './table.ts'

/** A grid starts at the first row that is mostly numbers. Rows above it are a title. */
function readGrid(table: Table, notes: Notes): Int32Array[] {
  const lines = [...table.rows.keys()].filter((row) => !table.rows[row]!.every(isBlank))
  const first = lines.findIndex((row) => {
    const filled = table.rows[row]!.filter((cell) => !isBlank(cell))
    return filled.filter((cell) => !Number.isNaN(numberOf(cell))).length * 2 > filled.length
  })
  if (first < 0) return []
  for (const row of lines.splice(0, first))
    notes.lose('rows', table.rows[row]!.map(textOf).join(' ').trim().slice(0, 40))
  const width = lines.reduce(
    (most, row) => Math.max(most, table.rows[row]!.findLastIndex((cell) => !isBlank(cell)) + 1),
    0,
  )
  enforce('side', Math.max(width, lines.length))
  return lines.map((row) => {
    const { length } = table.rows[row]!
    if (length < width)
      throw refuseFile('ragged-row', { found: length, expected: width }, addressOf(table, row, length))
    return new Int32Array(width).map((_, column) => wholeAt(table, row, column))
  })
}

export async function readTables(tables: Table[], reading: Reading): Promise<Imported> {
  const { options, platform } = reading
  const input = new Input(reading)
  const name = stemOf(reading.path)
  enforce('layers', tables.length)
  const loseOthers = (kept: Table[]) =>
    input.notes.lose(
      'sheets',
      ...tables.filter((table) => !kept.includes(table) && table.rows.length).map((table) => table.name),
    )
  const strategy = tables.find((table) => headerRow(table) >= 0)
  if (strategy) {
    loseOthers([strategy])
    return input.finish(readStrategySheet(strategy, name, options, input.notes))
  }
  const grids = tables
    .map((table) => ({ table, rows: readGrid(table, input.notes) }))
    .filter(({ rows }) => rows.length)
  if (!grids[0]) throw refuse('no-numbers')
  loseOthers(grids.slice(0, options.kit ? 1 : undefined).map(({ table }) => table))
  if (options.kit) {
    const bundle = await readBoard(
      options.kit,
      { name, rows: grids[0].rows.map((row) => [...row]) },
      platform,
    )
    return { ...input.finish(bundle.level), ...bundle }
  }
  const cells = new CellGrid()
  const bounds = { x: 0, y: 0, width: 1, height: 1 }
  const layers = grids.map(({ table, rows }, i) => {
    const layer = makeLayer('value', { id: `sheet-${i + 1}`, name: table.name })
    rows.forEach((row, y) => cells.writeRect(layer.id, { x: 0, y, width: row.length, height: 1 }, row))
    bounds.width = Math.max(bounds.width, rows[0]!.length)
    bounds.height = Math.max(bounds.height, rows.length)
    return layer
  })
  return input.finish(makeLevel({ name, bounds, layers, cells }))
}

export interface Written {
  name: string
  rows: Iterable<Row | Uint32Array | Int32Array>
  width: number
  length: number
}

/** The strategy sheet, or a grid for each layer. They hold numbers and our own headers, and no one's text. */
export async function tablesOf({ level, options, path }: Writing, output: Output): Promise<Written[]> {
  if (options.layer === undefined && checkStrategy(level).length === 0) {
    const map = fieldsOf(level, output)
    if (!Number.isInteger(map.mapId)) output.notes.lose('properties', 'mapId')
    await addScenarios(map, output, path)
    return [
      {
        name: 'cells',
        rows: strategyRows(map),
        width: map.columns.length + 4,
        length: map.width * map.height + 1,
      },
    ]
  }
  const all = cellLayers(level)
  const layers = all.filter(({ name }) => name === (options.layer ?? name))
  if (!layers.length)
    throw refuse('no-layer', {
      name: options.layer ?? '',
      known: all.map(({ name }) => name).join(', ') || '–',
    })
  const rect = extentOf(level)
  enforce('side', Math.max(rect.width, rect.height))
  enforceDense(rect, layers.length)
  output.notes.loseAllBut(level, layers)
  if (swapsStagger(level, rect)) output.notes.lose('stagger', level.name)
  output.notes.lose('tilesets', ...level.tilesets.map(({ name }) => name))
  return layers.map(({ id, name, type }) => ({
    name,
    width: rect.width,
    length: rect.height,
    rows: (function* () {
      for (const row of eachRow(level.cells, id, rect)) yield type === 'value' ? signed(row) : row
    })(),
  }))
}
