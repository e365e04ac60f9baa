import { spawnSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'vitest'
import { writeAndTell } from '../../server/cli/files.ts'
import { template } from '../setup/levels.ts'
import { folder, MAIN } from '../setup/server.ts'
import { largeLevel, percentile, report } from './bench.ts'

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

test('rendering a 256×256 two-layer map', async () => {
  const cwd = folder()
  await writeAndTell(await largeLevel(256, 2), join(cwd, 'a.tmx'), {})
  report(
    'render, time',
    's',
    run(cwd, ours('render', 'a.tmx', 'b.png')).seconds,
    run(cwd, ['tmxrasterizer', 'a.tmx', 'c.png']).seconds,
    'tmxrasterizer',
  )
  report(
    'render, size',
    'MB',
    statSync(join(cwd, 'b.png')).size / 1e6,
    statSync(join(cwd, 'c.png')).size / 1e6,
    'tmxrasterizer',
  )
})

test('every format and example script through the command, at two sizes', async () => {
  for (const side of [160, 512]) {
    const cwd = folder()
    await writeAndTell(await largeLevel(side, 2), join(cwd, 'a.json'), {})
    await writeAndTell(await template('strategy', { cols: side, rows: side }), join(cwd, 's.json'), {})
    const jobs = [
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
