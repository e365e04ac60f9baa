import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { makeSheet } from '../../shared/level/tileset.ts'
import { template, write } from '../setup/levels.ts'
import { folder, form, MAIN, serve, tileroom } from '../setup/server.ts'

test('validate exits 0, 1 or 2, a failed conversion replaces nothing, and every command has an example', async () => {
  const cwd = folder()
  writeFileSync(join(cwd, 'bad.json'), '{"map":[[1]]}')
  writeFileSync(join(cwd, 'out.tmx'), 'mine')
  const codes = [
    ['validate', join(process.cwd(), 'levels/level_1.json')],
    ['validate', 'bad.json'],
    ['validate', 'none.json'],
    ['validate'],
    ['convert', 'bad.json', 'out.tmx'],
    ['convert', 'bad.json', 'out.tmx', '--option', 'typo=1'],
  ]
  expect(await Promise.all(codes.map(async (args) => (await tileroom(args, { cwd })).code))).toEqual([
    0, 1, 1, 2, 1, 2,
  ])
  expect([readdirSync(cwd), readFileSync(join(cwd, 'out.tmx'), 'utf8')]).toEqual([
    ['bad.json', 'out.tmx'],
    'mine',
  ])
  const commands = [...(await tileroom(['--help'])).out.matchAll(/^ {2}([a-z-]+) \[options/gm)].map(
    ([, name]) => name,
  )
  expect(commands).toHaveLength(11)
  for (const name of commands)
    expect((await tileroom([name, '--help'])).out).toContain(`Example:\n  tileroom ${name} `)
})

test.skipIf(!existsSync('/proc'))('a folder that cannot be made gets one line', async () => {
  const options = { cwd: folder(), timeout: 20_000 }
  for (const args of [
    ['serve', '--data', '/proc/a/b'],
    ['serve', '--levels', '/proc/a/b'],
    ['convert', join(process.cwd(), 'levels/level_1.json'), '/proc/a/b.tmx'],
  ]) {
    expect(await tileroom(args, options)).toMatchObject({
      code: 1,
      err: expect.stringMatching(/^Cannot write to \/proc\/a: .*\n$/),
    })
  }
})

async function project() {
  const [server, cwd] = [await serve(), folder()]
  const { files } = await write(await template('topdown'), 'tmx', { tilesets: 'external' })
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(cwd, name), bytes)
  const room = await server.create(form(files))
  const options = { cwd, env: { ...process.env, HOME: folder(), XDG_DATA_HOME: '' } }
  const text = () => readFileSync(join(cwd, 'map.tmx'), 'utf8')
  const edit = (from, to) => writeFileSync(join(cwd, 'map.tmx'), text().replace(from, to))
  return {
    server,
    room,
    bot: await room.join(),
    options,
    text,
    edit,
    run: (...args) => tileroom(args, options),
  }
}

test('edits in the room and in the file both survive push and pull, and the diff shows nothing else', async () => {
  const { room, bot, text, edit, run, options } = await project()
  const original = text().split('\n')
  const [ground, , { objects }] = bot.layers
  bot.paint(ground.id, [
    { x: 29, y: 19, value: 60 },
    { x: 1, y: 0, value: 61 },
  ])
  bot.document.updateObject(objects[0].id, { name: 'Begin' })
  await bot.saved()
  edit(/(csv">\n)\d+,\d+/, '$170,71')
  edit('type="spawn"', 'type="entry"')

  expect((await run('pull', room.link(), 'map.tmx')).err).toContain('tileroom push')
  expect((await run('push', 'map.tmx', room.link())).out).toMatch(
    /row 0, column 1.*Changes merged: 2\..*: 1\./s,
  )
  expect([bot.cell(ground.id, 0, 0), bot.cell(ground.id, 1, 0), bot.layers[2].objects[0]]).toMatchObject([
    70,
    61,
    { name: 'Begin', class: 'entry' },
  ])
  expect((await run('pull', room.link(), 'map.tmx')).code).toBe(0)
  expect(
    text()
      .split('\n')
      .filter((line, i) => line !== original[i]),
  ).toEqual([
    expect.stringMatching(/^70,61,/),
    expect.stringMatching(/,60$/),
    expect.stringContaining('name="Begin" type="entry"'),
  ])
  expect(readdirSync(options.cwd)).toEqual(['map.tmx', 'topdown.png', 'topdown.tsx'])

  bot.document.addObject(bot.layers[2].id, { ...objects[0], id: 'new', name: 'From the room' })
  await bot.saved()
  edit(/<object id="2".*\/>/, '<object id="3" name="From the file" x="1" y="1"/>')
  await run('push', 'map.tmx', room.link())
  await expect
    .poll(() => bot.layers[2].objects.map(({ name, number }) => `${number} ${name}`).sort())
    .toEqual(['1 Begin', '3 From the room', '4 From the file'])
  expect((await run('push', 'map.tmx', room.link())).out).toContain('Changes merged: 0.')
})

test('a picture that was replaced in the room is pulled, and an older file does not push it back out', async () => {
  const { server, room, bot, run, options } = await project()
  const [tileset] = bot.level.tilesets
  const body = readFileSync('levels/tilesets/isometric.png')
  const picture = {
    ...(await (await server.api(`${room.path}/pictures`, room.keys.edit, { method: 'POST', body })).json()),
    path: 'wide.png',
  }
  bot.document.updateTileset(0, { sheet: makeSheet(tileset, { ...tileset.sheet, picture }, tileset.sheet) })
  await bot.saved()
  await server.api(`${room.path}/export?format=tmx`, room.keys.edit)
  expect((await run('push', 'map.tmx', room.link())).err).toContain('any of 2 versions')
  expect((await run('push', 'map.tmx', room.link(), '--keep-room')).out).toContain('Changes merged: 0.')
  expect((await run('pull', room.link(), 'map.tmx')).err).toContain('Other maps that use this tileset')
  expect(readFileSync(join(options.cwd, 'topdown.tsx'), 'utf8')).toContain('wide.png')
})

test('pull --watch rides out a restart, and stops at a file that someone changed', async () => {
  const { server, room, bot, text, edit, options } = await project()
  const watcher = spawn(process.execPath, [MAIN, 'pull', room.link(), 'map.tmx', '--watch'], options)
  const exited = once(watcher, 'exit')
  onTestFinished(() => void watcher.kill())
  const paint = (value) => bot.paint(bot.layers[0].id, [{ x: 0, y: 0, value }])
  paint(60)
  await expect.poll(text).toContain('csv">\n60,')
  await server.stop()
  await server.again()
  paint(61)
  await expect.poll(text).toContain('csv">\n61,')
  edit('Chest', 'Crate')
  paint(62)
  expect([(await exited)[0], text().includes('Crate')]).toEqual([1, true])
})
