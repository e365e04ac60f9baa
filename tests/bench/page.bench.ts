import { test } from 'vitest'
import { person } from '../setup/browser.ts'
import { write } from '../setup/levels.ts'
import { form, serve } from '../setup/server.ts'
import { largeLevel, milliseconds, percentile, report, crowdedLevel } from './bench.ts'

/** Zooms from the whole map to one tile and back, panning and painting in every frame. */
const tour = (one) =>
  one.editor(async ({ camera, geometry, document, choices }) => {
    const [frames, tasks] = [[], [0]]
    new PerformanceObserver((list) =>
      tasks.push(...list.getEntries().map(({ duration }) => duration)),
    ).observe({ entryTypes: ['longtask'] })
    const { x, y, zoom } = camera
    const closest = camera.height / geometry.height
    for (let i = 0, last = performance.now(); i < 600; i++) {
      const now = zoom * (closest / zoom) ** (1 - Math.abs(i / 300 - 1))
      camera.look({ x: x + (200 * Math.sin(i / 20)) / now, y: y + (200 * Math.cos(i / 20)) / now }, now)
      document.paint(choices.layer, [{ ...geometry.cellAt(camera.x, camera.y), value: 1 + (i % 3) }])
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

test.each([512, 2048])('tools on a %i² map', async (side) => {
  const one = await enter(await serve(), { template: 'topdown', cols: side, rows: side })
  const timed = async (name, act) =>
    report(
      `${side}² ${name}`,
      'ms',
      await milliseconds(async () => (await act(), one.page.evaluate(() => 0))),
    )
  await one.press('Brush')
  await one.press('Fill')
  await timed('fill', () => one.click(side / 2, side / 2))
  await timed('undo', () => one.press('Undo'))
  await one.press('Water')
  await timed('terrain fill', () => one.click(side / 2, side / 2))
  await one.press('Magic wand')
  await timed('wand', () => one.click(side / 2, side / 2))
})
