import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { makeLayer } from '../../shared/level/layer.ts'
import { has, serve } from '../setup/server.ts'
import { checkout, team } from './checkout.ts'

test.skipIf(!has('tiled')).for([
  ['town.tmx', 'tmx'],
  ['town.tmj', 'json'],
])('what Tiled rounds, sorts and drops in saving %s is no edit', async ([file, format]) => {
  const { room, bot } = await team(await serve(), { template: 'topdown' })
  const properties = [
    { name: 'weight', type: 'float', value: 0.123456789 },
    { name: 'awake', type: 'bool', value: true },
  ]
  const objects = [
    { id: 'cart', name: 'Cart', x: 1234.567, y: 1234.567, rotation: 100 / 3, properties },
    { id: 'pond', shape: 'polygon', points: [0, 1234.567, 10 / 3].map((x, y) => ({ x, y })) },
  ]
  bot.document.addLayer(makeLayer('object', { id: 'props', opacity: 1 / 3, offsetX: 1 / 3, objects }))
  await bot.saved()
  const ann = checkout(room)
  await ann.pull(file)
  execFileSync('tiled', ['--export-map', format, file, file], {
    cwd: ann.cwd,
    env: { ...process.env, QT_QPA_PLATFORM: 'offscreen' },
    stdio: 'ignore',
  })
  ann.write(file, ann.text(file).replace('Cart', 'Wagon'))
  bot.document.updateObject('cart', { x: 7 })
  await bot.saved()
  const { tilesets } = bot.level
  expect((await ann.push(file)).out).toBe('Changes merged: 1. Conflicts: 0.\n')
  const cart = () => bot.document.findObject('cart')!.object
  await expect.poll(cart).toMatchObject({ name: 'Wagon', x: 7, y: 1234.567, properties })
  expect(bot.level.tilesets).toEqual(tilesets)
})
