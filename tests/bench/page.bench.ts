import { test } from 'vitest'
import { person, see } from '../setup/browser.ts'
import { write } from '../setup/levels.ts'
import { form, serve } from '../setup/server.ts'
import { largeLevel, milliseconds, percentile, report, crowdedLevel } from './bench.ts'

/** Zooms from the whole map to one tile and back, panning and painting in every frame. */
const tour = (one) =>
  one.editor(async ({ camera, geometry, document, view }) => {
    const [frames, tasks] = [[], [0]]
    new PerformanceObserver((list) =>
      tasks.push(...list.getEntries().map(({ duration }) => duration)),
    ).observe({ entryTypes: ['longtask'] })
    const { x, y, zoom } = camera
    const closest = camera.height / geometry.height
    for (let i = 0, last = performance.now(); i < 600; i++) {
      const now = zoom * (closest / zoom) ** (1 - Math.abs(i / 300 - 1))
      camera.look({ x: x + (200 * Math.sin(i / 20)) / now, y: y + (200 * Math.cos(i / 20)) / now }, now)
      document.paint(view.layer, [{ ...geometry.cellAt(camera.x, camera.y), value: 1 + (i % 3) }])
      await new Promise(requestAnimationFrame)
      frames.push(-last + (last = performance.now()))
    }
    return { frames, longest: Math.max(...tasks) }
  })

async function enter(server, body) {
  const room = await server.create(body)
  await server.post(`${room.path}/save`, room.keys.edit, {})
  const one = await person(room.link())
  await one.at(0, 0)
  await one.page.locator('map-canvas:not([busy])').waitFor({ timeout: 120_000 })
  return one
}

test('frame times', async () => {
  const server = await serve()
  const tank = await enter(server, { template: 'tank-1' })
  const scripts = await tank.page.evaluate(async () => {
    await new Promise((later) => setTimeout(later, 2500))
    return performance
      .getEntriesByType('resource')
      .filter(({ name }) => name.endsWith('.js'))
      .reduce((sum, entry) => sum + entry.encodedBodySize, 0)
  })
  report('Script for a first visit to a tank room', 'kB', scripts / 1000)
  const small = percentile((await tour(tank)).frames, 0.95)
  await tank.page.close()
  for (const [name, make] of [
    ['4096² orthogonal', () => largeLevel(4096, 4)],
    ['4096² isometric', () => largeLevel(4096, 4, 'isometric')],
    ['50,000 objects', () => crowdedLevel(50_000)],
  ] as const) {
    const own = await serve()
    const one = await enter(own, form((await write(await make(), 'level')).files))
    const { frames, longest } = await tour(one)
    report(`${name}, p95 frame`, 'ms', percentile(frames, 0.95), small, 'a tank room')
    report(`${name}, longest task over 50 ms`, 'ms', longest)
    await one.page.close()
    await own.stop('SIGKILL')
  }
})

test('a 4096 px tileset', async () => {
  const one = await enter(await serve(), { template: 'topdown' })
  const buffer = (await write(await largeLevel(256, 1), 'png')).main
  report(
    '4096 px tileset, upload to first tile painted',
    'ms',
    await milliseconds(async () => {
      await one.choose(
        () => one.press('Add a tileset'),
        [{ name: 'large.png', mimeType: 'image/png', buffer }],
      )
      await one.press('Add')
      await one.page.locator('dialog').waitFor({ state: 'detached' })
      await one.click(3, 3)
    }),
  )
})

/** From the input to the next frame that the page draws. */
const timer = (one, input) => async (name, act) =>
  report(
    `${input} ${name}`,
    'ms',
    await milliseconds(async () => {
      await act()
      await one.page.evaluate(() => new Promise(requestAnimationFrame))
    }),
  )

test.each([512, 2048])('tools on a %i² map', async (side) => {
  const one = await enter(await serve(), { template: 'topdown', cols: side, rows: side })
  const [timed, middle, near, far] = [
    timer(one, `${side}²`),
    side / 2,
    [side / 16, side / 16],
    [side * 0.9, side * 0.9],
  ]
  const withTool = async (tool, name, act) => {
    await one.press(tool)
    await timed(name, act)
  }
  await one.press('Brush')
  await withTool('Fill', 'fill', () => one.click(middle, middle))
  await timed('undo', () => one.press('Undo'))
  await one.press('Water')
  await timed('terrain fill', () => one.click(middle, middle))
  await withTool('Brush', 'brush, corner to corner', () => one.drag(near, far))
  await withTool('Ellipse', 'ellipse', () => one.drag(near, far))
  await withTool('Rectangle', 'rectangle', () => one.drag(near, far))
  await withTool('Magic wand', 'wand', () => one.click(middle, middle))
  await one.press('Select nothing')
  await withTool('Select the same tile', 'same tile', () => one.click(middle, middle))
  await timed('move the selection', () => one.drag([middle, middle], [side * 0.55, middle]))
  await timed(
    'copy',
    async () => (await one.press('Copy'), see(one.page.locator('.message')).toHaveText('Copied.')),
  )
  await one.press('Paste')
  await see(one.page.locator('.message')).toHaveText('Click to put it down.')
  await timed('paste', () => one.click(middle, middle))
  await one.press('Random tiles')
  await withTool('Rectangle', 'random rectangle', () => one.drag(near, far))
  await one.command('Replace a tile')
  await one.press('Tile 14')
  await timed('replace', () => one.press('Replace'))
  await timed('clear', () => one.command('Clear'))
  await one.saved()
  await timed('reopen', async () => (await one.page.reload(), one.at(0, 0)))
})

test.each([5000, 50_000])('tools on %i objects', async (count) => {
  const one = await enter(await serve(), form((await write(await crowdedLevel(count), 'level')).files))
  const timed = timer(one, `${count} objects:`)
  await timed('choose their layer', () => one.press('Objects'))
  await timed('drag one', () => one.drag([0, 0], [40, 40]))
  await timed('select all', () => one.page.keyboard.press('Control+a'))
  await timed('drag all', () => one.drag([40, 40], [60, 60]))
  await timed('send all back', () => one.press('Send to back'))
  await timed('delete all', () => one.press('Delete'))
  await timed('undo', () => one.press('Undo'))
  await one.saved()
  await timed('reopen', async () => (await one.page.reload(), one.at(0, 0)))
})
