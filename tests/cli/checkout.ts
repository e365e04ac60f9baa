import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { folder, tileroom } from '../setup/server.ts'

/** A folder on a machine of its own. */
export function checkout(room, cwd = folder()) {
  const home = folder()
  const run = (...args) => tileroom(args, { cwd, env: { ...process.env, HOME: home, XDG_DATA_HOME: home } })
  const at = (file) => join(cwd, file)
  const text = (file = 'town.json') => readFileSync(at(file), 'utf8')
  const write = (file, data) => writeFileSync(at(file), data)
  return {
    cwd,
    at,
    run,
    text,
    write,
    pull: (file = 'town.json', ...args) => run('pull', room.link(), file, ...args),
    push: (file = 'town.json', ...args) => run('push', file, room.link(), ...args),
    /** Sets cells of the bottom layer in level JSON. */
    paint: (cells, file = 'town.json') => {
      const json = JSON.parse(text(file))
      for (const { x, y, value } of cells) (json.map ?? json.layers[0].data)[y][x] = value
      write(file, JSON.stringify(json))
    },
    clone() {
      const copy = folder()
      cpSync(cwd, copy, { recursive: true })
      return checkout(room, copy)
    },
  }
}

export const block = (x, y, width, height, value) =>
  Array.from({ length: width * height }, (_, i) => ({
    x: x + (i % width),
    y: y + Math.floor(i / width),
    value,
  }))

/** A room with a teammate in it. By default it is blank. */
export async function team(
  server,
  request: object = { template: 'topdown', name: 'town', cols: 32, rows: 32 },
) {
  const room = await server.create(request)
  const bot = await room.join()
  const ground = bot.layers[0].id
  return {
    room,
    bot,
    paint: async (cells) => {
      bot.paint(ground, cells)
      await bot.saved()
    },
    /** As the server has them. */
    values: async (cells) => {
      const level = await (await room.get('/level')).json()
      return cells.map(({ x, y }) => (level.map ?? level.layers[0].data)[y][x])
    },
  }
}
