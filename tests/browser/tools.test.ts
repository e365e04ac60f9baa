import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { person, see } from '../setup/browser.ts'
import { serve } from '../setup/server.ts'

const objectsOf = (one) => one.editor(({ level }) => level.layers.flatMap((layer) => layer.objects ?? []))
const alone = async (request, options?) => person((await (await serve()).create(request)).link(), options)

/** Drags between two pixels of the map. */
async function dragPixels(one, ...pixels) {
  const [from, to] = await Promise.all(pixels.map(([x, y]) => one.atPixel({ x, y })))
  await one.page.mouse.move(...from)
  await one.page.mouse.down()
  await one.page.mouse.move(...to)
  await one.page.mouse.up()
}

test('objects snap, turn, take text and tiles, and have their vertices edited', async () => {
  const ann = await alone({ template: 'topdown' })
  const last = async () => (await objectsOf(ann)).at(-1)
  await ann.press('Objects')
  await ann.press('Snap to the grid')
  await ann.press('Add an ellipse')
  await dragPixels(ann, [130, 45], [190, 83])
  expect(await last()).toMatchObject({ shape: 'ellipse', x: 128, y: 48, width: 64, height: 32 })
  await ann.press('Select objects')
  const handle = 48 - 36 / (await ann.editor(({ camera }) => camera.zoom))
  await dragPixels(ann, [160, handle], [220, 64])
  expect(await last()).toMatchObject({ rotation: 90, x: 176, y: 32 })

  await ann.press('Add a polyline')
  for (const at of [
    [256, 176],
    [320, 176],
    [320, 176],
  ])
    await dragPixels(ann, at, at)
  await ann.press('Select objects')
  await ann.page.mouse.dblclick(...(await ann.atPixel({ x: 288, y: 176 })))
  await dragPixels(ann, [288, 176], [289, 206])
  expect((await last()).points).toEqual([
    { x: 0, y: 0 },
    { x: 32, y: 32 },
    { x: 64, y: 0 },
  ])
  await ann.inspect('objects-vertices')
  await ann.page.mouse.dblclick(...(await ann.atPixel({ x: 288, y: 208 })))
  expect((await last()).points).toHaveLength(2)

  await ann.press('Add a tile')
  await ann.pickTiles([5, 6])
  await dragPixels(ann, [400, 176], [400, 176])
  expect(await last()).toMatchObject({ shape: 'tile', tile: 78, x: 400, y: 176, width: 16 })
  await ann.press('Add text')
  await dragPixels(ann, [32, 160], [32, 160])
  await ann.type('Text', 'Farm 农场')
  expect((await last()).text.text).toBe('Farm 农场')
  await ann.inspect('objects-text')
  await ann.press('Select objects')
  await ann.press('Send to back')
  expect((await objectsOf(ann))[0].shape).toBe('text')
})

test('layers take pictures, tint and parallax, and the map shows collisions and animations', async () => {
  const ann = await alone({ template: 'topdown' })
  const water = () =>
    ann.page
      .locator('map-canvas canvas')
      .first()
      .evaluate((canvas) => canvas.toDataURL())
  await ann.settled()
  const first = await water()
  await expect.poll(water).not.toBe(first)

  await ann.page.getByLabel('Tint').fill('#ff0000')
  await expect.poll(async () => (await ann.colourAt(12, 13)).slice(1)).toEqual([0, 0])
  await ann.press('Remove Tint')
  await ann.press('Add: Image layer')
  const buffer = readFileSync('levels/tilesets/hex.png')
  await ann.choose(() => ann.press('Choose a picture'), [{ name: 'sky.png', mimeType: 'image/png', buffer }])
  // The picture is 140 pixels wide, and its second tile is sea.
  const isSea = async (x) => (await ann.colourAt(x, 0))[2] > 180
  await expect.poll(() => Promise.all([isSea(2), isSea(11)])).toEqual([true, false])
  await ann.page.getByLabel('Repeat across').check()
  await expect.poll(() => isSea(11)).toBe(true)
  await ann.inspect('image-layer')
  await ann.type('Parallax Y', 0.5)
  await expect.poll(() => isSea(11)).toBe(false)
  await ann.press('Delete the layer')

  await ann.press('Scenery')
  await ann.press('Edit the tileset')
  await ann.pickTiles([3, 5], [4, 5], 'dialog')
  await ann.press('Cover the whole tile')
  await ann.press('Terrains')
  await ann.page.getByLabel('Correct by painting').check()
  await ann.page.getByLabel('Paint with').selectOption('Water')
  await ann.pickTiles([10.3, 5.3], undefined, 'dialog')
  const corrected = await ann.editor(({ level }) =>
    level.tilesets[0].wangSets[0].tiles.find(({ id }) => id === 70),
  )
  expect(corrected.wang).toEqual([0, 0, 0, 2, 0, 0, 0, 0])
  await ann.inspect('terrain-correcting')
  await ann.press('Close')
  await ann.command('Collision shapes')
  await ann.type('Offset X', 8)
  await ann.click(2, 2)
  await see(ann.page.locator('.message')).toHaveText('The terrain set has no tile for the marked cells.')
  expect([await ann.cell(2, 2), await ann.cell(4, 4)]).toEqual([15, 0])
  await ann.inspect('collisions')
})

test('random tiles, the same-tile tool and shapes work on a staggered grid', async () => {
  const ann = await alone({ template: 'isometric', cols: 12, rows: 30 })
  await ann.press('Map')
  await ann.page.getByLabel('Grid', { exact: true }).selectOption('Staggered')
  await ann.pickTiles([0, 4], [2, 4], 'aside', 8)
  await ann.press('Fill')
  await ann.press('Random tiles')
  await ann.click(5, 5)
  const counts = () =>
    ann.editor(({ level }) =>
      [33, 34, 35, 11].map((tile) => level.cells.chunk('ground', 0).filter((cell) => cell === tile).length),
    )
  expect((await counts()).map((count) => count > 60)).toEqual([true, true, true, false])
  await ann.press('Random tiles')
  await ann.pickTiles([2, 1], undefined, 'aside', 8)
  await ann.press('Ellipse')
  await ann.drag([2, 6], [9, 24])
  const pond = (await counts())[3]
  await ann.press('Select the same tile')
  await ann.click(5, 15)
  await ann.drag([5, 15], [6, 18])
  expect([(await counts())[3], await ann.cell(5, 6)]).toEqual([pond, 0])
  await ann.inspect('staggered')
})

test('a legend entry and a terrain take a new name and colour', async () => {
  const ann = await alone({ template: 'strategy', language: 'zh' })
  await ann.press('Edit the legend')
  await ann.type('Name', 'Capital', 'palette-panel')
  await ann.type('Colour', '#112233', 'palette-panel')
  const legend = await ann.editor(({ layer }) => layer.legend)
  expect([legend[0].name, legend.at(-1)]).toEqual(['平原', { value: 7, name: 'Capital', colour: '#112233' }])

  const bo = await alone({ template: 'topdown' })
  await bo.press('Edit the tileset')
  await bo.press('Terrains')
  await bo.type('Terrain name', 'Road', 'dialog')
  await bo.type('Colour', '#445566', 'dialog')
  const terrains = await bo.editor(({ level }) => level.tilesets[0].wangSets[0].terrains)
  expect(terrains.at(-1)).toMatchObject({ name: 'Road', colour: '#445566' })
})
