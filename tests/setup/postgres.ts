import { execFileSync, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, existsSync, readdirSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { installed } from './installed.ts'
import { folder } from './server.ts'

const DEBIAN = '/usr/lib/postgresql'
const programs = existsSync(DEBIAN)
  ? readdirSync(DEBIAN)
      .map((version) => join(DEBIAN, version, 'bin'))
      .find((path) => existsSync(join(path, 'initdb')))
  : undefined

export const hasPostgres = installed('PostgreSQL', !!programs)

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await new Promise((done) => server.close(done))
  return port
}

/** A PostgreSQL of the test's own, on loopback. It refuses to run as root. */
export async function postgres() {
  const [data, port] = [folder(), await freePort()]
  const id = (flag) => Number(spawnSync('id', [flag, 'nobody']).stdout)
  const user = process.getuid() === 0 ? { uid: id('-u'), gid: id('-g') } : undefined
  if (user) chownSync(data, user.uid, user.gid)
  const run = (program, ...args) =>
    execFileSync(join(programs, program), ['-D', data, ...args], { ...user, cwd: data, stdio: 'ignore' })
  const control = (action) =>
    run('pg_ctl', action, '-w', '-m', 'immediate', '-o', `-p ${port} -h 127.0.0.1 -k ${data}`)
  run('initdb', '-U', 'tileroom', '-A', 'trust', '-E', 'UTF8', '--no-sync')
  control('start')
  onTestFinished(() => void control('stop'))
  const url = `postgres://tileroom@127.0.0.1:${port}/postgres`
  return {
    url,
    port,
    data,
    user,
    restart: () => control('restart'),
    stop: () => control('stop'),
    start: () => control('start'),
  }
}
