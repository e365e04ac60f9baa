import { expect, test } from 'vitest'
import { levelOf, pagesOf } from '../../server/storage/pages.ts'
import { plain, template } from '../setup/levels.ts'
import { fuzzRuns, mutations } from '../setup/mutate.ts'

test(
  'a version with a damaged or missing page is whole, or is refused as damaged',
  { timeout: fuzzRuns(120_000) },
  async () => {
    const { root, pages } = pagesOf((await template('topdown', { cols: 6, rows: 5 })).level, [])
    const whole = JSON.stringify(plain(levelOf(root, pages)))
    const hashes = [...pages.keys()]
    function outcomeOf(damaged) {
      try {
        return JSON.stringify(plain(levelOf(root, damaged))) === whole ? 'whole' : 'another map'
      } catch (error) {
        return (error as Error).message
      }
    }
    for (const { bytes, sample, label } of mutations([...pages.values()], fuzzRuns(500)))
      expect(outcomeOf(new Map(pages).set(hashes[sample]!, bytes)), label).toMatch(
        /^(whole|This version is damaged)/,
      )
    for (const hash of hashes)
      expect(outcomeOf(new Map([...pages].filter(([other]) => other !== hash)))).toContain(
        'This version is damaged',
      )
  },
)
