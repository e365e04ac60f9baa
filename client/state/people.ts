import * as z from 'zod/mini'
import type { Awareness } from 'y-protocols/awareness'
import { readJson } from '../../shared/json.ts'
import { randomId } from '../../shared/level/id.ts'
import { Signal } from '../../shared/signal.ts'
import { t } from '../locales/language.ts'
import { throttled } from '../ui/throttled.ts'

/** White text is readable on each. */
export const COLOURS = [
  '#d1383d',
  '#c2500a',
  '#8a6a00',
  '#23803f',
  '#0b7d80',
  '#1a6fd1',
  '#6b4fd8',
  '#b8309b',
]
const ANIMALS = [
  'Otter',
  'Fox',
  'Panda',
  'Heron',
  'Lynx',
  'Koala',
  'Gecko',
  'Puffin',
  'Badger',
  'Whale',
  'Robin',
  'Yak',
] as const
const STORED = 'tileroom.me'

const identitySchema = z.object({
  /** The same in every tab of one browser. */
  person: z.catch(z.string(), ''),
  name: z.pipe(
    z.string(),
    z.transform((name) => name.slice(0, 40)),
  ),
  colour: z.catch(z.enum(COLOURS), COLOURS[5]!),
})

const point = { x: z.number(), y: z.number() }
const maybe = <Type extends z.ZodMiniType>(type: Type) => z.catch(z.optional(type), undefined)

const presenceSchema = z.extend(identitySchema, {
  /** In map pixels. */
  cursor: maybe(z.object(point)),
  view: maybe(z.object({ ...point, zoom: z.number().check(z.positive()) })),
  selection: maybe(z.array(z.object({ ...point, width: z.int(), height: z.int() })).check(z.maxLength(64))),
  objects: maybe(z.array(z.string()).check(z.maxLength(64))),
  /** Each play mode has its own. */
  play: z.optional(z.unknown()),
})

export type Presence = z.output<typeof presenceSchema>
export type Person = Presence & { client: number }

const anyOf = <Item>(items: readonly Item[]) => items[Math.floor(Math.random() * items.length)]!

/** Who is in the room, this person included. */
export class People {
  me: Presence
  others: Person[] = []
  /** Anything about anyone changed. */
  readonly moved = new Signal()
  /** Someone came, left, took a new name, or began or ended playing. */
  readonly changed = new Signal()
  private readonly parsed = new WeakMap<object, Person | undefined>()
  private roster = ''
  /** This person's name and colour are settled, and no longer a newcomer's random ones. */
  private chosen = true
  private readonly sendSoon = throttled(50, () => this.set({}, true))

  constructor(private readonly awareness: Awareness) {
    const stored = identitySchema.safeParse(readJson(localStorage.getItem(STORED))).data
    this.me = stored ?? { person: randomId(), name: t(anyOf(ANIMALS)), colour: anyOf(COLOURS) }
    this.rename({})
    awareness.on('change', this.onChange)
    this.chosen = !!stored
  }

  get client(): number {
    return this.awareness.clientID
  }

  set(fields: Partial<Presence>, now = false): void {
    this.me = { ...this.me, ...fields }
    if (now) this.awareness.setLocalState(this.me)
    else this.sendSoon()
  }

  rename(fields: Partial<Pick<Presence, 'name' | 'colour'>>): void {
    this.set(fields, true)
    localStorage.setItem(STORED, JSON.stringify(identitySchema.parse(this.me)))
    this.changed.emit()
  }

  dispose(): void {
    this.awareness.off('change', this.onChange)
    this.sendSoon.stop()
  }

  private readonly onChange = (_changes: unknown, origin: unknown): void => {
    if (origin !== 'local') this.read()
  }

  private read(): void {
    this.others = [...this.awareness.getStates()].flatMap(([client, state]) => {
      if (client === this.client || typeof state !== 'object') return []
      if (!this.parsed.has(state)) {
        const presence = presenceSchema.safeParse(state).data
        this.parsed.set(state, presence && { ...presence, client })
      }
      return this.parsed.get(state) ?? []
    })
    if (!this.chosen) this.avoidDuplicates()
    this.moved.emit()
    const roster = JSON.stringify(
      this.others.map(({ client, name, colour, play }) => [client, name, colour, !!play]),
    )
    if (roster !== this.roster) this.changed.emit()
    this.roster = roster
  }

  /** A newcomer's random name and colour give way to those of the people who are here already. */
  private avoidDuplicates(): void {
    this.chosen = true
    const free = (values: readonly string[], key: 'name' | 'colour') =>
      [this.me[key], ...values].find((value) => this.others.every((other) => other[key] !== value)) ??
      this.me[key]
    this.rename({
      name: free(
        ANIMALS.map((animal) => t(animal)),
        'name',
      ),
      colour: free(COLOURS, 'colour'),
    })
  }
}
