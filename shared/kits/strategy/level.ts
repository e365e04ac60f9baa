import { BORDERS } from '../../drawing/cell-layer.ts'
import { CellGrid } from '../../level/cells.ts'
import { makeLayer, type ValueLayer } from '../../level/layer.ts'
import { makeLevel, type Level } from '../../level/level.ts'
import { namer } from '../../messages/message.ts'
import type { MakeLevel } from '../kit.ts'
import { FIELDS, GRID, rangeOf, type Field } from './fields.ts'

/** The file gives its values no names. These are a start, and can be changed in each map. */
const legends: Partial<Record<Field, [en: string, zh: string, colour: string][]>> = {
  blockType: [
    ['Plain', '平原', '#b9cf8f'],
    ['Sea', '海洋', '#5b9bd0'],
    ['Forest', '森林', '#4f8f57'],
    ['Hills', '丘陵', '#b9a36b'],
    ['Mountains', '山地', '#8a7f78'],
    ['Desert', '沙漠', '#e8d59c'],
    ['Marsh', '沼泽', '#7fb0a0'],
    ['City', '城市', '#c9645a'],
  ],
  waterPass: [
    ['Closed', '不通', '#00000000'],
    ['Open', '可通行', '#3f7fc0'],
  ],
  landPass: [
    ['Closed', '不通', '#00000000'],
    ['Open', '可通行', '#8fb35f'],
  ],
  climateId: [
    ['Temperate', '温带', '#b9cf8f'],
    ['Cold', '寒带', '#cfe3f2'],
    ['Arid', '干旱', '#e8c27a'],
    ['Tropical', '热带', '#3fa56f'],
  ],
}

export function startingLegend(field: Field, language?: string): ValueLayer['legend'] {
  const named = namer(language)
  if (field === 'regionId') return [{ value: -1, name: named('None', '无'), colour: '#00000000' }]
  return (legends[field] ?? []).map(([en, zh, colour], value) => ({ value, name: named(en, zh), colour }))
}

export interface StrategyMap {
  name: string
  width: number
  height: number
  mapVersion?: number
  mapId?: number
  /** Of the legends. */
  language?: string
  /** Row by row. */
  values: Partial<Record<Field, Int32Array>>
}

export function strategyLevel({
  name,
  width,
  height,
  mapVersion = 1,
  mapId = 1,
  language,
  values,
}: StrategyMap): Level {
  const cells = new CellGrid()
  const bounds = { x: 0, y: 0, width, height }
  const level = makeLevel({
    name,
    kit: 'strategy',
    ...GRID,
    tileWidth: 32,
    tileHeight: 28,
    hexSide: 16,
    bounds,
    properties: [
      { name: 'mapId', type: 'int', value: mapId },
      { name: 'mapVersion', type: 'int', value: mapVersion },
    ],
    layers: FIELDS.map((field) =>
      makeLayer('value', {
        id: field,
        name: field,
        visible: field === 'blockType' || field === 'regionId',
        opacity: field === 'blockType' || field === 'regionId' ? 1 : 0.65,
        range: rangeOf(field),
        legend: startingLegend(field, language),
        properties: field === 'regionId' ? [{ name: BORDERS, type: 'bool', value: true }] : [],
      }),
    ),
    cells,
  })
  for (const field of FIELDS) if (values[field]) cells.writeRect(field, bounds, values[field])
  return level
}

const ISLAND = { width: 30, height: 20 }

/** With no size asked for, it is a small island in three regions. */
export const makeStrategy: MakeLevel = async ({ name = 'Strategy map', cols, rows, language }) => {
  const size = { width: cols ?? ISLAND.width, height: rows ?? ISLAND.height }
  const field = (value: (x: number, y: number, height: number) => number) =>
    new Int32Array(ISLAND.width * ISLAND.height).map((_, i) => {
      const [x, y] = [i % ISLAND.width, Math.floor(i / ISLAND.width)]
      return value(
        x,
        y,
        1 - Math.hypot((x - 14.5) / 13, (y - 9.5) / 8.5) + Math.sin(x * 0.7) * Math.cos(y * 0.8) * 0.16,
      )
    })
  const values =
    (cols ?? rows)
      ? {}
      : {
          blockType: field((x, y, height) =>
            height < 0
              ? 1
              : height > 0.82
                ? 4
                : height > 0.62
                  ? 3
                  : Math.sin(x * 0.5 + y * 0.9) > 0.6
                    ? 2
                    : x > 22
                      ? 5
                      : 0,
          ),
          regionId: field((x, y, height) =>
            height < 0 ? 0 : x + Math.sin(y) * 1.5 < 11 ? 1 : y + Math.sin(x) < 10 ? 2 : 3,
          ),
          landPass: field((_x, _y, height) => Number(height >= 0)),
          waterPass: field((_x, _y, height) => Number(height < 0)),
        }
  return { level: strategyLevel({ name, ...size, language, values }), pictures: new Map() }
}
