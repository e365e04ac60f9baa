import { generateKeyBetween } from 'fractional-indexing'
import { setIfUndefined } from 'lib0/map'
import { deepFreeze } from 'lib0/object'
import type * as Y from 'yjs'
import * as z from 'zod/mini'
import { readJson } from '../json.ts'
import { layerFieldsSchema } from '../level/layer.ts'
import { mapFieldsSchema } from '../level/level.ts'
import { makeObject, objectSchema } from '../level/object.ts'
import { tilesetSchema } from '../level/tileset.ts'
import { flatten, leafPath, unflatten, type Leaves, fieldOf, type Fields } from './leaves.ts'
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

export interface PartChange {
  before: Part | undefined
  now: Part | undefined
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

const recordOf = ({ fields, place, deleted }: Part): Fields => Object.assign({ place, deleted }, fields)
const pick = (record: Fields, fields: string[]): Fields =>
  Object.fromEntries(fields.map((field) => [field, Object.hasOwn(record, field) ? record[field] : undefined]))

/**
 * All metadata, in one flat Y.Map of JSON strings, so that no two people ever create one container.
 * `kind:id` holds a part as it was created. `kind:id path` holds one leaf that has changed since.
 */
export class Records {
  private readonly map: Y.Map<unknown>
  /** Each part as it was created, and as it is. A part is read when it is first asked for. */
  private readonly known = new Map<
    string,
    { created: Part | undefined; now: Part | undefined; stale: boolean }
  >()
  private readonly changedPaths = new Map<string, Set<string>>()
  /** By kind and name, the parts that `takeChanges` has yet to tell of, as it last told of them. */
  private readonly untold = new Map(
    Object.keys(schemas).map((kind) => [kind, new Map<string, Part | undefined>()]),
  )

  constructor(doc: Y.Doc, onChange: () => void) {
    this.map = doc.getMap('records')
    for (const key of this.map.keys()) this.touch(key)
    doc.on('beforeObserverCalls', ({ changed }) => {
      const keys = (changed as Map<unknown, Set<string | null>>).get(this.map)
      if (!keys) return
      for (const key of keys) if (key !== null) this.touch(key)
      onChange()
    })
  }

  hasChanges(kind: Kind): boolean {
    return this.untold.get(kind)!.size > 0
  }

  /** Up to `most` of the parts of a kind that have changed since they were last taken. */
  takeChanges(kind: Kind, most: number): PartChange[] {
    const untold = this.untold.get(kind)!
    const changes: PartChange[] = []
    for (const [name, before] of untold) {
      untold.delete(name)
      if (changes.push({ before, now: this.read(name).now }) >= most) break
    }
    return changes
  }

  /** Deleted parts too. */
  get<K extends Kind>(kind: K, id: string): Part<K> | undefined {
    return this.read(`${kind}:${id}`).now as Part<K> | undefined
  }

  /** Makes a part so, writing only the leaves that differ. It refuses fields that the schema does not allow. */
  put(part: Part, journal?: Journal): void {
    const name = `${part.kind}:${part.id}`
    const checked = schemas[part.kind].safeParse(part.fields)
    if (!checked.success) throw refuse('bad-field', { field: checked.error.issues[0]?.path.join('.') ?? '' })
    const record = recordOf({ ...part, fields: checked.data })
    const { created, now } = this.read(name)
    if (!created || !now) {
      const unusual = ([field, value]: [string, unknown]) =>
        part.kind !== 'object' || objectDefaults.get(field) !== JSON.stringify(value)
      this.set(name, JSON.stringify(Object.fromEntries(Object.entries(record).filter(unusual))))
      journal?.(`${name} ${leafPath('deleted')}`, 'true', undefined)
      return
    }
    const [given, present] = [recordOf(part), recordOf(now)]
    const fields = Object.keys({ ...present, ...given }).filter((field) => given[field] !== present[field])
    const original = flatten(pick(recordOf(created), fields))
    const wanted = flatten(pick(record, fields))
    const earlier = [...(this.changedPaths.get(name) ?? [])].filter((path) => fields.includes(fieldOf(path)))
    for (const path of new Set([...original.keys(), ...wanted.keys(), ...earlier])) {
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
    const known = this.known.get(name)
    const untold = this.untold.get(name.slice(0, name.indexOf(':')))
    if (!untold?.has(name)) untold?.set(name, known?.now)
    if (space < 0) return void this.known.delete(name)
    if (known) known.stale = true
    setIfUndefined(this.changedPaths, name, () => new Set<string>()).add(key.slice(space + 1))
  }

  private read(name: string): { created: Part | undefined; now: Part | undefined } {
    let known = this.known.get(name)
    if (!known) {
      known = { created: parse(name, readJson(this.map.get(name))), now: undefined, stale: true }
      if (known.created) this.known.set(name, known)
    }
    if (known.stale) known.now = known.created && this.withChanges(name, known.created)
    known.stale = false
    return known
  }

  /** Total: a field whose changes break the schema reads as it was created, on every replica. */
  private withChanges(name: string, created: Part): Part {
    const paths = [...(this.changedPaths.get(name) ?? [])].filter(
      (path) => this.value(`${name} ${path}`) !== undefined,
    )
    if (paths.length === 0) return created
    const original = recordOf(created)
    const fields = paths.map(fieldOf)
    const leaves: Leaves = flatten(pick(original, fields))
    for (const path of paths.sort()) leaves.set(path, this.value(`${name} ${path}`)!)
    const changed = { ...pick({}, fields), ...unflatten(leaves) }
    const whole = parse(name, { ...original, ...changed })
    if (whole) return whole
    const sound = Object.keys(changed).filter((field) =>
      parse(name, { ...original, ...pick(changed, [field]) }),
    )
    return parse(name, { ...original, ...pick(changed, sound) }) ?? created
  }
}

function parse(name: string, record: unknown): Part | undefined {
  const [kind = '', id = ''] = name.split(':')
  if (!Object.hasOwn(schemas, kind) || name !== `${kind}:${id}`) return undefined
  const fields = schemas[kind as Kind].safeParse(record).data
  const state = stateSchema.safeParse(record).data
  if (!fields || !state || id !== idOf(fields)) return undefined
  // What `put` finds unchanged it does not write, so a change made in place must fail and not be lost.
  return { kind: kind as Kind, id, fields: deepFreeze(fields), ...state }
}

export const idOf = (fields: FieldsOf<Kind>): string =>
  'id' in fields ? fields.id : 'slot' in fields ? String(fields.slot) : ''
