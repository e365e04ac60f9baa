import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decodeComparison, encodeComparison } from '../../shared/connection/fork.ts'
import { CellGrid } from '../../shared/level/cells.ts'
import { makeLayer } from '../../shared/level/layer.ts'
import { makeLevel } from '../../shared/level/level.ts'
import { plain } from '../setup/levels.ts'

const place = fc.integer({ min: -40, max: 40 })
const level = fc
  .tuple(fc.subarray(['a', 'b']), fc.array(fc.tuple(fc.constantFrom('a', 'b'), place, place, fc.nat(2))))
  .map(([ids, edits]) => {
    const cells = new CellGrid()
    for (const edit of edits) cells.set(...edit)
    return makeLevel({ layers: ids.map((id, i) => makeLayer('tile', { id, number: i + 1 })), cells })
  })

test('the levels of each fork arrive as they were sent, whatever they share', () => {
  fc.assert(
    fc.property(level, level, fc.boolean(), (base, theirs, unchanged) => {
      const sent = { base, theirBase: unchanged ? theirs : base, theirs }
      const forks = [sent, { base: theirs, theirBase: base, theirs }]
      const arrived = decodeComparison(encodeComparison({ forks, hasBase: true, suggestions: [] })).forks
      for (const [i, fork] of forks.entries())
        for (const name in fork) expect(plain(arrived[i][name])).toEqual(plain(fork[name]))
    }),
  )
})
