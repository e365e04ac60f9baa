import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { hasPostgres, postgres } from '../setup/postgres.ts'
import { folder, has, serve, tileroom } from '../setup/server.ts'

const listed = ({ levels }) =>
  readdirSync(levels)
    .filter((name) => name.endsWith('.json'))
    .sort()
const cellIn = (server, name, x) => server.levelFile(name)?.layers[0].data[0][x]

async function town(args: string[] = [], size = {}) {
  const server = await serve({ args })
  const room = await server.create({ template: 'topdown', name: 'Town', ...size })
  const save = async () => (await (await server.post(`${room.path}/save`, room.keys.edit, {})).json()).file
  async function edit(change) {
    const bot = await room.join()
    change(bot)
    await bot.saved()
    bot.leave()
  }
  const paint = (x) => edit((bot) => bot.paint('ground', [{ x, y: 0, value: 50 }]))
  await save()
  return { server, room, save, edit, paint, path: join(server.levels, 'Town.json') }
}

async function backUp(server) {
  const backup = join(folder(), 'data')
  expect((await tileroom(['backup', backup, '--data', server.data])).code).toBe(0)
  return async () => {
    await server.stop()
    await server.again({ args: ['--data', backup] })
  }
}

test('the level file follows its room after a restore, even under a name that the backup never knew', async () => {
  const { server, save, edit, paint } = await town()
  const restore = await backUp(server)
  await paint(1)
  await save()
  await paint(2)
  await edit((bot) => bot.document.updateMap({ name: 'City' }))
  await restore()
  await edit((bot) => bot.document.updateMap({ name: 'City' }))
  await paint(3)
  expect(await save()).toEqual({ name: 'City.json', stale: false })
  expect([listed(server), cellIn(server, 'City.json', 3)]).toEqual([['City.json'], 50])
})

test.each([
  { by: 'the room', change: (text) => text, name: 'Town.json' },
  { by: 'someone else', change: (text) => text.replace('[50,', '[51,'), name: 'Town (2).json' },
])('after a restore, a file last written by $by leaves the room writing $name', async ({ change, name }) => {
  const { server, save, paint, path } = await town()
  const restore = await backUp(server)
  await paint(0)
  await save()
  writeFileSync(path, change(readFileSync(path, 'utf8')))
  await restore()
  await paint(3)
  const file = await save()
  expect([file.name, !!file.error, cellIn(server, name, 3)]).toEqual([name, name !== 'Town.json', 50])
})

test('a level file stays in its place however it is laid out anew', async () => {
  const { server, save, paint, path } = await town()
  const layouts = [
    (text) => text.replaceAll('\n', '\r\n'),
    (text) => `\uFEFF${text.trimEnd()}`,
    (text) => JSON.stringify(JSON.parse(text), undefined, 2),
  ]
  for (const [x, layOut] of layouts.entries()) {
    writeFileSync(path, layOut(readFileSync(path, 'utf8')))
    await paint(x)
    expect(await save()).toEqual({ name: 'Town.json', stale: false })
    expect([listed(server), cellIn(server, 'Town.json', x)]).toEqual([['Town.json'], 50])
  }
})

test.skipIf(!has('git'))(
  'git sees only the level and its pictures, and may change its line ends',
  async () => {
    const { server, save, paint, path } = await town()
    const git = (...args) =>
      String(
        execFileSync('git', ['-c', 'core.autocrlf=true', '-c', 'core.safecrlf=false', ...args], {
          cwd: server.levels,
        }),
      )
    git('init', '-q')
    git('add', '.')
    expect(git('ls-files')).toMatch(/^Town\.json\npictures\/.*\n$/)
    rmSync(path)
    git('checkout', 'Town.json')
    expect(readFileSync(path, 'utf8')).toContain('\r\n')
    await paint(1)
    expect(await save()).toEqual({ name: 'Town.json', stale: false })
  },
)

test('a file that someone changed is left alone, and the status says so until the room has it back', async () => {
  const { server, save, paint, path } = await town()
  const [original, { atime, mtime }] = [readFileSync(path, 'utf8'), statSync(path)]
  for (const giveBack of [() => writeFileSync(path, original), () => rmSync(path)]) {
    const changed = original.replace('"Town"', '"Town "')
    writeFileSync(path, changed)
    utimesSync(path, atime, mtime)
    await paint(1)
    await server.stop()
    Object.assign(server, await server.again())
    expect(await save()).toMatchObject({
      name: 'Town (2).json',
      stale: false,
      error: { code: 'file-left-alone' },
    })
    expect(readFileSync(path, 'utf8')).toBe(changed)
    giveBack()
    expect(await save()).toEqual({ name: 'Town.json', stale: false })
    expect([listed(server), cellIn(server, 'Town.json', 1)]).toEqual([['Town.json'], 50])
  }
})

/** Large enough that its file is not written again for half a minute. */
const LARGE = { cols: 800, rows: 800 }

test('after a crash the level file catches up with nobody in the room, and rooms that were closed stay so', async () => {
  const { server: first, save, paint } = await town([], LARGE)
  await first.create({ template: 'tank', name: 'Calm' })
  await first.stop()
  const second = await first.again()
  await save()
  await paint(0)
  await second.stop('SIGKILL')
  expect(cellIn(second, 'Town.json', 0)).not.toBe(50)
  rmSync(join(first.levels, 'Calm.json'))
  const third = await second.again()
  await expect.poll(() => cellIn(third, 'Town.json', 0)).toBe(50)
  await third.stop()
  expect(existsSync(join(first.levels, 'Calm.json'))).toBe(false)
})

test.skipIf(!hasPostgres)(
  "a server catches up the files of one that crashed, and takes no living one's rooms",
  async () => {
    const args = ['--database', (await postgres()).url]
    const { server: crashing, paint } = await town(args, LARGE)
    const living = await crashing.again({ port: 0 })
    const painter = await (await living.create()).join()
    const states = new Set()
    painter.connection.onChange(() => states.add(painter.connection.state))
    await paint(0)
    await crashing.stop('SIGKILL')
    expect(cellIn(crashing, 'Town.json', 0)).not.toBe(50)
    await crashing.again()
    await expect.poll(() => cellIn(crashing, 'Town.json', 0), { timeout: 30_000 }).toBe(50)
    painter.paint('board', [{ x: 2, y: 2, value: 4 }])
    await painter.saved()
    expect([...states]).toEqual(['online'])
  },
)

test.skipIf(process.platform === 'win32')(
  'the level file follows painting that never pauses, after the clock is set back',
  async () => {
    const setBack = `const { now } = Date; process.on('SIGUSR2', () => { Date.now = () => now() - 3600000; console.log('set back') })`
    const preload = `NODE_OPTIONS=--import=data:text/javascript,${encodeURIComponent(setBack)}`
    const server = await serve({ under: ['env', preload] })
    const bot = await (await server.create({ template: 'topdown', name: 'Town' })).join()
    const painting = setInterval(
      () => bot.paint('ground', [{ x: 1, y: 0, value: 50 + (bot.cell('ground', 1, 0) % 2 ? 0 : 1) }]),
      20,
    )
    onTestFinished(() => clearInterval(painting))
    await expect.poll(() => cellIn(server, 'Town.json', 1)).toBeGreaterThanOrEqual(50)
    server.child.kill('SIGUSR2')
    await expect.poll(server.log).toContain('set back')
    bot.paint('ground', [{ x: 0, y: 0, value: 50 }])
    await expect.poll(() => cellIn(server, 'Town.json', 0)).toBe(50)
  },
)
