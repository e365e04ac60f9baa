import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { rowsOf } from '../../shared/kits/board.ts'
import { checkLevel } from '../../shared/kits/check.ts'
import { World } from '../../shared/kits/general/world.ts'
import { legalMoves, move, replay, score, start } from '../../shared/kits/reversi/game.ts'
import { cellOf, inSight, wayTo } from '../../shared/kits/tank/driver.ts'
import { newGame } from '../../shared/kits/tank/game.ts'
import { step } from '../../shared/kits/tank/step.ts'
import { corpus, corpusPath } from '../setup/corpus.ts'
import { template } from '../setup/levels.ts'

test('the tank rules report every failure in order, with its cells, and the presets pass them all', async () => {
  for (const stage of [1, 2, 3, 4, 5]) expect(checkLevel((await template(`tank-${stage}`)).level)).toEqual([])
  const { level } = await template('tank', { name: ' ' })
  for (const [x, y, code] of [
    [1, 1, 9],
    [2, 1, 9],
    [4, 12, 3],
    [6, 12, 1],
    [12, 0, 5],
    [3, 3, 7],
  ])
    level.cells.set('board', x, y, code)
  expect(checkLevel(level).map(({ code, cells }) => `${code} ${cells.length}`)).toEqual([
    'no-name 0',
    'base-misplaced 2',
    'several-bases 2',
    'player-blocked 1',
    'beside-blocked 1',
    'enemy-blocked 1',
    'unknown-code 1',
  ])
  const walled = (await template('tank')).level
  for (let x = 0; x < 13; x++) walled.cells.set('board', x, 5, 2)
  walled.cells.set('board', 7, 12, 0)
  expect(checkLevel(walled).map(({ code, severity }) => `${severity} ${code}`)).toEqual([
    'warning no-shot',
    'warning walled-in',
    'warning open-base',
  ])
})

/** Shoots at an enemy in sight, and otherwise makes for the one nearest the base. */
function computerPlayer(game) {
  const tank = game.tanks.find(({ seat }) => seat === 0)
  const foes = game.tanks.filter(({ seat }) => seat === undefined)
  if (!tank || !foes.length) return { fire: false }
  const aim = [0, 1, 2, 3].find((facing) => foes.includes(inSight(game, tank, facing).what))
  if (aim !== undefined) return { move: aim === tank.facing ? undefined : aim, fire: true }
  const far = ({ x, y }) => Math.abs(x - 96) + Math.abs(y - 192)
  const guarding = ({ x, y }) => y > 10 && Math.abs(x - 6) < 2
  const way = wayTo(game, cellOf(tank), cellOf(foes.sort((a, b) => far(a) - far(b))[0]), guarding)
  const { what, far: gap } = inSight(game, tank, way ?? 0)
  return { move: way, fire: what === 1 && gap < 24 }
}

function battle(rows, seed) {
  const game = newGame(rows, seed)
  while (!game.result && game.tick < 30_000) step(game, [computerPlayer(game)])
  return game
}

test('each preset can be won and lost, stage 5 is lost more often than stage 1, and a seed repeats', async () => {
  const losses = []
  for (const stage of [1, 2, 3, 4, 5]) {
    const rows = rowsOf((await template(`tank-${stage}`)).level)
    const results = Array.from({ length: 16 }, (_, seed) => battle(rows, seed).result)
    expect(results).toEqual(expect.arrayContaining(['won', 'lost']))
    losses.push(results.filter((result) => result === 'lost').length)
    if (stage === 5) expect(battle(rows, 1)).toEqual(battle(rows, 1))
  }
  expect(losses[4]).toBeGreaterThan(losses[0])
})

test('terrain stops tanks and shots as specified, and a tank slips into a lane', () => {
  function after(code, input, ticks = 110) {
    const rows = Array.from({ length: 13 }, (_, y) =>
      Array.from({ length: 13 }, (_, x) => (y === 10 && (code || x !== 4) ? code || 2 : 0)),
    )
    const game = { ...newGame(rows, 1), waiting: 0 }
    while (game.tick < ticks) {
      if (game.tick === 40 && !code) game.tanks[0].x += 6
      step(game, [input(game.tick)])
    }
    return game
  }
  const up = () => ({ move: 0, fire: false })
  expect([1, 2, 3, 4, 5, 0].map((code) => after(code, up).tanks[0].y < 176)).toEqual([
    false,
    false,
    true,
    false,
    true,
    true,
  ])
  const shoot = (tick) => ({ fire: tick === 55 })
  expect([1, 2, 4].map((code) => after(code, shoot, 80).shots.length)).toEqual([0, 0, 1])
  expect(after(1, shoot).parts.filter((code) => code === 1)).toHaveLength(50)
  const letGo = (tick) => ({ move: tick < 80 ? 0 : undefined, fire: false })
  expect(after(5, letGo).tanks[0].y).toBeLessThan(after(3, letGo).tanks[0].y)
})

const standard = async () => rowsOf((await template('reversi')).level)

test('Reversi has the published move counts to depth 9', async () => {
  const counts = Array(10).fill(0)
  function visit(position, depth) {
    counts[depth]++
    // A forced pass uses up a ply.
    if (depth < 9 && position.passed) return visit({ ...position, passed: false }, depth + 1)
    const moves = depth < 9 && position.turn ? legalMoves(position, position.turn) : []
    if (depth === 8) counts[9] += moves.length
    else for (const square of moves) visit(move(position, square), depth + 1)
  }
  visit(start(await standard()), 0)
  expect(counts.slice(1)).toEqual([4, 12, 56, 244, 1396, 8200, 55_092, 390_216, 3_005_288])
})

test('of two Reversi moves sent at once, one counts', async () => {
  expect(
    replay(await standard(), [
      { after: 0, square: 37 },
      { after: 0, square: 19 },
      { after: 1, square: 0 },
    ]).played,
  ).toEqual([37])
})

test.skipIf(!corpus)('all 958 finished tournament games replay to their recorded result', async () => {
  const rows = await standard()
  const games = readFileSync(corpusPath('reversi/games.tsv'), 'utf8')
    .trim()
    .split('\n')
    .map((text) => text.split('\t'))
    .filter((game) => game[8].trim() === '1')
  expect(games).toHaveLength(958)
  for (const [, , moves, black, white] of games) {
    const list = moves
      .match(/../g)
      .map((name, after) => ({ after, square: name.charCodeAt(0) - 97 + 8 * (Number(name[1]) - 1) }))
    expect(score(replay(rows, list).positions.at(-1))).toEqual({ black: Number(black), white: Number(white) })
  }
})

test('a long walk allocates no more than a short one, and pacing along a border loads nothing twice', () => {
  const world = new World(
    () => ({}),
    () => {},
  )
  const walk = (from, to) => {
    for (let chunk = from; chunk < to; chunk++) world.tick([{ x: -32 * chunk, y: 0 }], { load: 1, unload: 3 })
    return world.allocated
  }
  expect(walk(0, 100)).toBe(walk(100, 10_000))
  const pace = () => [-1, 0].forEach((x) => world.tick([{ x, y: x }], { load: 1, unload: 3 }))
  pace()
  const { loads } = world
  for (let i = 0; i < 50; i++) pace()
  expect(world.loads).toBe(loads)
})
