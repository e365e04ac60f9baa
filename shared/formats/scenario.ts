import { basename } from 'pathe'
import * as z from 'zod/mini'
import { cellOfObject, coversSeveralCells } from '../drawing/object-cells.ts'
import { shapeOf } from '../drawing/object-shape.ts'
import { geometryOf } from '../geometry/orientations.ts'
import { readJson } from '../json.ts'
import { allObjects } from '../level/extent.ts'
import type { ObjectLayer } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import { numbersFor, withNumberedReferences } from '../level/numbers.ts'
import type { LevelObject } from '../level/object.ts'
import { plainProperties, type Property } from '../level/properties.ts'
import { contains, type Rect } from '../level/rect.ts'
import { messages } from '../messages/message.ts'
import { objectsNamedBy } from '../records/references.ts'
import type { Notes } from './notes.ts'
import { stemOf, type Output } from './output.ts'

const { say } = messages({
  'scenario-renamed': {
    en: 'The scenario "{name}" cannot have that name as a file here, and is written as {file}.',
    zh: '剧本“{name}”在这里不能用原名作文件名，已写为 {file}。',
  },
})

const scenarioSchema = z.object({ name: z.string(), objects: z.array(z.unknown()), mapId: z.unknown() })

const isScenario = (bytes: Uint8Array): boolean =>
  scenarioSchema.safeParse(readJson(new TextDecoder().decode(bytes))).success

/** Turns object layers into scenarios, which count in cells from (0, 0), and notes what they cannot hold. */
class ScenarioWriter {
  /** The integer id of each object on the map. No other is written. */
  private readonly numbers: Map<string, number>

  constructor(
    private readonly level: Level & { bounds: Rect },
    private readonly notes: Notes,
  ) {
    const objects = allObjects(level)
    this.numbers = numbersFor(objects, level.nextNumbers?.object).numbers
    for (const object of objects) {
      const { x, y } = cellOfObject(level, object)
      if (contains(level.bounds, x, y)) continue
      notes.lose('outside', this.nameOf(object))
      this.numbers.delete(object.id)
    }
  }

  scenario(layer: ObjectLayer) {
    return {
      name: layer.name,
      class: layer.class || undefined,
      visible: layer.visible ? undefined : false,
      properties: this.properties(layer.name, layer.properties),
      objects: layer.objects.filter(({ id }) => this.numbers.has(id)).map((object) => this.object(object)),
    }
  }

  private object(object: LevelObject) {
    const { level, notes } = this
    const name = this.nameOf(object)
    if (object.tile) notes.lose('objectTiles', name)
    if (object.points) notes.lose('vertices', name)
    else if (coversSeveralCells(level, object)) notes.lose('extents', name)
    const vertices = object.points && shapeOf(level, object).outline
    return {
      id: this.numbers.get(object.id),
      name: object.name,
      class: object.class,
      ...cellOfObject(level, object),
      shape: vertices && object.shape,
      points: vertices?.map(({ x, y }) => geometryOf(level).cellAt(x, y)),
      rotation: object.rotation || undefined,
      text: object.text?.text,
      visible: object.visible ? undefined : false,
      properties: this.properties(name, object.properties),
    }
  }

  private properties(owner: string, properties: readonly Property[]) {
    if (objectsNamedBy(properties).some((id) => !this.numbers.has(id))) this.notes.lose('references', owner)
    return plainProperties(withNumberedReferences(properties, this.numbers))
  }

  private nameOf({ id, name }: LevelObject): string {
    return `#${this.numbers.get(id)} ${name}`.trim()
  }
}

interface ScenarioMap {
  level: Level & { bounds: Rect }
  scenarios: readonly ObjectLayer[]
  mapId: unknown
}

/** Each object layer is a scenario, in a file of its own beside the map's `path`. */
export async function addScenarios({ level, scenarios, mapId }: ScenarioMap, output: Output, path: string) {
  const writer = new ScenarioWriter(level, output.notes)
  for (const layer of scenarios) {
    const stem = `${stemOf(path)}.${layer.name}`
    const file = await output.beside(stem, 'json', isScenario)
    if (stemOf(file) !== stem)
      output.notes.add(say('scenario-renamed', { name: layer.name, file: basename(file) }))
    output.add(file, [`${JSON.stringify({ mapId, ...writer.scenario(layer) }, null, '\t')}\n`])
  }
}
