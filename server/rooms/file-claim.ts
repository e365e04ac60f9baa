import { access, rename, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { safeName } from '../../shared/formats/output.ts'
import { hashOfFile } from '../files/write.ts'
import type { Statement } from '../storage/sql.ts'
import { storable } from '../storage/store.ts'
import type { Services } from './services.ts'

/** A name in the levels folder that the store has given to a room. */
interface Claim {
  name: string
  /** The map name that it was chosen for. */
  title: string
  /** What the room last wrote there, and was about to. A file with any other hash is someone else's. */
  hashes: string
}

/** Some disks take names that differ only in case for one file. */
const fold = (name: string) => name.toLowerCase()

export const putClaim = (room: string, { name, title, hashes }: Claim): Statement => [
  'INSERT INTO files VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING name',
  fold(name),
  name,
  room,
  storable(title),
  hashes,
]

export const exists = (path: string): Promise<boolean> =>
  access(path).then(
    () => true,
    () => false,
  )

/** Which file in the levels folder is a room's. It replaces and removes only what the room itself wrote. */
export class FileClaim {
  /** Two only while the file is moving to a new name. */
  private claims: Claim[] = []
  private lastSeen = { stamp: '', hash: '' }

  constructor(
    private readonly services: Services,
    private readonly room: string,
  ) {}

  get name(): string | undefined {
    return this.claims.at(-1)?.name
  }

  async load(): Promise<this> {
    this.claims = (await this.services.store.rows(
      'SELECT name, title, hashes FROM files WHERE room = ?',
      this.room,
    )) as unknown as Claim[]
    return this
  }

  /** Moves a finished temporary file into place. `record` must store its statement before anything is replaced. */
  async place(
    temporary: string,
    title: string,
    hash: string,
    record: (...statements: Statement[]) => Promise<void>,
  ): Promise<void> {
    let claim = this.claims.find((one) => one.title === storable(title))
    let present = claim && (await this.presentHash(claim))
    if (claim && present && present !== hash && !claim.hashes.includes(present))
      [claim, present] = [undefined, undefined]
    if (!claim) {
      await this.release(this.claims.filter(({ name }) => fold(name) === fold(`${safeName(title)}.json`)))
      claim = await this.claim(title)
    }
    claim.hashes = `${present ?? ''} ${hash}`
    await record([
      'UPDATE files SET hashes = ? WHERE folded_name = ? AND room = ?',
      claim.hashes,
      fold(claim.name),
      this.room,
    ])
    if (present === hash) await rm(temporary, { force: true })
    else await rename(temporary, this.pathOf(claim))
    this.lastSeen = { stamp: await this.stampOf(claim), hash }
    await this.release(this.claims.filter((other) => other !== claim))
  }

  async release(claims = this.claims): Promise<void> {
    for (const claim of claims) {
      const present = await this.presentHash(claim)
      if (present && claim.hashes.includes(present)) await rm(this.pathOf(claim), { force: true })
      await this.services.store.rows(
        'DELETE FROM files WHERE folded_name = ? AND room = ?',
        fold(claim.name),
        this.room,
      )
      this.claims = this.claims.filter((other) => other !== claim)
    }
  }

  private async claim(title: string): Promise<Claim> {
    // Past the first few, counting up would take as long as there are maps of this name.
    for (const suffix of [
      '',
      ...[2, 3, 4, 5, 6, 7, 8, 9].map((copy) => ` (${copy})`),
      ` (${this.room})`,
      ` (${this.room}-${Date.now()})`,
    ]) {
      const claim = { name: `${safeName(title)}${suffix}.json`, title: storable(title), hashes: '' }
      if (
        (await exists(this.pathOf(claim))) ||
        (await this.services.store.rows(...putClaim(this.room, claim))).length === 0
      )
        continue
      this.claims.push(claim)
      return claim
    }
    throw new Error('no name is free')
  }

  private pathOf({ name }: Claim): string {
    return join(this.services.levels, name)
  }

  private async stampOf(claim: Claim): Promise<string> {
    const found = await stat(this.pathOf(claim)).catch(() => undefined)
    return `${claim.name} ${found?.ino} ${found?.size} ${found?.ctimeMs}`
  }

  private async presentHash(claim: Claim): Promise<string | undefined> {
    return (await this.stampOf(claim)) === this.lastSeen.stamp
      ? this.lastSeen.hash
      : hashOfFile(this.pathOf(claim))
  }
}
