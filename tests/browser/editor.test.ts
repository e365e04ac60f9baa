import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { tileCell } from '../../shared/level/tile-cell.ts'
import { person, see } from '../setup/browser.ts'
import { serve } from '../setup/server.ts'

const objectsOf = (one) => one.editor(({ level }) => level.layers.flatMap((layer) => layer.objects ?? []))

test('two people build a layered level with objects from an uploaded sheet', async () => {
  const server = await serve()
  const room = await server.create({ template: 'topdown', name: 'Village' })
  const [ann, bo] = [await person(room.link()), await person(room.link(), { colorScheme: 'dark' })]
  await ann.choose(
    () => ann.press('Add a tileset'),
    [{ name: 'mine.png', mimeType: 'image/png', buffer: readFileSync('levels/tilesets/topdown.png') }],
  )
  await see(ann.page.getByText('Tiles: 84')).toBeVisible()
  await ann.inspect('add-tileset')
  await ann.press('Add')
  await ann.press('Scenery')
  await ann.press('Add: Tile layer')
  await ann.type('Name', 'Roofs')
  await ann.pickTiles([0, 4], [2, 6])
  await ann.click(24, 8)
  expect([await ann.cell(23, 7), await ann.cell(25, 9)]).toEqual([tileCell(1, 48), tileCell(1, 74)])

  await bo.press('Water')
  await bo.drag([2, 19], [8, 19])
  expect(await bo.cell(5, 19)).toBe(tileCell(0, 14))
  await bo.press('Hide Roofs for me')
  await bo.press('Objects')
  await bo.press('Add a rectangle')
  await bo.drag([16, 11], [18, 13])
  await bo.type('Name', 'Gate')
  await bo.press('Add a property')
  await bo.type('Name', 'key')
  await bo.press('Add')
  await bo.type('key', 'gold')
  await bo.press('Add a polygon')
  for (const [x, y] of [
    [20, 1],
    [23, 2],
    [21, 4],
    [20, 1],
  ])
    await bo.click(x, y)
  await bo.press('Select objects')
  await bo.drag([17, 12], [17, 14])
  await bo.drag([18, 15], [20, 16])
  expect((await objectsOf(bo))[2]).toMatchObject({ name: 'Gate', x: 264, y: 216, width: 64, height: 48 })
  await ann.press('Select')
  await ann.drag([23, 7], [25, 9])
  await ann.drag([24, 8], [24, 10])
  await ann.inspect('editor-light')
  await bo.inspect('editor-dark')

  await ann.press('Edit the tileset')
  await ann.pickTiles([8, 4], [10, 4], 'dialog')
  await ann.press('Use these as frames')
  await ann.press('Cover the whole tile')
  await ann.inspect('tileset-tiles')
  await ann.press('Terrains')
  await ann.pickTiles([0, 0], [3, 3], 'dialog')
  await ann.press('16-tile corner')
  await ann.inspect('tileset-terrains')
  await ann.press('Close')
  await ann.page.keyboard.press('Shift+Slash')
  await ann.inspect('help')

  await Promise.all([ann.saved(), bo.saved()])
  await bo.page.reload()
  expect(await objectsOf(bo)).toHaveLength(4)
  await expect.poll(() => server.levelFile('Village.json').tilesets[1]?.wangSets[0]?.tiles.length).toBe(16)
  const { layers, tilesets } = server.levelFile('Village.json')
  expect(layers.map(({ name, visible }) => visible && name)).toEqual([
    'Ground',
    'Scenery',
    'Roofs',
    'Objects',
  ])
  expect([layers[2].data[7][23], layers[2].data[9][23]]).toEqual([0, tileCell(1, 48)])
  expect(layers[3].objects[2]).toMatchObject({ number: 3, properties: [{ name: 'key', value: 'gold' }] })
  expect(layers[3].objects[3].points).toHaveLength(3)
  expect(tilesets[1].tiles[0]).toMatchObject({
    animation: [{ tile: 56 }, { tile: 57 }, { tile: 58 }],
    collision: [{ width: 16 }],
  })
})

test('a 512×512 isometric map and an infinite one keep what is painted far away', async () => {
  const server = await serve()
  const ann = await person(server.origin)
  await ann.page.getByRole('button', { name: /^Isometric/ }).click()
  for (const side of ['Columns', 'Rows']) await ann.type(side, 512)
  await ann.press('Create')
  await ann.press('Brush')
  await ann.press('Fill')
  const bo = await person(ann.page.url())
  await ann.click(300, 300)
  await expect.poll(() => bo.cell(511, 511)).toBe(1)
  await expect.poll(() => server.levelFile('Isometric.json').layers[0].data[511][511]).toBe(1)
  await see(bo.page.locator('map-canvas[busy]')).toHaveCount(0)
  await bo.inspect('isometric-512')

  const world = await server.create({ template: 'infinite', name: 'World' })
  await Promise.all(
    [ann, bo].map(({ page }) =>
      page.goto(new URL(new URL(world.link()).pathname + new URL(world.link()).hash, page.url()).href),
    ),
  )
  await Promise.all([ann.press('Brush'), bo.press('Brush')])
  await ann.command('Go to')
  await ann.type('Column', -100_000)
  await ann.type('Row', 100_000)
  await ann.press('Go')
  await ann.click(-100_000, 100_000)
  await bo.page.getByRole('button', { name: /^Follow/ }).click()
  await bo.click(-99_999, 100_000)
  await expect.poll(() => ann.cell(-99_999, 100_000)).toBe(1)
  await bo.inspect('infinite')
  await ann.page.reload()
  expect(await ann.cell(-100_000, 100_000)).toBe(1)
  await expect
    .poll(() => server.levelFile('World.json').layers[0].chunks.at(-1).data[0].slice(0, 3))
    .toEqual([1, 1, 0])
})

test('cells paste into another room with their tileset, and a strategy cell shows all its fields', async () => {
  const server = await serve()
  const [from, to] = [
    await server.create({ template: 'isometric' }),
    await server.create({ template: 'hex' }),
  ]
  const ann = await person(from.link())
  await ann.press('Select')
  await ann.drag([3, 3], [4, 3])
  await ann.press('Copy')
  await see(ann.page.locator('.message')).toHaveText('Copied.')
  const go = (room) => ann.page.goto(ann.page.url().replace(/\/r\/.*/, `/r/${room.id}#${room.keys.edit}`))
  await go(to)
  await ann.command('Paste')
  await see(ann.page.locator('.message')).toHaveText('Click to put it down.')
  await ann.click(5, 5)
  expect([await ann.cell(4, 5), await ann.cell(5, 5)]).toEqual([tileCell(1, 33), tileCell(1, 33)])

  await go(await server.create({ template: 'strategy' }))
  await ann.page.getByRole('button', { name: /^Forest/ }).click()
  await ann.click(14, 9)
  await ann.press('Cell')
  await ann.type('climateId', 3)
  expect([await ann.cell(14, 9, 'blockType'), await ann.cell(14, 9, 'climateId')]).toEqual([2, 3])
  await ann.inspect('strategy')
})

test('layers drag into groups, tiles are replaced and turned, the map resizes, and two fingers zoom', async () => {
  const room = await (await serve()).create({ template: 'hex' })
  const ann = await person(room.link(), { hasTouch: true, viewport: { width: 1280, height: 1000 } })
  const tree = () =>
    ann.editor(({ level }) =>
      level.layers.map((layer) => [layer.name, ...(layer.layers ?? []).map(({ name }) => name)].join('/')),
    )
  await ann.press('Add: Group')
  await ann.button('Objects').dragTo(ann.button('Group 1'))
  expect(await tree()).toEqual(['Ground', 'Group 1/Objects', 'Scenery'])
  await ann.press('Ground')
  await ann.command('Replace a tile')
  await ann.press('Tile 9')
  await ann.inspect('replace')
  await ann.press('Replace')
  expect(await ann.cell(0, 0)).toBe(1)
  await ann.press('Rotate')
  await ann.click(1, 1)
  expect(await ann.cell(1, 1)).toBe(0x2000_0001)
  await ann.press('Lock Ground for me')
  await ann.click(2, 1)
  await see(ann.page.locator('.message')).toHaveText('This layer is locked.')

  await ann.command('Resize')
  await ann.type('Columns', 22)
  await ann.press('Centre')
  await ann.inspect('resize')
  await ann.press('Resize')
  await expect
    .poll(() => ann.editor(({ level }) => level.bounds))
    .toEqual({ x: -2, y: 0, width: 22, height: 14 })
  const zoom = () => ann.editor(({ camera }) => camera.zoom)
  const [glass, before] = [await ann.context.newCDPSession(ann.page), await zoom()]
  for (const [type, apart] of [
    ['touchStart', 50],
    ['touchMove', 100],
    ['touchMove', 150],
    ['touchEnd', 0],
  ] as const) {
    await glass.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: apart ? [-1, 1].map((side) => ({ x: 500 + side * apart, y: 400 })) : [],
    })
  }
  await expect.poll(zoom).toBeCloseTo(before * 3)
  await see(ann.page.locator('mini-map')).toBeVisible()
  await ann.inspect('hex')
})

test('history, comments and scripts work between two people', async () => {
  const server = await serve()
  const room = await server.create({ template: 'topdown', name: 'Town' })
  const [ann, bo] = [await person(room.link()), await person(room.link())]
  await ann.press('Comment')
  await ann.click(5, 5)
  await ann.page.getByLabel('Write a comment').fill('<b>Move this</b>')
  await ann.press('Send')
  await bo.press('Comments')
  await bo.press('1 · row 5, column 5')
  await bo.page.getByLabel('Reply').fill('Done')
  await bo.press('Send')
  await see(ann.page.locator('.thread p')).toHaveText(['<b>Move this</b>', 'Done'])
  await ann.inspect('comments')
  await bo.press('Resolve')
  await ann.press('Reopen')
  await see(bo.button('Resolve')).toBeVisible()
  expect(await (await room.get('/level')).text()).not.toContain('Move this')

  const before = await bo.cell(0, 0)
  await ann.press('Scripts')
  await ann.press('Maze')
  await ann.press('Edit Maze')
  await see(ann.page.locator('.cm-content')).toContainText('trail')
  await ann.inspect('script')
  await ann.press('Run')
  await see(ann.page.getByLabel('Seed')).toBeVisible()
  await ann.press('Run')
  await expect.poll(() => bo.cell(0, 0)).toBe(1)
  for (const key of ['Control+a', 'Delete']) await ann.page.locator('.cm-content').press(key)
  await ann.page.keyboard.insertText(
    "export const kind = 'rule'\nexport default () => {\n  throw new Error('no')\n}",
  )
  await see(bo.page.locator('.save-state')).toContainText('the level file is older')
  await ann.press('Close')

  await bo.press('History')
  await bo.page.getByRole('button', { name: /First version/ }).click()
  await see(bo.page.locator('.message')).toContainText('Different from now')
  await bo.inspect('history')
  await bo.press('Restore')
  await expect.poll(() => ann.cell(0, 0)).toBe(before)
  await bo.press('Undo')
  await expect.poll(() => ann.cell(0, 0)).toBe(1)
  await bo.press('Close')
  await see(bo.page.locator('problems-panel')).toContainText('Maze, line 3: Error: no')
})

test('importing asks for what is missing, and a changed file merges back in', async () => {
  const server = await serve()
  const ann = await person(server.origin)
  const file = (name, text) => ({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(text) })
  const map = (cells) =>
    file(
      'cave.tmx',
      `<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16"><tileset firstgid="1" name="a" tilewidth="16" tileheight="16"><image source="../art/a.png"/></tileset><layer id="1" name="Floor" width="3" height="1"><data encoding="csv">${cells}</data></layer></map>`,
    )
  await ann.choose(() => ann.press('Import'), [map('2,2,2')])
  await see(ann.page.locator('dialog')).toContainText('../art/a.png')
  await ann.inspect('missing')
  await ann.choose(() => ann.press('Add files'), [file('a.png', readFileSync('levels/tilesets/topdown.png'))])
  await ann.click(0, 0)
  await ann.choose(() => ann.command('Update from'), [map('2,2,7')])
  await see(ann.page.locator('.message')).toHaveText('Changes merged: 1.')
  expect([await ann.cell(0, 0), await ann.cell(2, 0)]).toEqual([1, 7])
  await ann.press('Undo')
  expect([await ann.cell(0, 0), await ann.cell(2, 0)]).toEqual([1, 2])
})
