import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { makeLayer } from '../../shared/level/layer.ts'
import { template, write } from '../setup/levels.ts'
import { form, serve } from '../setup/server.ts'
import { block, checkout, team } from './checkout.ts'

const scan = readFileSync('levels/tilesets/hex.png')
const tileset = (name) =>
  `<tileset name="${name}" tilewidth="16" tileheight="16"><properties><property name="key" value="SECRET"/></properties></tileset>`

async function game() {
  const server = await serve()
  const { room, bot, paint } = await team(server)
  const ann = checkout(room)
  for (const name of ['maps', 'private']) mkdirSync(ann.at(name))
  return { room, bot, paint, ann, pictures: async () => (await (await room.get('/pictures')).json()).hashes }
}

test('no path in a room makes push or pull send what is outside the folder', async () => {
  const { room, bot, ann, pictures } = await game()
  const before = await pictures()
  ann.write('private/scan.png', scan)
  ann.write('private/set.tsx', tileset('topdown'))
  ann.write('private/thing.tx', '<template><object name="SECRET"/></template>')
  symlinkSync('../private', ann.at('maps/link'))
  const missing = (path) => ({ tiled: { path, digest: 'missing' } })
  const paths = ['../private/scan.png', ann.at('private/scan.png'), 'link/scan.png']
  const layers = [
    ...paths.map((path) => makeLayer('image', { picture: { path, width: 16, height: 16 } })),
    makeLayer('object', { objects: [{ id: 'thing', source: missing('../private/thing.tx') }] }),
  ]
  const tilesets = [{ ...bot.level.tilesets[0], source: missing('../private/set.tsx') }]
  bot.document.changeTo({ ...bot.level, tilesets, layers: [...bot.level.layers, ...layers] })
  await bot.saved()
  for (const file of ['maps/town.tmx', 'maps/town.tmj']) {
    await ann.pull(file)
    ann.write(file, `${ann.text(file)}\n`)
    expect(await ann.pull(file)).toMatchObject({ code: 0 })
    expect(await ann.push(file)).toMatchObject({
      out: expect.stringContaining('Changes merged: 0.'),
      err: expect.stringContaining('were not read'),
    })
  }
  expect(await pictures()).toEqual(before)
  expect(await (await room.get('/level')).text()).not.toContain('SECRET')
})

test('pull sends nothing when it stops at a changed file', async () => {
  const { ann, pictures } = await game()
  const before = await pictures()
  await ann.pull('maps/town.tmx')
  ann.write('maps/new.png', scan)
  const layer = '<imagelayer id="9"><image source="new.png"/></imagelayer></map>'
  ann.write('maps/town.tmx', ann.text('maps/town.tmx').replace('</map>', layer))
  expect([(await ann.pull('maps/town.tmx')).code, await pictures()]).toEqual([1, before])
})

test('the room cannot choose a file to replace, inside the root or through a symlink', async () => {
  const { bot, ann } = await game()
  ann.write('private/set.tsx', tileset('topdown'))
  symlinkSync('../private', ann.at('maps/link'))
  const pointAt = (path) => {
    bot.document.changeTo({
      ...bot.level,
      tilesets: [{ ...bot.level.tilesets[0], source: { tiled: { path, digest: 'x' } } }],
    })
    return bot.saved()
  }
  await ann.pull('maps/town.tmx', '--root', '.')
  await pointAt('../private/set.tsx')
  expect(await ann.pull('maps/town.tmx', '--root', '.')).toMatchObject({
    code: 1,
    err: expect.stringContaining('set.tsx'),
  })
  await pointAt('link/set.tsx')
  expect([(await ann.pull('maps/town.tmx')).code, ann.text('private/set.tsx')]).toEqual([
    0,
    tileset('topdown'),
  ])
})

test("a map's own tileset outside its folder stays referred to, and is updated with --root", async () => {
  const server = await serve()
  const { files } = await write(await template('topdown'), 'tmx', { tilesets: 'external' })
  const original = String(files['map.tmx']).replace('topdown.tsx', '../art/topdown.tsx')
  const placed = {
    'maps/map.tmx': original,
    'art/topdown.tsx': files['topdown.tsx'],
    'art/topdown.png': files['topdown.png'],
  }
  const { room, bot, paint } = await team(server, form(placed))
  const ann = checkout(room)
  for (const name of ['maps', 'art']) mkdirSync(ann.at(name))
  for (const [path, data] of Object.entries(placed)) ann.write(path, data)
  await paint(block(0, 0, 1, 1, 60))
  // The imported file is only behind, whatever else has been pulled since.
  await checkout(room).pull()
  expect(await ann.pull('maps/map.tmx')).toMatchObject({ code: 0 })
  expect(ann.text('maps/map.tmx')).toBe(original.replace(/csv">\n\d+/, 'csv">\n60'))
  ann.write('maps/map.tmx', ann.text('maps/map.tmx').replace('csv">\n60', 'csv">\n61'))
  expect((await ann.push('maps/map.tmx')).out).toContain('Changes merged: 1. Conflicts: 0.')
  bot.document.changeTo({ ...bot.level, tilesets: [{ ...bot.level.tilesets[0], class: 'Outdoors' }] })
  await bot.saved()
  expect(await ann.pull('maps/map.tmx', '--root', '.')).toMatchObject({ code: 0 })
  expect([ann.text('art/topdown.tsx').includes('Outdoors'), existsSync(ann.at('maps/topdown.tsx'))]).toEqual([
    true,
    false,
  ])
})

test('convert replaces the files that it wrote before, and no others', async () => {
  const ann = checkout(undefined)
  const { files } = await write(await template('topdown'), 'tmx', { tilesets: 'external' })
  for (const [path, data] of Object.entries(files)) ann.write(path, data)
  mkdirSync(ann.at('out'))
  const mine = { 'out/map_Scenery.csv': 'my notes', 'out/topdown.tsx': tileset('topdown') }
  for (const [path, data] of Object.entries(mine)) ann.write(path, data)
  const convert = (...flags) =>
    Promise.all(
      ['csv', 'tmx'].map(
        async (type) => (await ann.run('convert', 'map.tmx', `out/map.${type}`, ...flags)).code,
      ),
    )
  expect([await convert(), Object.keys(mine).map(ann.text)]).toEqual([[1, 1], Object.values(mine)])
  expect(await convert('--force')).toEqual([0, 0])
  ann.write('map.tmx', ann.text('map.tmx').replaceAll(/csv">\n\d+/g, 'csv">\n60'))
  ann.write('topdown.tsx', ann.text('topdown.tsx').replace('<tileset ', '<tileset class="Outdoors" '))
  expect(await convert()).toEqual([0, 0])
  expect(Object.keys(mine).map(ann.text)).toEqual([
    expect.stringMatching(/^60,/),
    expect.stringContaining('Outdoors'),
  ])
})

test("convert follows no path that a room put in a pulled file, but follows the user's own", async () => {
  const { bot, ann } = await game()
  ann.write('private/scan.png', scan)
  const picture = { path: '../private/scan.png', width: 16, height: 16 }
  bot.document.addLayer(makeLayer('image', { picture }))
  await bot.saved()
  const copies = async (input, output) => {
    expect(await ann.run('convert', input, `${output}/map.tmx`, '--draft')).toMatchObject({ code: 0 })
    return existsSync(ann.at(`${output}/scan.png`))
  }
  await ann.pull('maps/town.tmx')
  expect([await copies('maps/town.tmx', 'a/b'), await copies('a/b/map.tmx', 'c/d')]).toEqual([false, false])
  ann.write('maps/own.tmx', ann.text('maps/town.tmx'))
  await ann.pull('maps/own.tmx', '--force')
  expect(await copies('maps/own.tmx', 'e/f')).toBe(true)
})
