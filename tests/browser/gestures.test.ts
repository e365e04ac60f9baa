import { expect, test } from 'vitest'
import { person, see } from '../setup/browser.ts'
import { inNewRoom, messageOf, objectsOf, paintedIn, TILE } from '../setup/page-state.ts'

const layerNames = (one) => one.editor(({ level }) => level.layers.map(({ name }) => name))
const moveTo = async (one, x, y) => one.page.mouse.move(...(await one.at(x, y)))

test('changing the layer or the tool ends a polygon, and Escape cancels nothing but a gesture', async () => {
  const { ann } = await inNewRoom()
  async function startPolygon() {
    await ann.press('Objects')
    await ann.press('Add a polygon')
    await ann.click(1, 1)
    await ann.click(4, 1)
  }
  await startPolygon()
  await ann.press('Ground')
  await ann.press('Add: Tile layer')
  await ann.page.keyboard.press('Escape')
  await ann.click(3, 3)
  expect([await layerNames(ann), await ann.cell(3, 3)]).toEqual([
    ['Ground', 'Tile layer 3', 'Scenery', 'Objects'],
    TILE,
  ])

  await startPolygon()
  await ann.press('Add a point')
  await see(messageOf(ann)).toHaveText('')
  await ann.click(6, 6)
  expect(await objectsOf(ann)).toMatchObject([{ shape: 'point' }])

  await startPolygon()
  await ann.type('Name', 'Well')
  await ann.page.keyboard.press('Escape')
  await ann.click(4, 4)
  await ann.click(1, 1)
  expect(await objectsOf(ann)).toMatchObject([{ name: 'Well' }])

  await ann.press('Ground')
  await moveTo(ann, 0, 0)
  await ann.page.mouse.down()
  await moveTo(ann, 2, 0)
  await ann.page.keyboard.press('Escape')
  await ann.page.mouse.up()
  expect(await paintedIn(ann)).toEqual([])

  await ann.page.keyboard.press('Shift+Enter')
  await ann.page.keyboard.press('ArrowDown')
  await ann.press('Move the layer up')
  await ann.page.keyboard.press('Escape')
  expect([(await layerNames(ann))[1], await paintedIn(ann)]).toEqual(['Ground', ['2,0', '2,1']])
})

test('a stroke stops when a teammate deletes its layer or its tileset, and what has no tile can be erased', async () => {
  const { ann, room } = await inNewRoom()
  const bo = await person(room.link())
  await bo.press('Scenery')
  await ann.press('Scenery')
  await moveTo(ann, 0, 0)
  await ann.page.mouse.down()
  await moveTo(ann, 1, 0)
  await expect.poll(() => paintedIn(bo, 'scenery')).toHaveLength(2)
  await bo.press('Delete the layer')
  await see(messageOf(ann)).toHaveText('Layer "Scenery" was deleted.')
  await moveTo(ann, 6, 0)
  await ann.page.mouse.up()
  expect(await paintedIn(ann)).toEqual([])

  await moveTo(ann, 0, 2)
  await ann.page.mouse.down()
  await expect.poll(() => paintedIn(bo)).toEqual(['0,2'])
  await bo.editor(({ document }) => document.removeTileset(0))
  await see(messageOf(ann)).toContainText('does not have the tile in hand')
  await moveTo(ann, 6, 2)
  await ann.page.mouse.up()
  for (const tool of ['Brush', 'Fill', 'Rectangle']) {
    await ann.press(tool)
    await ann.drag([2, 4], [5, 5])
  }
  expect(await paintedIn(ann)).toEqual(['0,2'])
  await ann.page.getByRole('button', { name: /"Ground" uses a tileset that the map no longer has/ }).click()
  await ann.inspect('missing-tileset')
  expect((await room.get('/export')).status).toBe(422)
  await ann.press('Erase what has no tile')
  await expect.poll(async () => (await room.get('/export')).status).toBe(200)
})

test('a selection that is moved off the map and back is whole', async () => {
  const { ann } = await inNewRoom()
  await ann.press('Rectangle')
  await ann.drag([0, 0], [2, 2])
  const block = await paintedIn(ann)
  await ann.press('Select')
  await ann.drag([0, 0], [2, 2])
  await ann.drag([2, 2], [1, 0])
  expect(await paintedIn(ann)).toEqual(['0,0', '1,0'])
  await ann.drag([1, 0], [2, 2])
  expect([block.length, await paintedIn(ann)]).toEqual([9, block])
})

test('a selection of hexes follows its cells, and links among copies join the copies', async () => {
  const { ann } = await inNewRoom({ template: 'strategy', cols: 12, rows: 10 })
  await ann.press('Rectangle')
  await ann.drag([2, 2], [5, 3])
  await ann.press('Select')
  await ann.drag([2, 2], [5, 3])
  await ann.drag([2, 2], [3, 5])
  await ann.page.keyboard.press('Delete')
  expect(await paintedIn(ann, 'blockType')).toEqual([])

  await ann.press('Add: Object layer')
  await ann.editor(({ document, view }) => {
    const properties = [{ name: 'next', type: 'object', value: 'b' }]
    for (const id of ['a', 'b']) document.addObject(view.layer, { id, properties })
  })
  await ann.command('Select all')
  await ann.command('Duplicate')
  await expect.poll(() => objectsOf(ann)).toHaveLength(4)
  const objects = await objectsOf(ann)
  expect(objects.map(({ properties }) => properties[0].value)).toEqual([
    'b',
    'b',
    objects[3].id,
    objects[3].id,
  ])
})

test('a deleted terrain paints nothing, and a paste brings back the tileset that it needs', async () => {
  const { ann, room } = await inNewRoom()
  const bot = await room.join()
  await ann.click(1, 1)
  await ann.command('Select all')
  await ann.command('Copy')
  await see(messageOf(ann)).toHaveText('Copied.')
  await ann.press('Terrain brush')
  bot.document.updateTileset(0, { wangSets: [] })
  await see(ann.button('Terrain brush')).toHaveCount(0)
  await ann.click(3, 3)
  await see(messageOf(ann)).toContainText('The terrain in hand was deleted')
  expect(await paintedIn(ann)).toEqual(['1,1'])

  bot.document.removeTileset(0)
  await ann.press('Erase what has no tile')
  await ann.command('Paste')
  await see(messageOf(ann)).toHaveText('Click to put it down.')
  await ann.click(6, 5)
  expect([await paintedIn(ann), await ann.editor(({ level }) => level.tilesets.length)]).toEqual([['1,1'], 1])
  await see(ann.page.locator('problems-panel')).toBeEmpty()
})
