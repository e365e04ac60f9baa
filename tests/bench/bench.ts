import { execSync, spawn } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { onTestFinished } from 'vitest'
import { CellGrid } from '../../shared/level/cells.ts'
import { makeLayer } from '../../shared/level/layer.ts'
import { makeObject } from '../../shared/level/object.ts'
import { seeded } from '../../shared/painting/random.ts'
import { template } from '../setup/levels.ts'
import { freePort } from '../setup/postgres.ts'

const round = (value) => Number(value.toPrecision(3))

/** One line: ours, the peer's, and how many times better ours is. */
export function report(work, unit, ours, peer?, peerName = '') {
  const versus = peer === undefined ? '' : `; ${peerName} ${round(peer)} ${unit}; ratio ${round(peer / ours)}`
  process.stdout.write(`${work}: ${round(ours)} ${unit}${versus}\n`)
}

export const percentile = (values, part) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * part)]

export async function milliseconds(work) {
  const started = performance.now()
  await work()
  return performance.now() - started
}

/** Of all a process's threads, on Linux. */
export function cpuMicroseconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ')
  return (Number(fields[11]) + Number(fields[12])) * 10_000
}

/** Patches of ground with one cell in five scattered, as in a detailed hand-made map. */
export function detailed(side, seed = 1) {
  const random = seeded(seed)
  const patches = Uint8Array.from({ length: 4096 }, () => 1 + Math.floor(random() * 47))
  let noise = seed
  return new Uint32Array(side * side).map((_, i) => {
    noise = (Math.imul(noise, 1_664_525) + 1_013_904_223) >>> 0
    return noise < 2 ** 32 / 5
      ? 1 + ((noise >>> 8) % 47)
      : patches[(((i % side) >> 3) * 31 + (Math.floor(i / side) >> 3) * 977) % 4096]
  })
}

export async function largeLevel(side, layerCount, id = 'topdown') {
  const { level, pictures } = await template(id)
  const [cells, bounds] = [new CellGrid(), { x: 0, y: 0, width: side, height: side }]
  const layers = Array.from({ length: layerCount }, (_, i) =>
    makeLayer('tile', { id: `layer${i}`, name: `Layer ${i}` }),
  )
  layers.forEach((layer, i) =>
    cells.writeRect(
      layer.id,
      bounds,
      detailed(side, i + 1).map((cell) => (i === 0 || cell > 40 ? cell : 0)),
    ),
  )
  return {
    level: { ...level, tilesets: [{ ...level.tilesets[0], tiles: [] }], bounds, cells, layers },
    pictures,
  }
}

export async function crowdedLevel(count) {
  const bundle = await largeLevel(512, 1)
  const objects = Array.from({ length: count }, (_, i) =>
    makeObject({ x: (i * 37) % 8000, y: (i * 91) % 8111, width: 16, height: 16 }),
  )
  bundle.level.layers.push(makeLayer('object', { id: 'objects', name: 'Objects', objects }))
  return bundle
}

/** Starts another sync server, installed for the benchmark alone. */
export async function peerServer(name, flushDelay?) {
  const cwd = resolve('node_modules/.cache/bench-peers')
  if (!existsSync(join(cwd, 'node_modules'))) {
    mkdirSync(cwd, { recursive: true })
    writeFileSync(join(cwd, 'package.json'), '{}')
    execSync('npm install --silent --ignore-scripts @hocuspocus/server@4 @y/websocket-server@0.1.1 yjs@13', {
      cwd,
    })
  }
  const port = await freePort()
  const options = JSON.stringify({ port, address: '127.0.0.1', quiet: true, flushDelay })
  const args =
    name === 'stock'
      ? ['node_modules/@y/websocket-server/src/server.js']
      : [
          '--input-type=module',
          '-e',
          `import { Server } from '@hocuspocus/server'; await new Server(${options}).listen(); console.log('up')`,
        ]
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...process.env, HOST: '127.0.0.1', PORT: String(port) },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  onTestFinished(() => void child.kill('SIGKILL'))
  await new Promise((up) => child.stdout.once('data', up))
  return { child, origin: `http://127.0.0.1:${port}` }
}
