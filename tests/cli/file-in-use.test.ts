import { readFileSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { writeFiles } from '../../server/files/write.ts'
import { folder } from '../setup/server.ts'

// Only Windows refuses to replace an open file, so its answer is played here.
vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>()
  return { ...real, rename: vi.fn(real.rename) }
})

test('a file that another program has open is waited for, and named if it stays so', async () => {
  const [root, inUse] = [folder(), Object.assign(new Error('in use'), { code: 'EPERM' })]
  const write = (text) => writeFiles(root, [{ path: 'a.json', data: [text] }])
  vi.mocked(rename).mockRejectedValueOnce(inUse).mockRejectedValueOnce(inUse)
  await write('first')
  vi.mocked(rename).mockRejectedValue(inUse)
  await expect(write('second')).rejects.toThrow(/a\.json: another program has it open/)
  expect(readFileSync(join(root, 'a.json'), 'utf8')).toBe('first')
})
