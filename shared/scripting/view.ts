import * as z from 'zod/mini'
import { cellOfObject } from '../drawing/object-cells.ts'
import { check } from '../formats/text.ts'
import type { CellGrid } from '../level/cells.ts'
import { allObjects, extentOf, mapLayers } from '../level/extent.ts'
import { randomId } from '../level/id.ts'
import { allLayers, cellLayers, makeLayer, type Layer } from '../level/layer.ts'
import { makeLevel, type Level } from '../level/level.ts'
import { objectSchema, type LevelObject } from '../level/object.ts'
import { plainProperties } from '../level/properties.ts'
import { UserError } from '../messages/message.ts'
import { retyped } from './retyped.ts'
import { say, type Declaration } from './script.ts'

/** The level as plain data, for the sandbox. Cells go separately, when a script first asks for them. */
export function viewOf(level: Level): string {
  const { name, orientation, tileWidth, tileHeight } = level
  const plainObject = ({ source: _source, ...object }: LevelObject) => {
    const cell = cellOfObject(level, object)
    return { ...object, cell, properties: plainProperties(object.properties) }
  }
  const layers = allLayers(level).map((layer) => ({
    id: layer.id,
    name: layer.name,
    type: layer.type,
    properties: plainProperties(layer.properties),
    objects: layer.type === 'object' ? layer.objects.map(plainObject) : [],
  }))
  const properties = plainProperties(level.properties)
  return JSON.stringify({ name, orientation, tileWidth, tileHeight, ...extentOf(level), properties, layers })
}

/** Parameters as people typed them, checked and given their types. */
export function readParams(
  { params }: Declaration,
  given: Record<string, string>,
  level: Level,
): Record<string, unknown> {
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(params, name))
  if (unknown)
    throw new UserError(say('unknown-param', { name: unknown, known: Object.keys(params).join(', ') || '–' }))
  const entries = Object.entries(params).map(
    ([name, { type, min = -Infinity, max = Infinity, choices = [], ...param }]) => {
      const text = given[name] ?? String(param.default ?? '')
      const wrong = (expected: string) => new UserError(say('bad-param', { name, expected }))
      const oneOf = (options: string[], fallback = options[0]) => {
        if (!options.includes(text || (fallback ?? '\0'))) throw wrong(options.join(' | '))
        return text || fallback
      }
      if (type === 'string') return [name, text]
      if (type === 'bool') return [name, oneOf(['false', 'true']) === 'true']
      if (type === 'choice') return [name, oneOf(choices)]
      if (type === 'layer') {
        const names = allLayers(level).map((layer) => layer.name)
        const stale = given[name] === undefined && !names.includes(text)
        return [
          name,
          {
            layerNamed: stale
              ? (cellLayers(level)[0]?.name ?? text)
              : oneOf(names, cellLayers(level)[0]?.name),
          },
        ]
      }
      const number = Number(text)
      if (
        !(type === 'float' ? Number.isFinite(number) : Number.isInteger(number)) ||
        number < min ||
        number > max
      ) {
        throw wrong(
          [type === 'tile' ? 'int' : type, min > -Infinity && `≥ ${min}`, max < Infinity && `≤ ${max}`]
            .filter(Boolean)
            .join(' '),
        )
      }
      return [name, number]
    },
  )
  return Object.fromEntries(entries) as Record<string, unknown>
}

const plain = z._default(z.record(z.string(), z.unknown()), {})

export const outcomeSchema = z.object({
  name: z.string(),
  properties: plain,
  layers: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      type: z.enum(['tile', 'value', 'object', 'image', 'group']),
      properties: plain,
      objects: z.array(z.looseObject({ id: z.optional(z.string()), properties: plain })),
    }),
  ),
  result: z.optional(z.unknown()),
})

/** The level as an action left it. Its cells are written into `level`. */
export function levelAfter(
  level: Level & { cells: CellGrid },
  outcome: z.output<typeof outcomeSchema>,
  cellsOf: (layer: string) => Uint32Array | undefined,
  file: string,
): Level {
  const rect = extentOf(level)
  const objects = new Map(allObjects(level).map((object) => [object.id, object]))
  const seen = new Map(outcome.layers.map((layer) => [layer.id, layer]))
  const update = (layer: Layer, from = seen.get(layer.id)): Layer => {
    if (!from) return layer
    const values = cellsOf(from.id)
    if (values) level.cells.writeRect(layer.id, rect, values)
    const next = { ...layer, name: from.name, properties: retyped(from.properties, layer.properties) }
    if (next.type !== 'object') return next
    const read = ({ id = '', properties, ...fields }: (typeof from.objects)[number]) => {
      const old = objects.get(id)
      objects.delete(id)
      const own = { id: old?.id ?? randomId(), number: old?.number, source: old?.source }
      return check(
        objectSchema,
        { ...fields, ...own, properties: retyped(properties, old?.properties) },
        file,
        'object',
      )
    }
    return { ...next, objects: from.objects.map(read) }
  }
  const added = outcome.layers
    .filter(({ id }) => id.startsWith('new '))
    .map((from) => update(makeLayer(from.type), from))
  const layers = [...mapLayers(level.layers, (layer) => update(layer)), ...added]
  return makeLevel({
    ...level,
    name: outcome.name,
    properties: retyped(outcome.properties, level.properties),
    layers,
  })
}
