import fc from 'fast-check'
import { expect, test } from 'vitest'
import { unpackLevel } from '../../shared/level/level.ts'
import { makeTileset } from '../../shared/level/tileset.ts'
import { blankLevel, contents, reopened, replicas, send, sync } from './replica.ts'
import { add, kinds, read, remove, write } from './things.ts'

const map = { kind: 'map', token: 0 }
const tileset = { kind: 'tileset', token: 1, parent: map }
const FIRST = [map, tileset, ...[2, 3].map((token) => ({ kind: 'tile', token, parent: tileset }))]
const start = () =>
  blankLevel({ layers: [], tilesets: [makeTileset({ slot: 1, tileWidth: 8, tileHeight: 8 })] })

/**
 * The rules at their plainest. Each fact has one writer: a thing is put there and removed by its maker, and each
 * person has a number of their own on it. So a replica is the newest version of each fact that it has heard of.
 */
class Reference {
  facts = new Map()
  done = []
  undone = []

  constructor(world) {
    this.world = world
  }

  fact = (thing, what) => this.facts.get(`${thing.token} ${what}`)
  isThere = (thing) => FIRST.includes(thing) || !!this.fact(thing, 'there')?.value
  isShown = (thing) => this.isThere(thing) && (!thing.parent || this.isShown(thing.parent))
  numbers = (thing) => kinds[thing.kind].values.map((_, who) => this.fact(thing, who)?.value ?? 0)

  content(thing) {
    const inner = this.world.things.filter((one) => one.parent === thing && this.isThere(one))
    return JSON.stringify([this.numbers(thing), inner.map((one) => [one.token, this.content(one)])])
  }

  set(thing, what, value, isEdit) {
    const step = { thing, what, before: this.fact(thing, what)?.value ?? 0 }
    const seen = new Set(this.facts.values())
    this.facts.set(`${thing.token} ${what}`, { value, time: ++this.world.time, isEdit, seen })
    return { ...step, content: this.content(thing) }
  }

  edit(thing, what, value) {
    this.done.push(this.set(thing, what, value, true))
    this.undone = []
  }

  /** Says whether the step had to stay. */
  reverse(from, to) {
    if (from.length === 0) return false
    const step = from.pop()
    const stays = step?.what === 'there' && !step.before && this.content(step.thing) !== step.content
    to.push(step && !stays ? this.set(step.thing, step.what, step.before, false) : undefined)
    return stays
  }

  take(other) {
    for (const [key, fact] of other.facts)
      if (fact.time > (this.facts.get(key)?.time ?? 0)) this.facts.set(key, fact)
  }

  /** Whether someone's edit to it is hidden by a removal that had not seen the edit. */
  hasLateWork(thing) {
    let removed = thing
    while (removed && this.isThere(removed)) removed = removed.parent
    const seen = removed && this.fact(removed, 'there')?.seen
    return !!seen && [0, 1].some((who) => this.fact(thing, who)?.isEdit && !seen.has(this.fact(thing, who)))
  }
}

const act = (weight, kind) => ({
  weight,
  arbitrary: fc.record({
    kind: fc.constant(kind),
    who: fc.nat(1),
    n: fc.nat(999),
    m: fc.nat(999),
    stale: fc.boolean(),
  }),
})
const action = fc.oneof(
  act(8, 'add'),
  act(8, 'write'),
  act(2, 'remove'),
  act(5, 'undo'),
  act(2, 'redo'),
  act(5, 'send'),
  act(1, 'look'),
)

/** Later things are likelier, so that people meet in them. */
const pick = (items, n) => items.at(-1 - (n % Math.min(items.length, n % 3 ? 3 : Infinity)))

function perform({ kind, who, n, m, stale }, person, world) {
  const { real, plain } = person
  const shown = world.things.filter((thing) => plain.isShown(thing))
  /** A dialog's view is of use while it has the thing, and one's own number in it is up to date. */
  const viewOf = (thing) =>
    stale && read(person.seen, thing) && read(person.seen, thing)[who] === plain.numbers(thing)[who]
      ? person.seen
      : real.level
  if (kind === 'add') {
    const parent = pick(shown, n)
    const fitting = Object.keys(kinds).filter((name) => kinds[name].parents.includes(parent.kind))
    if (fitting.length === 0) return
    const thing = { kind: fitting[m % fitting.length], token: world.things.length, parent, maker: who }
    add(real, viewOf(parent), thing, n % 3)
    world.things.push(thing)
    plain.edit(thing, 'there', 1)
  } else if (kind === 'write') {
    const thing = pick(
      shown.filter((one) => kinds[one.kind].values[who]),
      n,
    )
    write(real, viewOf(thing), thing, who, ++world.time)
    plain.edit(thing, who, world.time)
  } else if (kind === 'remove') {
    const thing = pick(
      shown.filter((one) => one.maker === who && !kinds[one.kind].onlyAdded),
      n,
    )
    if (!thing) return
    remove(real, real.level, thing)
    plain.edit(thing, 'there', 0)
  } else if (kind === 'look') person.seen = real.level
  else {
    const stays =
      kind === 'undo' ? plain.reverse(plain.done, plain.undone) : plain.reverse(plain.undone, plain.done)
    expect(real.history[kind]().map(({ code }) => code)).toEqual(stays ? ['built-on'] : [])
  }
}

test('every kind of record follows the plain rules through any schedule of edits, undo and redo', () => {
  fc.assert(
    fc.property(fc.array(action, { minLength: 10, maxLength: 70, size: 'max' }), (actions) => {
      const world = { things: [...FIRST], time: 0 }
      const people = replicas(2, start()).map((real) => ({
        real,
        plain: new Reference(world),
        seen: real.level,
      }))
      const check = ({ real, plain }) =>
        expect(world.things.map((thing) => [thing.kind, read(real.level, thing)])).toEqual(
          world.things.map((thing) => [thing.kind, plain.isShown(thing) ? plain.numbers(thing) : undefined]),
        )
      for (const step of actions) {
        const [person, other] = [people[step.who], people[1 - step.who]]
        if (step.kind === 'send') {
          send(other.real, person.real)
          person.plain.take(other.plain)
        } else perform(step, person, world)
        check(person)
      }

      const [a, b] = people
      sync(a.real, b.real)
      a.plain.take(b.plain)
      const newcomer = reopened(a.real)
      check({ real: newcomer, plain: a.plain })
      for (const { real } of people) expect(contents(real)).toEqual(contents(newcomer))

      const late = newcomer.watchLateWork()
      late.check()
      late.bringBack(late.things)
      for (const thing of world.things.filter((one) => a.plain.hasLateWork(one)))
        expect(read(newcomer.level, thing)).toEqual(a.plain.numbers(thing))
    }),
    { numRuns: Number(process.env.TILEROOM_RUNS ?? 200) },
  )
})

test('people who always see each other are never asked about late work, whatever they undo or restore', () => {
  fc.assert(
    fc.property(fc.array(action, { minLength: 20, maxLength: 70, size: 'max' }), (actions) => {
      const people = replicas(2, start())
      const things = [...FIRST]
      const versions = [unpackLevel(contents(people[0]))]
      const late = people[0].watchLateWork()
      for (const [time, { kind, who, n, m }] of actions.entries()) {
        const [real, { level }] = [people[who], people[who]]
        const thing = pick(
          things.filter((one) => read(level, one)),
          n,
        )
        const fitting = Object.keys(kinds).filter((name) => kinds[name].parents.includes(thing.kind))
        if (kind === 'add' && fitting.length) {
          things.push({ kind: fitting[m % fitting.length], token: things.length, parent: thing })
          add(real, level, things.at(-1), n % 3)
        } else if (kind === 'write') write(real, level, thing, 0, time + 1)
        else if (kind === 'remove' && !FIRST.includes(thing) && !kinds[thing.kind].onlyAdded)
          remove(real, level, thing)
        else if (kind === 'undo' || kind === 'redo') real.history[kind]()
        else if (kind === 'look') versions.push(unpackLevel(contents(real)))
        else if (kind === 'send' && m % 2) versions.push(unpackLevel(contents(real)))
        else if (kind === 'send') {
          const version = versions[n % versions.length]
          real.changeTo(version)
          expect({ ...real.level, cells: undefined }).toEqual({ ...version, cells: undefined })
        }
        sync(...people)
        late.check()
        expect(late.things).toEqual([])
      }
    }),
    { numRuns: Number(process.env.TILEROOM_RUNS ?? 50) },
  )
})
