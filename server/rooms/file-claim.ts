import { access, rename, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { safeName } from '../../shared/formats/output.ts'
import { hashOfFile } from '../files/write.ts'
import { addClaim, claimsOf, foldName, removeClaim, updateClaim, type Claim } from '../storage/file-claims.ts'
import { storable, type RoomRecord } from '../storage/store.ts'
import type { Services } from './services.ts'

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
    this.claims = await claimsOf(this.services.store, this.room)
    return this
  }

  /** Moves a finished temporary file into place. */
  async place(temporary: string, title: string, hash: string, record: RoomRecord): Promise<void> {
    let claim = this.claims.find((one) => one.title === storable(title))
    let present = claim && (await this.presentHash(claim))
    if (claim && present && present !== hash && !claim.hashes.includes(present))
      [claim, present] = [undefined, undefined]
    if (!claim) {
      await this.release(
        this.claims.filter(({ name }) => foldName(name) === foldName(`${safeName(title)}.json`)),
      )
      claim = await this.claim(title)
    }
    claim.hashes = `${present ?? ''} ${hash}`
    await updateClaim(this.services.store, record, claim)
    if (present === hash) await rm(temporary, { force: true })
    else await rename(temporary, this.pathOf(claim))
    this.lastSeen = { stamp: await this.stampOf(claim), hash }
    await this.release(this.claims.filter((other) => other !== claim))
  }

  async release(claims = this.claims): Promise<void> {
    for (const claim of claims) {
      const present = await this.presentHash(claim)
      if (present && claim.hashes.includes(present)) await rm(this.pathOf(claim), { force: true })
      await removeClaim(this.services.store, this.room, claim)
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
      if ((await exists(this.pathOf(claim))) || !(await addClaim(this.services.store, this.room, claim)))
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
