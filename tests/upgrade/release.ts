import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { unzipSync } from 'fflate'
import { onTestFinished } from 'vitest'
import { joinRoom } from '../../server/library.ts'
import { Comments } from '../../shared/document/comments.ts'
import { scriptsOf, sourceOf } from '../../shared/scripting/script.ts'
import { plain } from '../setup/levels.ts'
import { folder, serve } from '../setup/server.ts'

export const FIXTURES = 'tests/fixtures/0.1.0'

export const unpacked = (name) => gunzipSync(readFileSync(join(FIXTURES, name)))

/** Everything in the fixtures, as 0.1.0 read it. */
export const released = JSON.parse(String(unpacked('content.json.gz')))

/** The release's levels folder, by path. */
export const levelFiles = unzipSync(readFileSync(join(FIXTURES, 'levels.zip')))

/** A folder with the release's levels folder in it. */
export function releasedLevels() {
  const root = folder()
  for (const [name, bytes] of Object.entries(levelFiles)) {
    const path = join(root, 'levels', name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, bytes)
  }
  return root
}

/** Today's server, on a copy of the release's SQLite store. */
export function serveReleased() {
  const root = releasedLevels()
  mkdirSync(join(root, 'data'))
  for (const name of readdirSync(join(FIXTURES, 'sqlite')))
    writeFileSync(join(root, 'data', name.replace(/\.gz$/, '')), unpacked(`sqlite/${name}`))
  return serve({ root })
}

export const linkTo = (server, { id, keys }, role = 'edit') => `${server.origin}/r/${id}#${keys[role]}`

export async function enter(server, room, role = 'edit') {
  const joined = await joinRoom(linkTo(server, room, role))
  onTestFinished(() => joined.leave())
  return joined
}

/** What a joined room's document holds, in the form that `released` has it. */
export const contentOf = ({ level, doc }) => ({
  level: plain(level),
  comments: new Comments(doc).threads,
  scripts: scriptsOf(doc).all.map((script) => ({ ...script, source: sourceOf(doc, script.id).toJSON() })),
})
