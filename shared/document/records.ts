import { generateKeyBetween } from 'fractional-indexing'
import type * as Y from 'yjs'
import * as z from 'zod/mini'
import { layerFieldsSchema } from '../level/layer.ts'
import { mapFieldsSchema } from '../level/level.ts'
import { makeObject, objectSchema } from '../level/object.ts'
import { tilesetSchema } from '../level/tileset.ts'
import { flatten, leafPath, readJson, unflatten, type Leaves } from './leaves.ts'
import { refuse } from './messages.ts'

const schemas = {
  map: mapFieldsSchema,
  tileset: tilesetSchema,
  layer: layerFieldsSchema,
  object: objectSchema,
}

export type Kind = keyof typeof schemas
export type FieldsOf<K extends Kind> = z.output<(typeof schemas)[K]>

function isOrder(order: string): boolean {
  try {
    return /^[0-9A-Za-z]+$/.test(order) && generateKeyBetween(order, null) > order
  } catch {
    return false
  }
}

const stateSchema = z.object({
  /** The layer or group that holds it ('' for the map), and its fractional index there. */
  place: z._default(z.object({ parent: z.string(), order: z.string().check(z.refine(isOrder)) }), {
    parent: '',
    order: 'a0',
  }),
  /** Nothing is ever removed, so that undo brings back everyone's work on it. */
  deleted: z._default(z.boolean(), false),
})

export type Place = z.output<typeof stateSchema>['place']

/** The map's own fields, a tileset, a layer or an object. */
export interface Part<K extends Kind = Kind> {
  kind: K
  id: string
  fields: FieldsOf<K>
  place: Place
  deleted: boolean
}

/** Told of each key that an edit changes, with what undoing that should put there. */
export type Journal = (key: string, before: string | undefined, after: string | undefined) => void

const REMOVED = ''
const objectDefaults = new Map<string, string>(
  Object.entries(makeObject({ id: '-' })).map(([field, value]) => [
    field,
    field === 'id' ? '' : JSON.stringify(value),
  ]),
)

const recordOf = ({ fields, place, deleted }: Part) => ({ ...fields, place, deleted })

/**
 * All metadata, in one flat Y.Map of JSON strings, so that no two people ever create one container.
 * `kind:id` holds a part as it was created. `kind:id path` holds one leaf that has changed since.
 */
export class Records {
  private readonly map: Y.Map<unknown>
  private readonly parts = new Map<string, Part>()
  private readonly changedPaths = new Map<string, Set<string>>()
  private readonly stale = new Set<string>()

  constructor(
    doc: Y.Doc,
    private readonly onPart: (now: Part | undefined, before: Part | undefined) => void,
    onChange: () => void,
  ) {
    this.map = doc.getMap('records')
    for (const key of this.map.keys()) this.touch(key)
    doc.on('beforeObserverCalls', ({ changed }) => {
      const keys = (changed as Map<unknown, Set<string | null>>).get(this.map)
      if (!keys) return
      for (const key of keys) if (key !== null) this.touch(key)
      onChange()
    })
  }

  /** Reads whatever has changed, and tells `onPart` of it. */
  refresh(): void {
    for (const name of this.stale) {
      const before = this.parts.get(name)
      const now = this.read(name)
      if (now) this.parts.set(name, now)
      else this.parts.delete(name)
      this.onPart(now, before)
    }
    this.stale.clear()
  }

  /** Deleted parts too. */
  get<K extends Kind>(kind: K, id: string): Part<K> | undefined {
    this.refresh()
    return this.parts.get(`${kind}:${id}`) as Part<K> | undefined
  }

  /** Makes a part so, writing only the leaves that differ. It refuses fields that the schema does not allow. */
  put(part: Part, journal?: Journal): void {
    const name = `${part.kind}:${part.id}`
    const checked = schemas[part.kind].safeParse(part.fields)
    if (!checked.success) throw refuse('bad-field', { field: checked.error.issues[0]?.path.join('.') ?? '' })
    const record = recordOf({ ...part, fields: checked.data })
    const created = parse(name, readJson(this.map.get(name)))
    if (!created) {
      const unusual = ([field, value]: [string, unknown]) =>
        part.kind !== 'object' || objectDefaults.get(field) !== JSON.stringify(value)
      this.set(name, JSON.stringify(Object.fromEntries(Object.entries(record).filter(unusual))))
      journal?.(`${name} ${leafPath('deleted')}`, 'true', undefined)
      return
    }
    const original = flatten(recordOf(created))
    const wanted = flatten(record)
    for (const path of new Set([
      ...original.keys(),
      ...wanted.keys(),
      ...(this.changedPaths.get(name) ?? []),
    ])) {
      const key = `${name} ${path}`
      const before = this.value(key)
      const after = wanted.get(path) === original.get(path) ? undefined : (wanted.get(path) ?? REMOVED)
      if (before === after) continue
      this.set(key, after)
      journal?.(key, before, after)
    }
  }

  value(key: string): string | undefined {
    const value = this.map.get(key)
    return typeof value === 'string' ? value : undefined
  }

  set(key: string, value: string | undefined): void {
    if (value === undefined) this.map.delete(key)
    else this.map.set(key, value)
    this.touch(key)
  }

  private touch(key: string): void {
    const space = key.indexOf(' ')
    const name = space < 0 ? key : key.slice(0, space)
    this.stale.add(name)
    if (space < 0) return
    this.changedPaths.set(name, (this.changedPaths.get(name) ?? new Set<string>()).add(key.slice(space + 1)))
  }

  /** Total: a field whose changes break the schema reads as it was created, on every replica. */
  private read(name: string): Part | undefined {
    const created = parse(name, readJson(this.map.get(name)))
    const paths = this.changedPaths.get(name)
    if (!created || !paths) return created
    const original = recordOf(created)
    const leaves: Leaves = flatten(original)
    for (const path of [...paths].sort()) {
      const value = this.value(`${name} ${path}`)
      if (value !== undefined) leaves.set(path, value)
    }
    const changed = unflatten(leaves)
    const whole = parse(name, changed)
    if (whole) return whole
    const sound = Object.entries(changed).filter(([field, value]) =>
      parse(name, { ...original, [field]: value }),
    )
    return parse(name, { ...original, ...Object.fromEntries(sound) }) ?? created
  }
}

function parse(name: string, record: unknown): Part | undefined {
  const [kind = '', id = ''] = name.split(':')
  if (!Object.hasOwn(schemas, kind) || name !== `${kind}:${id}`) return undefined
  const fields = schemas[kind as Kind].safeParse(record).data
  const state = stateSchema.safeParse(record).data
  if (!fields || !state || id !== idOf(fields)) return undefined
  return { kind: kind as Kind, id, fields, ...state }
}

export const idOf = (fields: FieldsOf<Kind>): string =>
  'id' in fields ? fields.id : 'slot' in fields ? String(fields.slot) : ''
