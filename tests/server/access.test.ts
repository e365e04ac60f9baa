import { request } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { startServer } from '../../server/server.ts'
import { openSqlite } from '../../server/storage/sqlite.ts'
import { limits } from '../../shared/level/limits.ts'
import { clientOf, folder, serve, tileroom } from '../setup/server.ts'
import { rawSocket } from '../setup/socket.ts'

/** These take no key, or take theirs in the body. */
const OPEN_ROUTES = [
  'GET /',
  'GET /r/:id',
  'GET /r/:id/',
  'GET /assets/*',
  'GET /healthz',
  'GET /api/server',
  'GET /api/templates/:template/thumbnail',
  'POST /api/rooms',
  'POST /api/export',
]
/** These change nothing in the map, though they are not `GET`. */
const READING_POSTS = ['POST /api/rooms/:id/pull', 'POST /api/rooms/:id/pull/:base']

test('every route of the router needs its key, and a view key opens only those that read', async () => {
  const root = folder()
  const settings = {
    port: 0,
    host: '127.0.0.1',
    data: root,
    levels: root,
    logLevel: 'silent',
    idleSeconds: 30,
  }
  const { port, routes, hostKey, stop } = await startServer(settings, openSqlite(root, { serving: true }))
  onTestFinished(async () => expect(await stop()).toBe(true))
  const server = clientOf(`http://127.0.0.1:${port}`)
  const [room, other] = [await server.create(), await server.create()]
  // Middleware is listed as ALL, under a path that ends in a star or has a route of its own.
  const names = [
    ...new Set(
      routes.filter(({ method }) => method !== 'ALL').map(({ method, path }) => `${method} ${path}`),
    ),
  ]
  const catchAlls = routes.filter(({ method, path }) => method === 'ALL' && !path.endsWith('*'))
  expect(
    catchAlls.filter(
      ({ path }) => !names.includes(`GET ${path}`) && !names.some((name) => name.includes(`${path}{`)),
    ),
  ).toEqual([])
  expect(names).toEqual(expect.arrayContaining([...OPEN_ROUTES, ...READING_POSTS, 'DELETE /api/rooms/:id']))

  for (const name of names.filter((one) => !OPEN_ROUTES.includes(one))) {
    const [method, pattern] = name.split(' ')
    const url = server.origin + pattern.replace(':id', room.id).replaceAll(/:[^/]+/g, 'a'.repeat(64))
    const status = async (key?, query = '') =>
      (await fetch(url + query, { method, headers: key ? { Authorization: `Bearer ${key}` } : {} })).status
    const ofRoom = pattern.startsWith('/api/rooms/')
    for (const key of [undefined, 'wrong', other.keys.owner, ofRoom ? hostKey : room.keys.owner])
      expect(await status(key), name).toBe(401)
    if (!ofRoom) continue
    const reads = method === 'GET' || READING_POSTS.includes(name)
    expect(await status(room.keys.view), name).toBeOneOf(reads ? [200, 404] : [403])
    expect(await status(undefined, `?key=${room.keys.view}`), name).toBeOneOf(
      method === 'GET' ? [200, 404] : [401],
    )
  }
})

test('a view key changes nothing, and no key reaches a log or an export', async () => {
  const server = await serve({ args: ['--log-level', 'debug'] })
  const room = await server.create({ template: 'topdown' })
  const viewer = await room.join('view')
  const { hash } = viewer.level.tilesets[0].sheet.picture
  const status = async (path, key, method = 'GET') =>
    (await server.api(room.path + path, key, { method })).status
  expect(await status(`/pictures/${hash}?key=${room.keys.view}`, undefined)).toBe(200)
  expect([
    await status('', room.keys.edit, 'DELETE'),
    await status(`?key=${room.keys.owner}`, undefined, 'DELETE'),
  ]).toEqual([403, 401])
  expect((await server.api('/host', room.keys.owner)).status).toBe(401)
  expect((await fetch(`${server.origin}/metrics`)).status).toBe(401)
  expect((await (await room.get('')).json()).keys).toEqual({ view: room.keys.view })

  viewer.document.paint('ground', [{ x: 0, y: 0, value: 77 }])
  viewer.disconnect()
  viewer.connect()
  await viewer.connection.synced()
  const exported = await (await room.get('/level')).text()
  expect(JSON.parse(exported).layers[0].data[0][0]).not.toBe(77)
  for (const key of Object.values<string>(room.keys)) {
    expect(Buffer.from(key, 'base64url')).toHaveLength(16)
    expect(server.log() + exported).not.toContain(key)
  }
})

test('replacing a link closes the sockets that use it and no others', async () => {
  const server = await serve()
  const room = await server.create()
  const [editor, viewer] = [await room.join(), await room.join('view')]
  const { keys } = await (await server.post(`${room.path}/keys`, room.keys.owner, { role: 'edit' })).json()
  await expect.poll(() => editor.connection.refusal?.code).toBe('revoked')
  await expect(room.join()).rejects.toThrow('does not open the room')
  room.keys.edit = keys.edit
  ;(await room.join()).paint('board', [{ x: 2, y: 2, value: 3 }])
  await expect.poll(() => viewer.cell('board', 2, 2)).toBe(3)
  expect(await (await rawSocket(server, room, { query: '&v=999' })).closed).toBe(4426)
})

test.each(['the owner', 'the host'])(
  '%s can replace the owner key, and then the old one opens nothing',
  async (who) => {
    const server = await serve()
    const room = await server.create()
    const [leaked, editor] = [await room.join('owner'), await room.join()]
    const byOwner = async () =>
      (await (await server.post(`${room.path}/keys`, room.keys.owner, { role: 'owner' })).json()).keys.owner
    const byHost = async () =>
      (await tileroom(['replace-key', room.link('view'), '--data', server.data])).out.trim().split('#')[1]
    const owner = await (who === 'the owner' ? byOwner() : byHost())
    expect((await server.api(room.path, room.keys.owner, { method: 'DELETE' })).status).toBe(401)
    await expect.poll(() => leaked.connection.refusal?.code).toBe('revoked')
    expect(editor.connection.state).toBe('online')
    await server.stop('SIGKILL')
    await server.again()
    await expect(room.join('owner')).rejects.toThrow('does not open the room')
    expect(await (await server.api(room.path, owner)).json()).toMatchObject({ keys: { ...room.keys, owner } })
  },
)

test('a link that the host replaces is closed even if nobody asks the server anything', async () => {
  const server = await serve()
  const room = await server.create()
  const viewer = await room.join('view')
  expect((await tileroom(['replace-key', room.id, '--role', 'view', '--data', server.data])).code).toBe(0)
  await expect.poll(() => viewer.connection.refusal?.code).toBe('revoked')
  expect(await tileroom(['replace-key', 'nothing', '--data', server.data])).toMatchObject({
    code: 1,
    out: '',
  })
})

test('a room answers only under the path that a proxy routes to its server', async () => {
  const server = await serve()
  const { id, keys } = await server.create()
  const status = (path) =>
    new Promise((done) =>
      request(server.origin, { path: `${path}?key=${keys.view}` }, (response) =>
        done(response.resume().statusCode),
      ).end(),
    )
  const encoded = `%${id.charCodeAt(0).toString(16)}${id.slice(1)}`
  for (const path of [
    `/api/rooms/${encoded}`,
    `/api/rooms/${encoded}/level`,
    `/api/%72ooms/${id}/level`,
    `/api/rooms/other/../${id}/level`,
    `/api/rooms/other/%2e%2e/${id}/level`,
    `/api/./rooms/${id}/level`,
    `/api/rooms/${id}\\level`,
  ])
    expect(await status(path), path).toBeOneOf([400, 404])
  for (const path of [`/api/rooms/${id}`, `/api/rooms/${id}/level`, `${server.origin}/api/rooms/${id}/level`])
    expect(await status(path), path).toBe(200)
})

test('another site cannot create rooms, even through a name that points here, and a token can be required', async () => {
  const server = await serve()
  const body = JSON.stringify({ template: 'tank' })
  const create = (headers) =>
    new Promise((done) =>
      request(`${server.origin}/api/rooms`, { method: 'POST', headers }, (response) =>
        done(response.resume().statusCode),
      ).end(body),
    )
  expect(await create({ Origin: 'https://other.example' })).toBe(403)
  expect(await create({ Origin: 'http://other.example', Host: 'other.example' })).toBe(403)
  expect(await create({ Origin: 'null' })).toBe(403)
  expect(await create({ Origin: server.origin })).toBe(201)

  const guarded = await serve({ args: ['--create-token', 'secret'] })
  expect((await guarded.post('/rooms', undefined, { template: 'tank' })).status).toBe(401)
  expect((await guarded.post('/rooms', 'secret', { template: 'tank' })).status).toBe(201)
})

test("the connection after a room's last, and the room after a minute's last, are refused by name", async () => {
  const server = await serve()
  const room = await server.create()
  const sockets = []
  while (sockets.length < limits.connections) sockets.push(await rawSocket(server, room))
  await expect(room.join()).rejects.toThrow('as many people as it can hold')
  sockets[0].socket.close()
  await expect
    .poll(() =>
      room.join().then(
        () => true,
        () => false,
      ),
    )
    .toBe(true)

  // A refused request counts too, and makes no room. The count starts again each minute.
  let response
  for (let i = 0; i <= 2 * limits.roomsPerMinute && response?.status !== 413; i++)
    response = await server.post('/rooms', undefined, 0)
  expect((await response.json()).error.text.en).toContain('600 new rooms a minute')
})
