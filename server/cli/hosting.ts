import { networkInterfaces } from 'node:os'
import { resolve } from 'node:path'
import { roomLink } from '../../shared/connection/link.ts'
import type { Role } from '../../shared/connection/protocol.ts'
import { refuse } from '../messages.ts'
import type { Settings } from '../settings.ts'
import { backUp } from '../storage/backup.ts'
import { copyStore } from '../storage/copy-store.ts'
import type { Sql } from '../storage/sql.ts'
import { openSqlite } from '../storage/sqlite.ts'
import { Store } from '../storage/store.ts'
import { print } from './report.ts'

const openPostgres = async (url: string) => (await import('../storage/postgres.ts')).openPostgres(url)

const openSql = async ({ database, data }: Settings, serving: boolean): Promise<Sql> =>
  database ? openPostgres(database) : openSqlite(data, { serving })

function addresses({ host, publicUrl }: Settings, port: number): string[] {
  const everywhere = host === '0.0.0.0' || host === '::'
  const lan = Object.values(networkInterfaces()).flatMap(
    (list) => list?.filter(({ family, internal }) => family === 'IPv4' && !internal) ?? [],
  )
  const names = everywhere
    ? ['localhost', ...lan.map(({ address }) => address)]
    : [host.includes(':') ? `[${host}]` : host]
  return [...(publicUrl ? [publicUrl] : []), ...names.map((name) => `http://${name}:${port}`)]
}

export async function serve(settings: Settings): Promise<void> {
  const { startServer } = await import('../server.ts')
  const { port, hostKey, log, stop } = await startServer(settings, await openSql(settings, true))
  const urls = addresses(settings, port)
  // Anything but a terminal may be a log, and no log may hold a key.
  if (process.stdout.isTTY) {
    print(`Tileroom is running at ${urls.join('  ')}`)
    print(`Level files go to ${resolve(settings.levels)}`)
    print(`Host link, to keep to yourself: ${urls[0]}/#host=${hostKey}`)
  } else
    console.log(
      JSON.stringify({ level: 30, time: Date.now(), urls, msg: `Tileroom is running at ${urls[0]} ` }),
    )
  let stopping: Promise<void> | undefined
  const finish = async () => {
    const saved = await stop()
    if (!saved)
      log.error('The store refused the last edits. Browsers still hold them, and will send them again.')
    process.exit(saved ? 0 : 1)
  }
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void (stopping ??= finish()))
}

/** Works beside a running server, which may be of an older release. */
async function lookIn(settings: Settings, work: (store: Store, origin: string) => unknown): Promise<void> {
  const store = await Store.open(await openSql(settings, false), { upgrade: false })
  try {
    await work(store, settings.publicUrl ?? `http://localhost:${settings.port}`)
  } finally {
    await store.close()
  }
}

export const hostLink = (settings: Settings): Promise<void> =>
  lookIn(settings, ({ hostKey }, origin) => print(`${origin}/#host=${hostKey}`))

/** `room` is an id, or any link to the room, working or not. */
export const replaceKey = (room: string, settings: Settings & { role: Role }): Promise<void> =>
  lookIn(settings, async (store, origin) => {
    const id = /\/r\/([\w-]+)/.exec(room)?.[1] ?? room
    if (!(await store.room(id))) throw refuse('no-room')
    print(roomLink({ origin, id, key: await store.replaceKey(id, settings.role) }))
  })

export function backup(folder: string, { data, database }: Settings): void {
  if (database) throw refuse('use-pg-dump')
  backUp(data, folder)
  print(`Copied. To restore it, serve with --data ${folder}`)
}

export async function copyToPostgres(url: string, { data }: Settings): Promise<void> {
  await openSqlite(data, { serving: false }).close()
  // Taking the server's lock makes sure that nobody edits during the copy.
  const [from, to] = [
    await Store.open(openSqlite(data, { serving: true })),
    await Store.open(await openPostgres(url)),
  ]
  try {
    print(`Rooms copied: ${await copyStore(from, to, 'The database')}.`)
  } finally {
    await Promise.all([from.close(), to.close()])
  }
}
