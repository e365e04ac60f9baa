import fc from 'fast-check'
import { expect, test } from 'vitest'
import { get, reopened, replicas, send, sync, upkeep } from './replica.ts'

const CELLS = [
  [0, 0],
  [1, 0],
  [31, 0],
  [32, 0],
  [-1, -1],
]
const PEOPLE = 3

const rank = (a, b) => a.stamp - b.stamp || a.client - b.client || a.revision - b.revision

/** The rules at their plainest: a replica is a set of writes, and a cell shows its highest. */
class Reference {
  writes = new Set()
  done = []
  undone = []

  constructor(client) {
    this.client = client
  }

  top(cell) {
    return [...this.writes]
      .filter((write) => write.cell === cell)
      .sort(rank)
      .at(-1)
  }

  paint(moves) {
    const step = { before: new Map() }
    for (const move of moves) {
      const stamp = Math.max(0, ...[...this.writes].map((write) => write.stamp)) + 1
      for (const [cell, value] of new Map(move)) {
        const old = this.top(cell)
        const shows = old?.client === this.client ? old.shows : 'theirs'
        if (shows !== step) step.before.set(cell, { value: old?.value ?? 0, shows, expected: step })
        this.writes.add({ cell, value, stamp, client: this.client, revision: 0, shows: step })
      }
    }
    this.done.push(step.before)
    this.undone = []
  }

  reverse(from, to) {
    const step = from.pop()
    if (!step) return
    const opposite = new Map()
    for (const [cell, { value, shows, expected }] of step) {
      const now = this.top(cell)
      if (now.client !== this.client || now.shows !== expected) continue
      this.writes.add({ ...now, value, revision: now.revision + 1, shows })
      opposite.set(cell, { value: now.value, shows: expected, expected: shows })
    }
    to.push(opposite)
  }

  take(other) {
    for (const write of other.writes) this.writes.add(write)
    return this
  }
}

const who = fc.nat(PEOPLE - 1)
const move = fc.array(fc.tuple(fc.nat(CELLS.length - 1), fc.nat(3)), { minLength: 1, maxLength: 3 })
const act = (kind, fields = {}) => fc.record({ kind: fc.constant(kind), who, ...fields })
const action = fc.oneof(
  { weight: 5, arbitrary: act('paint', { moves: fc.array(move, { minLength: 1, maxLength: 2 }) }) },
  { weight: 4, arbitrary: act('undo') },
  { weight: 2, arbitrary: act('redo') },
  { weight: 3, arbitrary: act('upload') },
  { weight: 3, arbitrary: act('download') },
  { weight: 2, arbitrary: act('fold', { most: fc.constantFrom(1, Infinity) }) },
  ...['reload', 'back up', 'restore'].map((kind) => ({ weight: 1, arbitrary: act(kind) })),
)

test('replicas agree with each other and with the plain rules through any schedule', () => {
  fc.assert(
    fc.property(fc.array(action, { maxLength: 70, size: 'max' }), (actions) => {
      const nodes = replicas(PEOPLE + 1).map((real) => ({ real, plain: new Reference(real.doc.clientID) }))
      let clients = nodes.length
      const copy = ({ real, plain }) => ({
        real: reopened(real, ++clients),
        plain: new Reference(clients).take(plain),
      })
      const pass = (from, to) => {
        send(from.real, to.real)
        to.plain.take(from.plain)
      }
      const check = ({ real, plain }) =>
        expect(CELLS.map(([x, y]) => get(real, x, y))).toEqual(
          CELLS.map((_, cell) => plain.top(cell)?.value ?? 0),
        )
      let backup = copy(nodes[PEOPLE])

      for (const { kind, who, moves, most } of actions) {
        const [person, server] = [nodes[who], nodes[PEOPLE]]
        const { real, plain } = person
        if (kind === 'paint') {
          real.history.begin()
          for (const cells of moves) {
            real.paint(
              'ground',
              cells.map(([cell, value]) => ({ x: CELLS[cell][0], y: CELLS[cell][1], value })),
            )
          }
          real.history.end()
          plain.paint(moves)
        } else if (kind === 'undo') {
          real.history.undo()
          plain.reverse(plain.done, plain.undone)
        } else if (kind === 'redo') {
          real.history.redo()
          plain.reverse(plain.undone, plain.done)
        } else if (kind === 'upload') pass(person, server)
        else if (kind === 'download') pass(server, person)
        else if (kind === 'fold') upkeep(server.real).fold(most)
        else if (kind === 'reload') nodes[who] = copy(person)
        else if (kind === 'back up') backup = copy(server)
        else nodes[PEOPLE] = copy(backup)
        check(nodes[who])
        check(nodes[PEOPLE])
      }

      sync(...nodes.map(({ real }) => real))
      const plain = nodes.reduce((all, node) => all.take(node.plain), new Reference(0))
      for (const { real } of nodes) check({ real, plain })
      check(copy({ real: nodes[0].real, plain }))
    }),
    { numRuns: Number(process.env.TILEROOM_RUNS ?? 300) },
  )
})
