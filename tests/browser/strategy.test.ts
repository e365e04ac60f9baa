import { unzipSync } from 'fflate'
import { expect, test } from 'vitest'
import writeWorkbook from 'write-excel-file/universal'
import { FIELDS } from '../../shared/kits/strategy/fields.ts'
import { person, see } from '../setup/browser.ts'
import { serve } from '../setup/server.ts'

const [WIDTH, HEIGHT] = [370, 150]

/** A row for each cell under a title, with no word of how wide the map is. */
async function workbook() {
  const rows = Array.from({ length: WIDTH * HEIGHT }, (_, i) => {
    const [x, y] = [i % WIDTH, Math.floor(i / WIDTH)]
    const land = Math.sin(x / 31) + Math.cos(y / 17) + Math.sin((x + y) / 11) / 2
    const cell = {
      blockType: land < 0 ? 1 : land > 1.4 ? 4 : 0,
      regionId: land < 0 ? -1 : (x >> 5) + 12 * (y >> 5),
    }
    return FIELDS.map((field) => cell[field] ?? 0)
  })
  const blob = await writeWorkbook([{ sheet: 'World', data: [['The world'], [...FIELDS], ...rows] }]).toBlob()
  return {
    name: 'world.xlsx',
    mimeType: 'application/octet-stream',
    buffer: Buffer.from(await blob.arrayBuffer()),
  }
}

test('a 370×150 Excel sheet is repainted, given a scenario, and exported as a .bin', async () => {
  const ann = await person((await serve()).origin)
  await ann.choose(() => ann.press('Import'), [await workbook()])
  await ann.page.locator('dialog input').fill(String(WIDTH))
  await ann.inspect('war-width')
  await ann.press('Continue')
  await ann.saved()
  await ann.settled()
  await ann.inspect('war-imported')
  await ann.press('regionId')
  await ann.type('Value', 70_000)
  await ann.press('Rectangle')
  await ann.drag([40, 4], [70, 24])
  await ann.press('climateId')
  await ann.page.getByRole('button', { name: /^Cold/ }).click()
  await ann.drag([2, 2], [366, 14])
  await ann.settled()
  await ann.inspect('war-climate')
  await ann.press('Add: Object layer')
  await ann.type('Name', '1805')
  await ann.command('Go to')
  await ann.type('Column', 50)
  await ann.type('Row', 10)
  await ann.press('Go')
  await ann.press('Add a point')
  await ann.click(50, 10)
  await ann.type('Name', 'First army')
  await ann.inspect('war-scenario')
  await ann.press('Export')
  await ann.page.getByLabel('Strategy map').check()
  const files = unzipSync((await ann.download(() => ann.press('Export'))).buffer)
  const cell = Buffer.from(files['world.bin']).subarray(10 + 16 * (10 * WIDTH + 50))
  expect([files['world.bin'].length, cell.readInt32BE(11), cell[15]]).toEqual([
    10 + 16 * WIDTH * HEIGHT,
    70_000,
    1,
  ])
  expect(JSON.parse(Buffer.from(files['world.1805.json'])).objects).toMatchObject([
    { name: 'First army', x: 50, y: 10 },
  ])
  await see(ann.page.locator('dialog')).toHaveCount(0)
})
