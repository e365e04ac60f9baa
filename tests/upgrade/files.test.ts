import { createHash } from 'node:crypto'
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { plain, read } from '../setup/levels.ts'
import { folder, tileroom } from '../setup/server.ts'
import { enter, FIXTURES, levelFiles, linkTo, released, serveReleased } from './release.ts'

it.each(Object.keys(released.levels))('reads the level file %s of 0.1.0 as it did', async (name) => {
  const alone = await read({ [name]: levelFiles[name] })
  expect(plain(alone.level)).toEqual(released.levels[name])
  expect((await read(levelFiles, { map: name })).missing).toEqual([])
})

/** The pulled folder in a new place. A record is named by, and holds, its files' paths, so those follow. */
function pulledFolder() {
  const [game, home] = [folder(), folder()]
  cpSync(join(FIXTURES, 'pull/game'), game, { recursive: true })
  mkdirSync(join(home, 'tileroom'))
  const recordName = (path) =>
    `${createHash('sha256').update(`${released.rooms.pulled.id} ${path}`).digest('hex').slice(0, 32)}.json`
  for (const file of ['pulled.json', 'pulled.tmx']) {
    const record = readFileSync(join(FIXTURES, 'pull/records', recordName(`/tmp/game/${file}`)), 'utf8')
    writeFileSync(join(home, 'tileroom', recordName(join(game, file))), record.replaceAll('/tmp/game', game))
  }
  return {
    game,
    run: (...args) => tileroom(args, { cwd: game, env: { ...process.env, XDG_DATA_HOME: home } }),
  }
}

describe.runIf(process.platform === 'linux')('a folder that 0.1.0 pulled', () => {
  const { pulled } = released.rooms

  it('is brought up to date by pull', async () => {
    const server = await serveReleased()
    const { game, run } = pulledFolder()
    expect(await run('pull', linkTo(server, pulled), 'pulled.json')).toMatchObject({ code: 0 })
    const { level } = await read({ 'pulled.json': readFileSync(join(game, 'pulled.json')) })
    expect(plain(level).cells).toEqual(pulled.level.cells)
  })

  it('pushes its own edit, and takes back nothing that the room did since', async () => {
    const server = await serveReleased()
    const { game, run } = pulledFolder()
    const path = join(game, 'pulled.tmx')
    writeFileSync(path, readFileSync(path, 'utf8').replace('0,1,2,0,0,0,0,0', '0,0,2,0,0,0,0,9'))
    expect(await run('push', 'pulled.tmx', linkTo(server, pulled))).toMatchObject({ code: 0 })
    const { level } = await enter(server, pulled)
    expect(plain(level)).toEqual({ ...pulled.level, cells: [[7, 1, 9, 5, 5, 5], []] })
  })
})
