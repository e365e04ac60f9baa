import { execFileSync, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { makeLayer } from '../../shared/level/layer.ts'
import { scriptsOf, sourceOf } from '../../shared/scripting/script.ts'
import { blankPng, cellsAt, workbookOf, zipOf } from '../setup/bombs.ts'
import { folder, form, has, serve, tileroom } from '../setup/server.ts'

const MB = 2 ** 20

async function refusal(response: Promise<Response>) {
  const answer = await response
  return `${answer.status} ${(await answer.json()).error?.text.en}`
}

test('a small zip or workbook that unpacks to a huge sheet is refused alike by the server and the command', async () => {
  const server = await serve()
  const files = {
    'commas.zip': [zipOf('a.csv', Buffer.alloc(150_000_000, ',')), '16,384 columns in one sheet'],
    'long.xlsx': [await workbookOf(cellsAt('A1', 'A134000000')), '5,000,000 rows in one sheet'],
    'wide.xlsx': [await workbookOf(cellsAt('A1', 'DX1048576')), '20,000,000 cells in one Excel workbook'],
  } as const
  for (const [name, [bytes, limit]] of Object.entries(files)) {
    expect(await refusal(server.post('/rooms', undefined, form({ [name]: bytes })))).toMatch(
      new RegExp(`^413 .*${limit}`),
    )
    const path = join(server.root, name)
    writeFileSync(path, bytes)
    expect(await tileroom(['convert', path, `${path}.json`])).toMatchObject({
      code: 1,
      err: expect.stringContaining(limit),
    })
  }
  await server.create()
})

test('an error that ends the engine ends only its job, or is told by the command', async () => {
  // Nothing counts a polygon's points before they are split.
  const points = Buffer.alloc(140_000_000, ',')
  const map = '<map width="1" height="1" tilewidth="8" tileheight="8"><objectgroup><object><polygon points="'
  const bytes = zipOf(
    'a.tmx',
    Buffer.concat([Buffer.from(map), points, Buffer.from('"/></object></objectgroup></map>')]),
  )
  const server = await serve()
  const bot = await (await server.create()).join()
  expect(await refusal(server.post('/rooms', undefined, form({ 'a.zip': bytes })))).toMatch(
    /^413 .*bytes of memory for one job/,
  )
  expect(bot.connection.state).toBe('online')
  await server.create()
  const path = join(folder(), 'a.zip')
  writeFileSync(path, bytes)
  const { code, err } = await tileroom(['validate', path])
  expect([code, err]).toEqual([
    1,
    expect.stringMatching(/^The limit is \d+ MB of memory for a command[^\n]*\n$/),
  ])
})

test('an export that names one room 500 times is refused, and one that names it twice is not', async () => {
  const server = await serve()
  const room = await server.create({ template: 'topdown' })
  const bot = await room.join()
  const body = Buffer.concat([blankPng(16), Buffer.alloc(10 * MB)])
  const picture = await (
    await server.api(`${room.path}/pictures`, room.keys.edit, { method: 'POST', body })
  ).json()
  bot.document.addLayer(makeLayer('image', { picture: { ...picture, path: 'a.png' } }))
  await bot.saved()
  const exporting = (times) =>
    server.post('/export', undefined, { rooms: Array(times).fill({ id: room.id, key: room.keys.view }) })
  expect(await refusal(exporting(500))).toMatch(/^413 .*bytes in one download/)
  expect((await exporting(2)).status).toBe(200)
})

test('a vast, empty map has a small level file', async () => {
  const server = await serve()
  const layers = Array.from({ length: 10 }, (_, i) => ({ id: `layer-${i}`, type: 'tile' }))
  const file = JSON.stringify({ name: 'Vast', version: '2.0', cols: 8192, rows: 8192, layers })
  const text = await (await (await server.create(form({ 'a.json': file }))).get('/level')).text()
  expect(text.length).toBeLessThan(10_000)
  expect(server.levelFile('Vast.json')).toEqual(JSON.parse(text))
})

async function loopingRoom(server) {
  const room = await server.create({ template: 'topdown' })
  const bot = await room.join()
  bot.doc.transact(() => {
    for (let i = 0; i < 300; i++) {
      scriptsOf(bot.doc).set(`r${i}`, { name: `Rule ${i}`, kind: 'rule' })
      sourceOf(bot.doc, `r${i}`).insert(0, 'for (;;) {}')
    }
  })
  await bot.saved()
  return room
}

test('looping rules share one budget, and hold up neither other rooms nor stopping', async () => {
  const server = await serve()
  const [other, looping] = [await server.create(), await loopingRoom(server)]
  let answered = 0
  const exports = Array.from({ length: 8 }, () => looping.get('/export').finally(() => answered++))
  const settled = Promise.allSettled(exports)
  for (const route of ['/level', '/export', '/thumbnail']) expect((await other.get(route)).status).toBe(200)
  expect(answered).toBeLessThan(exports.length / 2)
  const { problems } = await (await Promise.race(exports)).json()
  expect(problems[0]).toMatchObject({ code: 'rules-time', severity: 'error' })
  expect(await server.stop()).toBe(0)
  await settled
})

/** An upload that declares its size, and then sends nothing. */
function stalledUpload(server, bytes, path = '/rooms', key = '') {
  const headers = {
    'Content-Type': 'multipart/form-data; boundary=x',
    'Content-Length': bytes,
    Authorization: `Bearer ${key}`,
    Expect: '100-continue',
  }
  const upload = request(`${server.origin}/api${path}`, { method: 'POST', headers }).on('error', () => {})
  onTestFinished(() => void upload.destroy())
  const refused = new Promise<string>((resolve) =>
    upload.on('response', (answer) => answer.once('data', (text) => resolve(`${answer.statusCode} ${text}`))),
  )
  return { upload, refused, started: once(upload, 'continue') }
}

test('large uploads at once are held to one budget, and give way to small ones', async () => {
  const server = await serve()
  const [first, second] = [stalledUpload(server, 512 * MB), stalledUpload(server, 512 * MB)]
  await Promise.all([first.started, second.started])
  expect(await stalledUpload(server, 512 * MB).refused).toMatch(
    /^503 .*bytes of uploads and downloads at once/,
  )
  await server.create(form({ 'a.csv': '1,2' }))
  for (const { upload } of [first, second]) upload.write('x')
  expect(await Promise.race([first.refused, second.refused])).toMatch(/^503 /)
})

test.each([
  { args: ['--trust-proxy', '127.0.0.0/8'], another: 400 },
  { args: ['--trust-proxy', '192.0.2.1'], another: 413 },
])('a client cannot choose the address that new rooms count against: $args', async ({ args, another }) => {
  const server = await serve({ args })
  async function status(forwarded) {
    const answer = await server.api('/rooms', undefined, {
      method: 'POST',
      body: '',
      headers: { 'X-Forwarded-For': forwarded },
    })
    await answer.text()
    return answer.status
  }
  for (let i = 0; i < 600; i++) await status(`10.0.${i >> 8}.${i & 255}, 2001:db8::${i}`)
  expect(await status('10.9.9.9, 2001:DB8:0:0:1::')).toBe(413)
  expect(await status('2001:db8:0:1::')).toBe(another)
})

test("one link's requests wait their turn up to a limit, and another link's do not wait for them", async () => {
  const server = await serve()
  const { path, keys } = await server.create()
  const uploads = Array.from({ length: 1001 }, () =>
    stalledUpload(server, 100, `${path}/pictures`, keys.edit),
  )
  expect(await Promise.race(uploads.map(({ refused }) => refused))).toMatch(/^503 .*waiting requests/)
  const body = blankPng(16) as BodyInit
  expect((await server.api(`${path}/pictures`, keys.owner, { method: 'POST', body })).status).toBe(201)
})

const childrenOf = ({ child }) =>
  execFileSync('ps', ['-o', 'pid=', '--ppid', String(child.pid)])
    .toString()
    .match(/\d+/g)!

test.skipIf(!has('ps'))(
  'a job process that is killed is replaced, and none outlives the server',
  async () => {
    const server = await serve()
    const room = await server.create()
    const living = (ids) =>
      spawnSync('ps', ['-o', 'stat=', '-p', ids.join()])
        .stdout.toString()
        .match(/^[^Z\n]/gm) ?? []
    await room.get('/level')
    const first = childrenOf(server)
    for (const id of first) process.kill(Number(id), 'SIGKILL')
    await expect.poll(async () => (await room.get('/export')).status).toBe(200)
    await loopingRoom(server)
    const last = childrenOf(server)
    await server.stop('SIGKILL')
    await expect.poll(() => living(last)).toEqual([])
  },
)

test.skipIf(!has('prlimit'))(
  'with a full disk, every way of reading a map gives its newest edit',
  async () => {
    const server = await serve()
    const room = await server.create()
    const bot = await room.join()
    await room.get('/level')
    for (const id of [server.child.pid, ...childrenOf(server)])
      execFileSync('prlimit', [`--pid=${id}`, '--fsize=1:unlimited'])
    bot.paint('board', [{ x: 2, y: 2, value: 5 }])
    for (const route of ['/level', '/export'])
      await expect.poll(async () => (await (await room.get(route)).json()).map[2][2]).toBe(5)
    for (const route of ['/thumbnail', '/level?format=tmj', '/export?format=xlsx'])
      expect((await room.get(route)).status).toBe(200)
    expect(
      (await server.post('/export', undefined, { rooms: [{ id: room.id, key: room.keys.edit }] })).status,
    ).toBe(200)
  },
)
