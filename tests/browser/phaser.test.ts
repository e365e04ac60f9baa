import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { onLan, person } from '../setup/browser.ts'
import { serve } from '../setup/server.ts'

test("the Phaser scene in the docs, on another origin, loads our TMJ and shows a teammate's edit within two seconds", async () => {
  const server = await serve()
  const room = await server.create({ template: 'topdown' })
  const [, follow] = /```js\n(.*?)```/s.exec(readFileSync('docs/games.md', 'utf8'))!
  const url = onLan(`${server.origin}/api${room.path}/level?key=${room.keys.view}`)
  const files = {
    '/': `<script src="phaser.js"></script><script>${follow}
      new Phaser.Game({ type: Phaser.CANVAS, scene: { preload() { this.load.image('tiles', 'tiles.png') }, create() { follow((window.scene = this), '${url}') } } })</script>`,
    '/phaser.js': readFileSync('node_modules/phaser/dist/phaser.min.js'),
    '/tiles.png': readFileSync('levels/tilesets/topdown.png'),
  }
  const game = createServer((request, response) => response.end(files[request.url])).listen(0, '127.0.0.1')
  onTestFinished(() => void game.close())
  await once(game, 'listening')
  const { page } = await person(`http://127.0.0.1:${game.address().port}/`)
  const corner = () =>
    page.evaluate(() =>
      [...(document.querySelector('canvas')?.getContext('2d').getImageData(0, 0, 1, 1).data ?? [])].join(),
    )
  await expect.poll(corner).toBe('114,187,83,255')
  ;(await room.join()).paint('ground', [{ x: 0, y: 0, value: 15 }])
  await expect.poll(corner, { timeout: 2000 }).toBe('74,159,220,255')
})
