import { readdirSync } from 'node:fs'
import pg from 'pg'
import { describe, expect, it } from 'vitest'
import { openDocument } from '../../shared/document/stored.ts'
import { pictureHash } from '../../shared/level/picture.ts'
import { plain } from '../setup/levels.ts'
import { hasPostgres, postgres } from '../setup/postgres.ts'
import { serve } from '../setup/server.ts'
import { contentOf, enter, released, releasedLevels, serveReleased, unpacked } from './release.ts'

async function serveDump() {
  const { url } = await postgres()
  const client = new pg.Client(url)
  await client.connect()
  // A line that starts with a backslash is for psql.
  await client.query(String(unpacked('postgres.sql.gz')).replace(/^\\.*$/gm, ''))
  await client.end()
  return serve({ root: releasedLevels(), args: ['--database', url] })
}

async function expectWhole(server, name, room) {
  const { id, keys, level, comments, scripts, pictures, versions } = room
  const get = (path) => server.api(`/rooms/${id}${path}`, keys.view)
  const bytesAt = async (path) => new Uint8Array(await (await get(path)).arrayBuffer())
  expect(contentOf(await enter(server, room, 'view')), name).toEqual({ level, comments, scripts })
  expect((await (await server.api(`/rooms/${id}`, keys.owner)).json()).keys, name).toEqual(keys)
  for (const hash of pictures) expect(pictureHash(await bytesAt(`/pictures/${hash}`)), name).toBe(hash)
  const listed = await (await get('/versions')).json()
  for (const { level: then, ...version } of versions) {
    expect(listed, name).toContainEqual(expect.objectContaining(version))
    const { level: read } = openDocument(await bytesAt(`/versions/${version.id}`))
    expect(plain(read), `${name}, version ${version.reason}`).toEqual(then)
  }
}

describe.each([
  { store: 'SQLite store', start: serveReleased, available: true },
  { store: 'PostgreSQL dump', start: serveDump, available: hasPostgres },
])('a $store of 0.1.0', ({ start, available }) => {
  it.runIf(available)('opens whole, and its rooms go on writing the same level files', async () => {
    const server = await start()
    const { rooms, deleted, hostKey } = released
    for (const [name, room] of Object.entries<{ id; keys }>(rooms)) {
      await expectWhole(server, name, room)
      expect((await server.post(`/rooms/${room.id}/save`, room.keys.edit, {})).status).toBe(200)
    }

    const town = await enter(server, rooms.town)
    town.document.updateLayer('ground', { name: 'Earth' })
    await town.saved()
    await expect.poll(() => server.levelFile('Town.json').layers[0].name).toBe('Earth')
    const names = readdirSync(server.levels).filter((name) => /^[^.].*\.json$/.test(name))
    expect(names.sort()).toEqual(Object.keys(released.levels).sort())

    expect((await server.api(`/rooms/${deleted.id}`, deleted.keys.view)).ok).toBe(false)
    expect((await server.post(`/host/rooms/${deleted.id}/restore`, hostKey, {})).status).toBe(200)
    expect(plain((await enter(server, deleted)).level)).toEqual(deleted.level)
  })
})

it('keeps all else in a room of 0.1.0 through new edits, their undoing, and a restart', async () => {
  const server = await serveReleased()
  const { town } = released.rooms
  const ann = await enter(server, town)
  const edit = ({ tilesets: [first], properties }) => ({
    properties: properties.map((property) =>
      property.name === 'stats' ? { ...property, value: property.value.slice(1) } : property,
    ),
    tiles: first.tiles.map((tile) => ({
      ...tile,
      animation: tile.animation.slice(1),
      collision: tile.collision.slice(1),
    })),
  })
  const { properties, tiles } = edit({ ...ann.level, tilesets: [ann.level.tilesets[0]] })
  ann.document.history.step(() => {
    ann.document.updateMap({ properties })
    ann.document.updateTileset(0, { tiles })
  })
  const [first, ...others] = town.level.tilesets
  const wanted = edit(town.level)
  const edited = {
    ...town.level,
    properties: wanted.properties,
    tilesets: [{ ...first, tiles: wanted.tiles }, ...others],
  }
  expect(plain(ann.level)).toEqual(edited)
  ann.undo()
  expect(plain(ann.level)).toEqual(town.level)
  ann.redo()
  await ann.saved()
  await server.stop()
  expect(plain((await enter(await server.again(), town)).level)).toEqual(edited)
})
