import { createCanvas } from '@napi-rs/canvas'
import { expect, test } from 'vitest'
import { allLayers } from '../../shared/level/layer.ts'
import { person, see } from '../setup/browser.ts'
import { read } from '../setup/levels.ts'
import { serve } from '../setup/server.ts'

function tower(name, colour) {
  const canvas = createCanvas(32, 64)
  Object.assign(canvas.getContext('2d'), { fillStyle: colour }).fillRect(6, 4, 20, 54)
  return { name, mimeType: 'image/png', buffer: canvas.encodeSync('png') }
}

const EXPORTER = `export const kind = 'exporter'
export const name = 'Tower list'
export default (map) => {
  const lines = []
  map.layer('Towers').cells.forEach((cell, i) => cell && lines.push([i % map.width, Math.floor(i / map.width), map.tileInfo(cell).id]))
  return { name: 'towers.txt', data: lines.join(';') }
}`

test('a 512×512 isometric map with a see-through layer exports as an object list and through a script', async () => {
  const server = await serve()
  const ann = await person(server.origin)
  await ann.page.getByRole('button', { name: /^Isometric/ }).click()
  for (const side of ['Columns', 'Rows']) await ann.type(side, 512)
  await ann.press('Create')
  await ann.saved()
  await ann.inspect('isometric-new')
  await ann.press('Grass')
  await ann.press('Fill')
  await ann.click(300, 300)
  await ann.press('Water')
  await ann.press('Ellipse')
  await ann.drag([100, 120], [240, 240])
  await ann.settled()
  await ann.inspect('isometric-lake')
  await ann.command('Go to')
  await ann.type('Column', 244)
  await ann.type('Row', 180)
  await ann.press('Go')
  await ann.press('Path')
  await ann.press('Terrain brush')
  await ann.drag([246, 174], [246, 186])
  expect(await ann.cell(246, 180)).toBe(15)

  await ann.press('Scenery')
  await ann.press('Add: Tile layer')
  await ann.type('Name', 'Towers')
  await ann.choose(
    () => ann.press('Add a tileset'),
    [tower('red.png', '#ff0000'), tower('blue.png', '#0000ff')],
  )
  await ann.type('Name', 'Towers', 'dialog')
  await ann.inspect('isometric-collection')
  await ann.press('Add')
  await ann.press('Tile 1')
  await ann.click(249, 178)
  await ann.press('Tile 0')
  await ann.click(243, 183)
  await expect.poll(() => ann.colourAt(248, 177)).toEqual([255, 0, 0])
  await ann.page.getByLabel('Opacity').fill('0.5')
  await expect.poll(async () => (await ann.colourAt(248, 177))[1]).toBeGreaterThan(60)
  await ann.inspect('isometric-towers')

  await ann.press('Export')
  await ann.page.getByLabel('Object list').check()
  await ann.inspect('isometric-export')
  const list = await ann.download(() => ann.press('Export'))
  await see(ann.page.locator('dialog')).toContainText('opacity')
  await ann.inspect('isometric-notes')
  await ann.press('OK')
  const { level, missing } = await read({ [list.name]: list.buffer })
  expect([level.bounds.width, allLayers(level).length, missing]).toEqual([
    512,
    2,
    expect.arrayContaining(['red.png']),
  ])

  await ann.press('Scripts')
  await ann.press('New script')
  for (const key of ['Control+a', 'Delete']) await ann.page.locator('.cm-content').press(key)
  await ann.page.keyboard.insertText(EXPORTER)
  await ann.inspect('isometric-script')
  await ann.press('Close')
  await ann.press('Export')
  await ann.page.locator('dialog').getByLabel('Tower list').check()
  const towers = await ann.download(() => ann.press('Export'))
  expect([towers.name, String(towers.buffer)]).toEqual(['towers.txt', '249,178,1;243,183,0'])
})
