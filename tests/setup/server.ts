import { execFile, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { joinRoom } from '../../server/library.ts'
import { installed } from './installed.ts'

export const MAIN = resolve('dist/node/main.js')

export const has = (program) => installed(program, spawnSync(program, ['--version']).error === undefined)

/** A folder that goes when the test ends. */
export function folder() {
  const path = mkdtempSync(join(tmpdir(), 'tileroom-'))
  // A killed server's jobs may still be writing there.
  onTestFinished(() => vi.waitFor(() => rmSync(path, { recursive: true, force: true }), 20_000))
  return path
}

export const tileroom = (args, options = {}) =>
  new Promise<{ code; out; err }>((done) =>
    execFile(process.execPath, [MAIN, ...args], options, (error, out, err) =>
      done({ code: error?.code ?? 0, out, err }),
    ),
  )

/** What a test does to a server, wherever it runs. */
export function clientOf(origin, levels = '') {
  const api = (path, key?, init: RequestInit = {}) =>
    fetch(`${origin}/api${path}`, {
      ...init,
      headers: { ...(key && { Authorization: `Bearer ${key}` }), ...(init.headers as object) },
    })
  const post = (path, key, body) =>
    api(path, key, { method: 'POST', body: body instanceof FormData ? body : JSON.stringify(body) })
  async function create(body: object = { template: 'tank-1' }) {
    const response = await post('/rooms', undefined, body)
    if (response.status !== 201) throw new Error(await response.text())
    const { id, keys } = await response.json()
    const link = (role = 'edit') => `${origin}/r/${id}#${keys[role]}`
    async function enter(role = 'edit') {
      const room = await joinRoom(link(role))
      onTestFinished(() => room.leave())
      return room
    }
    return {
      id,
      keys,
      link,
      join: enter,
      path: `/rooms/${id}`,
      get: (path) => api(`/rooms/${id}${path}`, keys.view),
    }
  }
  const levelFile = (name) =>
    existsSync(join(levels, name)) ? JSON.parse(readFileSync(join(levels, name), 'utf8')) : undefined
  return { origin, levels, api, post, create, levelFile }
}

/** The built command, as a process of its own. `under` is a command that runs it, such as `prlimit`. */
export async function serve({
  root = folder(),
  port = 0,
  args = [] as string[],
  under = [] as string[],
} = {}) {
  const [data, levels] = [join(root, 'data'), join(root, 'levels')]
  const [program, ...before] = [...under, process.execPath]
  const child = spawn(program, [
    ...before,
    MAIN,
    'serve',
    '--port',
    String(port),
    '--data',
    data,
    '--levels',
    levels,
    ...args,
  ])
  const exited = once(child, 'exit')
  let log = ''
  async function stop(signal: NodeJS.Signals = 'SIGTERM') {
    child.kill(signal)
    return (await exited)[0]
  }
  onTestFinished(() => stop('SIGKILL'))
  const origin = await new Promise<string>((ready, fail) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        const [url] = /http:\/\/[\w.]+:\d+/.exec((log += text)) ?? []
        if (url) ready(url)
      })
    }
    void exited.then(() => fail(new Error(log)))
  })
  const again = (more = {}) => serve({ root, args, port: Number(new URL(origin).port), ...more })
  const hostKey = async () => (await tileroom(['host-link', '--data', data])).out.trim().split('=')[1]
  return { ...clientOf(origin, levels), root, data, child, stop, again, hostKey, log: () => log }
}

export function form(files, fields = {}) {
  const body = new FormData()
  for (const [name, value] of Object.entries<string>(fields)) body.set(name, value)
  for (const [name, bytes] of Object.entries<BlobPart>(files)) body.append('files', new Blob([bytes]), name)
  return body
}
