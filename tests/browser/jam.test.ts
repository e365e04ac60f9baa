import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { createCanvas, loadImage } from '@napi-rs/canvas'
import { expect, onTestFinished, test } from 'vitest'
import { person, see } from '../setup/browser.ts'
import { corpus, corpusPath } from '../setup/corpus.ts'
import { folder, has, MAIN, serve, tileroom } from '../setup/server.ts'

/** The same sheet with two more rows of tiles. */
async function taller(path) {
  const image = await loadImage(path)
  const canvas = createCanvas(image.width, image.height + 66)
  const context = canvas.getContext('2d')
  context.drawImage(image, 0, 0)
  context.filter = 'hue-rotate(70deg)'
  context.drawImage(image, 0, 1, image.width, 66, 0, image.height, image.width, 66)
  return { name: 'desert-2.png', mimeType: 'image/png', buffer: await canvas.encode('png') }
}

/** A Phaser game that loads `level.tmj` from a folder whenever it starts. */
async function game(root) {
  const page = `<script src="phaser.js"></script><script>
    new Phaser.Game({ type: Phaser.CANVAS, width: 1280, height: 800, scene: {
      preload() {
        this.load.tilemapTiledJSON('level', 'level.tmj')
        this.load.on('filecomplete-tilemapJSON-level', (key, type, data) => this.load.image('tiles', data.tilesets[0].image))
      },
      create() {
        const map = this.make.tilemap({ key: 'level' })
        map.createLayer('Ground', map.addTilesetImage('Desert', 'tiles'))
        window.map = map
      } } })</script>`
  const fixed = {
    '/': page,
    '/phaser.js': readFileSync('node_modules/phaser/dist/phaser.min.js'),
    '/favicon.ico': '',
  }
  const site = createServer(({ url }, response) =>
    response.end(fixed[url] ?? readFileSync(join(root, url))),
  ).listen(0, '127.0.0.1')
  onTestFinished(() => void site.close())
  await once(site, 'listening')
  return person(`http://127.0.0.1:${site.address().port}/`)
}

test.skipIf(!corpus || !has('tiled') || !has('git'))(
  'three people take a Tiled project from git through a room and back, and a game follows',
  { timeout: 240_000 },
  async () => {
    const [server, repository, site] = [await serve(), folder(), folder()]
    const env = { ...process.env, XDG_DATA_HOME: folder(), QT_QPA_PLATFORM: 'offscreen' }
    const run = (program, ...args) =>
      execFileSync(program, args, { cwd: repository, env, encoding: 'utf8', stdio: 'pipe' })
    const commit = () => [
      run('git', 'add', '-A'),
      run('git', '-c', 'user.name=a', '-c', 'user.email=a@b', 'commit', '-m', 'Maps'),
    ]
    mkdirSync(join(repository, 'maps'))
    for (const name of ['desert.tmx', 'desert.tsx', 'tmw_desert_spacing.png'])
      copyFileSync(corpusPath('tiled/mapeditor+tiled/examples', name), join(repository, 'maps', name))
    run('git', 'init')
    commit()

    const ann = await person(server.origin)
    await ann.choose(() => ann.press('Import a folder'), join(repository, 'maps'))
    await ann.saved()
    await ann.inspect('jam-imported')
    const link = ann.page.url().replace('team.lan', '127.0.0.1')
    const [bo, cy] = [await person(link), await person(link)]
    const watcher = spawn(process.execPath, [MAIN, 'pull', link, join(site, 'level.tmj'), '--watch'], { env })
    onTestFinished(() => void watcher.kill())

    const corner = await ann.cell(0, 0)
    await ann.press('Edit the tileset')
    await ann.press('Tileset')
    await ann.choose(
      () => ann.press('Replace the picture'),
      [await taller(join(repository, 'maps/tmw_desert_spacing.png'))],
    )
    await expect.poll(() => bo.editor(({ level }) => level.tilesets[0].sheet.picture.height)).toBe(265)
    await ann.inspect('jam-picture')
    await ann.press('Close')
    expect(await bo.cell(0, 0)).toBe(corner)

    await cy.saved()
    await cy.context.setOffline(true)
    await see(cy.page.locator('.save-state')).toContainText('Offline')
    await cy.press('Cobblestone')
    await cy.drag([4, 34], [12, 34])
    await cy.inspect('jam-offline')
    await bo.press('Brick')
    await bo.drag([30, 5], [36, 5])
    await ann.press('Add: Object layer')
    await ann.press('Add a point')
    await ann.click(20, 20)
    await ann.type('Name', 'Start')
    await ann.type('Class', 'spawn')
    await ann.press('Comment')
    await ann.click(33, 7)
    await ann.page.getByLabel('Write a comment').fill('A gate here?')
    await ann.press('Send')
    await cy.context.setOffline(false)
    await cy.saved()
    const [brick, cobbles] = [await bo.cell(33, 5), await cy.cell(8, 34)]
    await expect.poll(() => bo.cell(8, 34)).toBe(cobbles)
    await ann.inspect('jam-merged')

    await bo.press('History')
    await bo.press('Name this version')
    await bo.type('Name', 'Before lunch')
    await bo.press('OK')
    await bo.page.getByRole('button', { name: /Before lunch/ }).waitFor()
    await bo.press('Close')
    await bo.press('Dirt')
    await bo.press('Rectangle')
    await bo.drag([22, 2], [38, 18])
    await expect.poll(() => cy.cell(33, 5)).not.toBe(brick)
    await cy.drag([20, 36], [24, 36])
    await bo.page.reload()
    await bo.press('Select')
    await bo.drag([21, 1], [39, 19])
    await bo.press('History')
    await bo.page.getByRole('button', { name: /Before lunch/ }).click()
    await see(bo.page.locator('.message')).toContainText('Different from now')
    await bo.inspect('jam-ruined')
    await bo.press('Restore only the selection')
    await expect.poll(() => cy.cell(33, 5)).toBe(brick)
    expect(await cy.cell(22, 36)).toBe(cobbles)

    await bo.saved()
    const pulled = () => JSON.parse(readFileSync(join(site, 'level.tmj'), 'utf8')).layers[0].data
    await expect.poll(() => [pulled()[5 * 40 + 33], pulled()[34 * 40 + 8]]).toEqual([brick, cobbles])
    const player = await game(site)
    await expect.poll(() => player.page.evaluate(() => window.map?.getTileAt(33, 5).index)).toBe(brick)

    const cli = (...args) => tileroom(args, { cwd: repository, env })
    expect(await cli('pull', link, 'maps/desert.tmx')).toMatchObject({ code: 0, err: '' })
    expect(run('git', 'diff', '--numstat')).toBe('7\t2\tmaps/desert.tmx\n2\t2\tmaps/desert.tsx\n')
    commit()

    const path = join(repository, 'maps/desert.tmx')
    writeFileSync(
      path,
      readFileSync(path, 'utf8').replace('"Start"', '"Camp"').replace('name="Ground"', '$& opacity="0.9"'),
    )
    run('tiled', '--export-map', 'tmx', 'maps/desert.tmx', 'maps/desert.tmx')
    await cy.press('Brush')
    await cy.click(2, 2)
    await cy.saved()
    expect((await cli('push', 'maps/desert.tmx', link)).out).toBe('Changes merged: 2. Conflicts: 0.\n')
    await expect
      .poll(() => ann.editor(({ level: { layers } }) => [layers[0].opacity, layers[1].objects[0].name]))
      .toEqual([0.9, 'Camp'])
    expect(await bo.cell(2, 2)).toBe(1)
  },
)
