import { unzipSync } from 'fflate'
import { expect, test } from 'vitest'
import { cellOfObject } from '../../shared/drawing/object-cells.ts'
import { see } from '../setup/browser.ts'
import { inNewRoom } from '../setup/page-state.ts'

test('objects export on the hex that was clicked, through a resize and under a long name', async () => {
  const name = 'The long retreat from Moscow in the winter of 1812'
  const { ann, room } = await inNewRoom({ template: 'strategy', name })
  await ann.press('Add: Object layer')
  await ann.type('Name', 'Berezina')
  const clicked = []
  for (const snap of [false, true]) {
    if (snap) await ann.press('Snap to the grid')
    for (const tool of ['Add a point', 'Add a rectangle', 'Add an ellipse']) {
      await ann.press(tool)
      for (const x of [7, 12]) {
        const y = 14 - clicked.length
        await ann.click(x, y)
        clicked.push({ x, y })
      }
    }
  }
  await ann.press('Select objects')
  await ann.drag([12, 3], [15, 4])
  clicked[11] = { x: 15, y: 4 }

  await ann.command('Resize')
  await ann.type('Columns', 32)
  await ann.type('Rows', 22)
  await ann.press('Centre')
  await see(ann.page.locator('dialog')).toContainText('0 on the left, +2 on the right')
  await ann.inspect('strategy-resize')
  await ann.press('Resize')
  await ann.saved()
  await ann.inspect('strategy-objects')
  const response = await room.get('/export?format=strategy-bin')
  expect(response.headers.get('Tileroom-Notes') ?? '').not.toContain('code')
  const files = unzipSync(new Uint8Array(await response.arrayBuffer()))
  const { objects } = JSON.parse(Buffer.from(files[`${name}.Berezina.json`]).toString())
  expect(objects).toMatchObject(clicked.map(({ x, y }) => ({ x, y: y + 1 })))
})

test.each(['hex', 'isometric', 'topdown'])(
  'a clicked rectangle covers the clicked cell of a %s map',
  async (template) => {
    const { ann, room } = await inNewRoom({ template, cols: 10, rows: 10 })
    const bot = await room.join()
    await ann.page.locator('layers-panel').getByRole('button', { name: 'Objects', exact: true }).click()
    await ann.press('Add a rectangle')
    await ann.click(3, 4)
    await ann.press('Snap to the grid')
    await ann.click(6, 5)
    const cells = () =>
      bot.layers
        .flatMap((layer) => (layer.type === 'object' ? layer.objects : []))
        .map((object) => cellOfObject(bot.level, object))
    await expect.poll(cells).toEqual([
      { x: 3, y: 4 },
      { x: 6, y: 5 },
    ])
  },
)
