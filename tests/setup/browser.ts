import { execSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { AxeBuilder } from '@axe-core/playwright'
import { chromium, expect as base } from '@playwright/test'
import { afterAll, expect, onTestFinished } from 'vitest'

export const see = base.configure({ timeout: 20_000 })

function chromiumPath() {
  const names = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable']
  const installed = [
    process.env.CHROMIUM_PATH,
    ...(process.env.PATH ?? '').split(delimiter).flatMap((path) => names.map((name) => join(path, name))),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    join(process.env.PROGRAMFILES ?? '', 'Google/Chrome/Application/chrome.exe'),
    chromium.executablePath(),
  ].find((path) => path && existsSync(path))
  if (!installed) execSync('npx playwright install --with-deps --no-shell chromium', { stdio: 'inherit' })
  return installed ?? chromium.executablePath()
}

/** `team.lan` is this machine under a name that, like any LAN address, is not a secure context. */
const launch = () =>
  chromium.launch({
    executablePath: chromiumPath(),
    args: ['--disable-background-networking', '--host-resolver-rules=MAP team.lan 127.0.0.1'],
  })

let browser
let failures = 0
afterAll(async () => (await browser)?.close())

export const onLan = (url) => url.replace('127.0.0.1', 'team.lan')

/** A person with a browser of their own. The test fails if the page throws, breaks its policy or leaves its origin. */
export async function person(url, { before = undefined as undefined | (() => void), ...options } = {}) {
  const context = await (
    await (browser ??= launch())
  ).newContext({ viewport: { width: 1280, height: 800 }, locale: 'en-GB', ...options })
  const faults: string[] = []
  context.setDefaultTimeout(20_000)
  context.on('weberror', (error) => faults.push(error.error().stack || error.error().message))
  context.on(
    'console',
    (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()),
  )
  context.on(
    'request',
    (request) =>
      /^(blob:)?http:\/\/(team\.lan|localhost)|^data:/.test(request.url()) || faults.push(request.url()),
  )
  onTestFinished(async ({ task }) => {
    if (process.env.TILEROOM_SHOTS && task.result?.state === 'fail')
      await context
        .pages()
        .at(-1)
        ?.screenshot({ path: join(process.env.TILEROOM_SHOTS, `failed-${failures++}.png`) })
    await context.close()
    expect(faults).toEqual([])
  })
  if (before) await context.addInitScript(before)
  return open(context, url)
}

export async function open(context, url) {
  const page = await context.newPage()
  await page.goto(onLan(url))
  const button = (name) => page.getByRole('button', { name, exact: true }).last()
  /** Reads the open map. `read` runs in the page. */
  const editor = async (read, value?) =>
    (await page.locator('room-page').evaluateHandle((room) => room.map)).evaluate(read, value)
  const ready = () =>
    page.waitForFunction(() => document.querySelector<HTMLElement & { map }>('room-page')?.map.camera.width)
  /** Where a pixel of the map is on the page. */
  async function atPixel(pixel) {
    await ready()
    const { x: left, y: top } = await page.locator('map-canvas').boundingBox()
    const { x, y } = await editor(({ camera }, point) => camera.toScreen(point), pixel)
    return [left + x, top + y]
  }
  async function at(x, y) {
    await ready()
    const middle = ({ geometry }, [column, row]) => {
      const origin = geometry.origin(column, row)
      return { x: origin.x + geometry.width / 2, y: origin.y + geometry.height / 2 }
    }
    return atPixel(await editor(middle, [x, y]))
  }
  return {
    context,
    page,
    button,
    editor,
    at,
    atPixel,
    async pickTiles(from, to = from, within = 'aside', columns = 12) {
      const sheet = page.locator(`${within} .sheet`)
      await sheet.scrollIntoViewIfNeeded()
      const { x, y, width } = await sheet.boundingBox()
      const place = ([column, row]) => [
        x + ((column + 0.5) * width) / columns,
        y + ((row + 0.5) * width) / columns,
      ]
      await page.mouse.move(...place(from))
      await page.mouse.down()
      await page.mouse.move(...place(to))
      await page.mouse.up()
    },
    /** Closes the open map, without leaving the page. */
    closeMap: () => page.locator('room-loader').evaluate((loader) => loader.close()),
    /** Opens the map in the address bar, without loading the page. */
    openMap: () => page.locator('room-loader').evaluate((loader) => loader.open()),
    press: (name) => button(name).click(),
    click: async (x, y, options?) => page.mouse.click(...(await at(x, y)), options),
    async drag(from, to, options?) {
      await page.mouse.move(...(await at(from[0], from[1])))
      await page.mouse.down(options)
      await page.mouse.move(...(await at(to[0], to[1])))
      await page.mouse.up(options)
    },
    /** Through the command palette. */
    async command(name) {
      await page.locator('map-canvas canvas').last().press('Control+k')
      await page.keyboard.type(name)
      await page.keyboard.press('Enter')
    },
    async type(label, text, within = 'body') {
      const field = page.locator(within).getByLabel(label, { exact: true }).last()
      await field.fill(String(text))
      await field.blur()
    },
    cell: (x, y, layer?) =>
      editor(
        ({ level, view }, [column, row, id]) =>
          level.cells.chunk(id ?? view.layer, (row >> 5) * 65_537 + (column >> 5))?.[
            (row & 31) * 32 + (column & 31)
          ] ?? 0,
        [x, y, layer],
      ),
    async choose(act, files) {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), act()])
      await chooser.setFiles(files)
    },
    async download(act) {
      const [file] = await Promise.all([page.waitForEvent('download'), act()])
      return {
        name: file.suggestedFilename(),
        buffer: readFileSync(await file.path()),
        mimeType: 'application/octet-stream',
      }
    },
    /** Resolves once the map is drawn whole. */
    settled: () => see(page.locator('map-canvas[busy]')).toHaveCount(0),
    /** The red, green and blue on the screen in the middle of a cell, without the marks over the map. */
    async colourAt(x, y) {
      const read = (canvas, [left, top]) => {
        const box = canvas.getBoundingClientRect()
        return [...canvas.getContext('2d').getImageData(left - box.x, top - box.y, 1, 1).data].slice(0, 3)
      }
      return page
        .locator('map-canvas canvas')
        .first()
        .evaluate(read, await at(x, y))
    },
    saved: () => see(page.locator('.save-state')).toHaveText('Saved'),
    /** Checks the page with axe. With `TILEROOM_SHOTS` set to a folder, it leaves a screenshot there too. */
    async inspect(name) {
      if (process.env.TILEROOM_SHOTS)
        await page.screenshot({ path: join(process.env.TILEROOM_SHOTS, `${name}.png`) })
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze()
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
      expect.soft(serious.map(({ id, nodes }) => `${name}: ${id} ${nodes[0].html.slice(0, 150)}`)).toEqual([])
    },
  }
}
