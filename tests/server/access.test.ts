import { request } from 'node:http'
import { expect, test } from 'vitest'
import { limits } from '../../shared/level/limits.ts'
import { serve } from '../setup/server.ts'
import { rawSocket } from '../setup/socket.ts'

test('every route needs a key, a view key changes nothing, and no key reaches a log or an export', async () => {
  const server = await serve({ args: ['--log-level', 'debug'] })
  const room = await server.create({ template: 'topdown' })
  const viewer = await room.join('view')
  const { hash } = viewer.level.tilesets[0].sheet.picture
  const status = async (path, key, method = 'GET') =>
    (await server.api(room.path + path, key, { method })).status
  for (const path of ['', '/export', '/level', '/versions', '/thumbnail', '/pictures', `/pictures/${hash}`]) {
    expect([
      path,
      await status(path, 'wrong'),
      await status(`${path}?key=${room.keys.view}`, undefined),
    ]).toEqual([path, 401, 200])
  }
  for (const path of ['/save', '/keys', '/pictures', '/slots', '/versions', '/compare', '/bases'])
    expect([path, await status(path, room.keys.view, 'POST')]).toEqual([path, 403])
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
