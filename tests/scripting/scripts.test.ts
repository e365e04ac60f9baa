import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runScript } from '../../server/scripting/runner.ts'
import { geometryOf } from '../../shared/geometry/orientations.ts'
import { checkLevel } from '../../shared/kits/check.ts'
import { readRect } from '../../shared/level/cells.ts'
import { packLevel, unpackLevel } from '../../shared/level/level.ts'
import { makeObject } from '../../shared/level/object.ts'
import { describe } from '../../shared/messages/message.ts'
import { flood } from '../../shared/painting/fill.ts'
import { scriptsOf, sourceOf } from '../../shared/scripting/script.ts'
import { template } from '../setup/levels.ts'
import { folder, serve, tileroom } from '../setup/server.ts'

const example = (name, level, params = {}) =>
  runScript({
    file: name,
    source: readFileSync(`levels/scripts/${name}.js`, 'utf8'),
    level: packLevel(level),
    params,
  })

test('the maze joins all its passages, the cave is partly rock, and random tank maps are valid', async () => {
  const { level } = await template('topdown', { cols: 41, rows: 31 })
  const open = (made) => readRect(made.cells, 'ground', level.bounds).filter((cell) => !cell).length
  const maze = unpackLevel((await example('maze', level)).level)
  expect([
    open(maze),
    [...flood(maze, geometryOf(maze), 'ground', { x: 1, y: 1 }, level.bounds).cells()].length,
  ]).toEqual([599, 599])
  expect(open(unpackLevel((await example('cave', level)).level)) / (41 * 31)).toBeCloseTo(0.5, 0.4)
  for (let seed = 0; seed < 20; seed++)
    expect(
      checkLevel(
        unpackLevel(
          (await example('random-tank-map', (await template('tank')).level, { seed: String(seed) })).level,
        ),
      ),
    ).toEqual([])
})

test('the exit rule finds an exit that is fenced off', async () => {
  const { level } = await template('topdown')
  level.layers[2].objects.push(makeObject({ name: 'Barn', class: 'exit', x: 104, y: 232 }))
  expect((await example('reachable-exits', level)).problems).toEqual([])
  for (const x of [6, 7]) level.cells.set('scenery', x, 12, 9)
  expect((await example('reachable-exits', level)).problems).toMatchObject([
    { cells: [{ x: 6, y: 14 }], text: { en: 'This exit cannot be reached.' } },
  ])
})

test('the command runs an exporter with its file name, and an action that adds objects', async () => {
  const [cwd, map] = [folder(), join(process.cwd(), 'levels/level_1.json')]
  await tileroom(
    ['run', join(process.cwd(), 'levels/scripts/binary-export.js'), map, '--param', 'fileName=one.dat'],
    { cwd },
  )
  const bytes = readFileSync(join(cwd, 'one.dat'))
  expect([bytes.length, bytes.readUint16LE(0), bytes.readUint32LE(4 + 4 * 162)]).toEqual([680, 13, 9])
  writeFileSync(
    join(cwd, 'a.js'),
    "export const kind = 'action'\nexport default (map) => { map.addLayer('Loot', 'object').objects.push({ x: 1, y: 2, properties: { gold: 5 } }); log(typeof fetch, typeof process, typeof require) }",
  )
  expect((await tileroom(['run', 'a.js', map, '--out', 'b.json'], { cwd })).out).toBe(
    'undefined undefined undefined\n',
  )
  expect(JSON.parse(readFileSync(join(cwd, 'b.json'), 'utf8')).layers[1].objects).toMatchObject([
    { properties: [{ name: 'gold', type: 'int', value: 5 }] },
  ])
})

test.each([
  ['for (;;) {}', /longer than 1 s/, true],
  ["'a'.repeat(40).concat('!').match(/^(a+)+$/)", /longer than 1 s/, true],
  ['const all = []; for (;;) all.push(new Uint8Array(2 ** 24))', /more than 256 MB/, false],
  ['null.x', /^a.js, line 3: TypeError/, false],
  ['(function f() { f() })()', /stack/, false],
  ['let let', /^a.js, line 3: SyntaxError/, false],
])('%s ends with a message and changes nothing', async (code, message, rule) => {
  const source = `export const kind = '${rule ? 'rule' : 'action'}'\nexport default (map) => {\n${code}\n}`
  const { error, level } = await runScript({
    file: 'a.js',
    source,
    rule,
    level: packLevel((await template('tank')).level),
  })
  expect([describe(error), level]).toEqual([expect.stringMatching(message), undefined])
})

test("a rule's errors hold back the level file until the map passes", async () => {
  const server = await serve()
  const bot = await (await server.create()).join()
  scriptsOf(bot.doc).set('a', { name: 'Dry', kind: 'rule' })
  sourceOf(bot.doc, 'a').insert(
    0,
    "export const kind = 'rule'\nexport default (map) => map.layers[0].cells.includes(4) ? [{ message: 'No water' }] : []",
  )
  bot.paint('board', [{ x: 2, y: 2, value: 4 }])
  await expect.poll(() => bot.connection.status.problems[0]?.text.en).toBe('No water')
  expect(server.levelFile('新手村.json')?.map[2][2] ?? 0).toBe(0)
  bot.paint('board', [{ x: 2, y: 2, value: 5 }])
  await expect.poll(() => server.levelFile('新手村.json')?.map[2][2]).toBe(5)
})
