import { createCanvas } from '@napi-rs/canvas'
import { expect, test } from 'vitest'
import { makeLayer } from '../../shared/level/layer.ts'
import { tileIdOf } from '../../shared/level/tile-cell.ts'
import { makeTile, makeTileset, tilePosition } from '../../shared/level/tileset.ts'
import { person, see } from '../setup/browser.ts'
import { serve } from '../setup/server.ts'

async function png(name, width, height, colour) {
  const canvas = createCanvas(width, height)
  const context = canvas.getContext('2d')
  context.fillStyle = colour
  context.fillRect(0, 0, width, height)
  return { name, mimeType: 'image/png', buffer: await canvas.encode('png') }
}

async function twoPeople() {
  const room = await (await serve()).create({ template: 'topdown', width: 20, height: 15 })
  const [a, b, watcher] = await Promise.all([person(room.link()), person(room.link()), room.join()])
  return { a, b, watcher, tileset: () => watcher.level.tilesets[0] }
}

const goOffline = (one) => one.editor(({ connection }) => connection.disconnect())
const goOnline = (one) => one.editor(({ connection }) => connection.connect())
const dialogOf = (one) => one.page.locator('dialog[open]').last()

async function openTileset(one, tab) {
  await one.press('Edit the tileset')
  await dialogOf(one).getByRole('button', { name: tab, exact: true }).click()
}

async function openPicker(one, name) {
  const [chooser] = await Promise.all([one.page.waitForEvent('filechooser'), one.press(name)])
  return chooser
}

test('a dialog that has been open for a while takes back nothing that a teammate did meanwhile', async () => {
  const { a, b, tileset } = await twoPeople()
  const tile = (id) => tileset().tiles.find((one) => one.id === id)
  await Promise.all([openTileset(a, 'Tiles'), openTileset(b, 'Tiles')])
  await a.pickTiles([6, 2], [6, 2], 'dialog')
  await a.press('Add a property')
  await a.type('Name', 'cost')

  await b.pickTiles([9, 0], [9, 0], 'dialog')
  await b.type('Class', 'wall')
  await b.press('Cover the whole tile')
  await b.pickTiles([1, 3], [2, 3], 'dialog')
  await b.press('Use these as frames')
  await expect
    .poll(() =>
      a.editor(({ level }) => level.tilesets[0].tiles.find(({ id }) => id === 37)?.animation.length),
    )
    .toBe(2)

  await a.press('Add')
  await expect.poll(() => tile(30)?.properties.map(({ name }) => name)).toContain('cost')
  expect([tile(9).class, tile(9).collision.length, tile(37).animation.length]).toEqual(['wall', 1, 2])
})

test('terrains and class members that two people change apart all stay', async () => {
  const { a, b, watcher, tileset } = await twoPeople()
  const member = (name) => ({ name, type: 'int', value: 1 })
  watcher.document.updateMap({
    properties: [{ name: 'stats', type: 'class', value: [member('hp'), member('speed')] }],
  })
  const terrains = tileset().wangSets[0].terrains.length
  for (const one of [a, b]) await one.press('Map')
  await see(b.page.getByLabel('speed', { exact: true })).toBeVisible()
  await goOffline(b)
  await a.type('hp', 50)
  await b.type('speed', 9)
  for (const [one, name] of [
    [a, 'Lava'],
    [b, 'Snow'],
  ]) {
    await openTileset(one, 'Terrains')
    await one.press('Add a terrain')
    await see(dialogOf(one).getByLabel('Terrain name')).toHaveCount(terrains + 1)
    await one.type('Terrain name', name)
  }
  await goOnline(b)
  const added = () =>
    tileset()
      .wangSets[0].terrains.slice(terrains)
      .map(({ name }) => name)
      .sort()
  await expect.poll(added).toEqual(['Lava', 'Snow'])
  expect(watcher.level.properties[0].value.map(({ value }) => value)).toEqual([50, 9])
})

test.each(['online', 'offline'])(
  'cells keep their tile when one person widens a sheet and another, %s, lengthens it',
  async (state) => {
    const { a, b, watcher, tileset } = await twoPeople()
    const { width, height } = tileset().sheet.picture
    const side = tileset().tileWidth
    await Promise.all([openTileset(a, 'Tileset'), openTileset(b, 'Tileset')])
    const waiting = await openPicker(b, 'Replace the picture')
    if (state === 'offline') await goOffline(b)

    await (
      await openPicker(a, 'Replace the picture')
    ).setFiles(await png('wide.png', width + 2 * side, height, 'red'))
    await expect.poll(() => tileset().sheet.picture.path).toBe('wide.png')
    await a.press('Close')
    await a.pickTiles([12, 0], [12, 0], 'aside', 14)
    await a.click(3, 3)

    await waiting.setFiles(await png('tall.png', width, height + 2 * side, 'blue'))
    if (state === 'offline') {
      await see(dialogOf(b)).toContainText('New tiles need the server')
      await goOnline(b)
    }
    await expect.poll(() => tileset().sheet.picture.path).toBe('tall.png')
    await a.saved()
    await watcher.saved()
    expect(tilePosition(tileset().sheet, tileIdOf(watcher.cell('ground', 3, 3)))).toEqual({ x: 12, y: 0 })
  },
)

test('pictures that two people add to one collection get ids of their own', async () => {
  const { a, b, watcher } = await twoPeople()
  const first = makeTile({ id: 0, picture: { path: 'first.png', width: 16, height: 16 } })
  watcher.document.addTileset(
    makeTileset({ slot: 9, name: 'Props', tileWidth: 16, tileHeight: 16, tiles: [first] }),
  )
  const paths = () => watcher.level.tilesets[1].tiles.map(({ id, picture }) => `${id} ${picture.path}`)
  for (const one of [a, b]) {
    await one.page.getByRole('combobox', { name: 'Tileset' }).selectOption('Props')
    await openTileset(one, 'Tileset')
  }
  const waiting = await openPicker(a, 'Add pictures')
  await (await openPicker(b, 'Add pictures')).setFiles(await png('b.png', 16, 16, 'blue'))
  await expect.poll(paths).toHaveLength(2)
  await waiting.setFiles(await png('a.png', 16, 16, 'red'))
  await expect.poll(paths).toEqual(['0 first.png', '1 b.png', '2 a.png'])
})

test('undo leaves a layer that a teammate painted on, and paint that arrives later can be brought back', async () => {
  const { a, b, watcher } = await twoPeople()
  async function paintOnNewLayer(name, beforePainting = async () => {}) {
    await a.editor(({ document }, layer) => document.addLayer(layer), makeLayer('tile', { id: name, name }))
    await b.page.locator('layers-panel').getByText(name).click()
    await beforePainting()
    await b.click(2, 2)
  }
  await paintOnNewLayer('Trees')
  await expect.poll(() => a.cell(2, 2, 'Trees')).toBeGreaterThan(0)
  const tile = await a.cell(2, 2, 'Trees')
  await a.press('Undo')
  await see(a.page.locator('.toast')).toHaveText(
    'The layer “Trees” stays, because someone has worked on it since.',
  )

  await paintOnNewLayer('Rocks', () => goOffline(b))
  await a.press('Undo')
  await a.saved()
  await goOnline(b)
  await see(b.page.locator('late-work-banner')).toContainText('The layer “Rocks” was removed while someone')
  await b.inspect('late-work')
  await b.press('Bring back')
  await expect
    .poll(() => watcher.layers.slice(-2).map(({ id }) => [id, watcher.cell(id, 2, 2)]))
    .toEqual([
      ['Trees', tile],
      ['Rocks', tile],
    ])
  await see(a.page.locator('.banner')).toHaveCount(0)
})
