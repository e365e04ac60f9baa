import { readdirSync, readFileSync } from 'node:fs'
import { join, sep } from 'node:path'
import { expect, test } from 'vitest'

const SQL = /\b(SELECT .* FROM|INSERT INTO|UPDATE \w+ SET|DELETE FROM)\b|\bstore\.(sql|rows|holds\.write)\b/

test('SQL stands only in server/storage', () => {
  const files = readdirSync('server', { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.ts'),
  )
  const withSql = files.filter((path) => SQL.test(readFileSync(join('server', path), 'utf8')))
  expect(withSql).toContain(join('storage', 'store.ts'))
  expect(withSql.filter((path) => !path.startsWith(`storage${sep}`))).toEqual([])
})
