import { spawnSync } from 'node:child_process'
import { statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'vitest'
import { writeAndTell } from '../../server/cli/files.ts'
import { template } from '../setup/levels.ts'
import { folder, MAIN } from '../setup/server.ts'
import { largeLevel, percentile, report, detailed } from './bench.ts'

/** The median of whole processes, by GNU time. */
function run(cwd, command, runs = 3) {
  const results = Array.from({ length: runs }, () => {
    const { stderr, status } = spawnSync('/usr/bin/time', ['-f', '%e %M', ...command], {
      cwd,
      encoding: 'utf8',
      env: { ...process.env, QT_QPA_PLATFORM: 'offscreen' },
    })
    if (status !== 0) throw new Error(stderr)
    return stderr.trim().split('\n').at(-1).split(' ').map(Number)
  })
  return {
    seconds: percentile(
      results.map(([seconds]) => seconds),
      0.5,
    ),
    megabytes: percentile(
      results.map(([, kilobytes]) => kilobytes / 1000),
      0.5,
    ),
  }
}

const ours = (...args) => [process.execPath, MAIN, ...args]

test.each(['csv', 'zlib'])('converting a 2048×2048 two-layer TMX in %s to TMJ', async (encoding) => {
  const cwd = folder()
  await writeAndTell(await largeLevel(2048, 2), join(cwd, 'a.tmx'), { option: { encoding } })
  const [we, they] = [
    run(cwd, ours('convert', 'a.tmx', 'b.tmj')),
    run(cwd, ['tiled', '--export-map', 'json', 'a.tmx', 'c.tmj']),
  ]
  report(`convert from ${encoding}, time`, 's', we.seconds, they.seconds, 'Tiled')
  report(`convert from ${encoding}, memory`, 'MB', we.megabytes, they.megabytes, 'Tiled')
})

test.each([
  [256, 'topdown'],
  [200, 'isometric'],
])('rendering a two-layer map of %i² cells, %s', async (side, template) => {
  const cwd = folder()
  await writeAndTell(await largeLevel(side, 2, template), join(cwd, 'a.tmx'), {})
  report(
    `render ${template}, time`,
    's',
    run(cwd, ours('render', 'a.tmx', 'b.png'), 7).seconds,
    run(cwd, ['tmxrasterizer', 'a.tmx', 'c.png'], 7).seconds,
    'tmxrasterizer',
  )
  report(
    `render ${template}, size`,
    'MB',
    statSync(join(cwd, 'b.png')).size / 1e6,
    statSync(join(cwd, 'c.png')).size / 1e6,
    'tmxrasterizer',
  )
})

function ldtkProject(side) {
  const gridTiles = Array.from(detailed(side), (cell, i) => ({
    px: [(i % side) * 16, Math.floor(i / side) * 16],
    src: [(cell % 12) * 16, Math.floor(cell / 12) * 16],
  }))
  const layer = { __identifier: 'Ground', __type: 'Tiles', __cWid: side, __gridSize: 16, __tilesetDefUid: 1 }
  return JSON.stringify({
    jsonVersion: '1.5.3',
    defs: { tilesets: [{ uid: 1, identifier: 'Tiles', relPath: 'topdown.png', tileGridSize: 16 }] },
    levels: [
      {
        identifier: 'A',
        pxWid: side * 16,
        pxHei: side * 16,
        layerInstances: [{ ...layer, layerDefUid: 2, gridTiles }],
      },
    ],
  })
}

test('every format and example script through the command, at two sizes', async () => {
  for (const side of [160, 512]) {
    const cwd = folder()
    await writeAndTell(await largeLevel(side, 2), join(cwd, 'a.json'), {})
    await writeAndTell(await template('strategy', { cols: side, rows: side }), join(cwd, 's.json'), {})
    writeFileSync(join(cwd, 'a.ldtk'), ldtkProject(side))
    const jobs = [
      'a.ldtk f.json',
      'a.json b.tmj',
      'b.tmj c.json',
      'a.json b.tscn',
      'a.json b.bin',
      'b.bin d.json',
      'a.json b.xlsx',
      's.json s.bin',
      's.bin s.csv',
      's.csv t.bin',
      's.bin s.xlsx',
      's.xlsx u.bin',
    ]
    for (const job of jobs)
      report(`${side}² convert ${job}`, 's', run(cwd, ours('convert', ...job.split(' ')), 1).seconds)
    for (const script of ['maze', 'cave'])
      report(
        `${side}² run ${script}`,
        's',
        run(
          cwd,
          ours('run', join(process.cwd(), `levels/scripts/${script}.js`), 'a.json', '--out', 'e.json'),
          1,
        ).seconds,
      )
  }
})
