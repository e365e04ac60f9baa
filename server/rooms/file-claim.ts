import { access, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { replaceFile } from '../files/replace.ts'
import { safeName } from '../../shared/formats/output.ts'
import { randomId } from '../../shared/level/id.ts'
import { jsonHashes } from '../files/json-hashes.ts'
import { hashOfFile } from '../files/write.ts'
import {
  addClaim,
  claimsOf,
  foldName,
  removeClaim,
  updateClaim,
  type Claim,
  type WrittenFile,
} from '../storage/file-claims.ts'
import { storable, type RoomRecord } from '../storage/store.ts'
import type { Services } from './services.ts'
import { WrittenNote } from './written-note.ts'

export const exists = (path: string): Promise<boolean> =>
  access(path).then(
    () => true,
    () => false,
  )

interface Chosen {
  claim: Claim
  /** The hash of the file that is there now, or empty. */
  present: string
}

/** Which file in the levels folder is a room's. It replaces and removes only what the room itself wrote. */
export class FileClaim {
  /** Two only while the file is moving to a new name. */
  private claims: Claim[] = []
  private readonly note: WrittenNote
  private noted: WrittenFile[] = []

  constructor(
    private readonly services: Services,
    private readonly room: string,
  ) {
    this.note = new WrittenNote(services.levels, room)
  }

  get name(): string | undefined {
    return this.claims.at(-1)?.name
  }

  /** The file that was the room's until someone changed what it holds. */
  get leftAlone(): string | undefined {
    const { name, leftAlone } = this.claims.at(-1) ?? {}
    return leftAlone?.name === name ? undefined : leftAlone?.name
  }

  async load(): Promise<this> {
    this.claims = await claimsOf(this.services.store, this.room)
    return this
  }

  /** Moves a finished temporary file into place. Its hashes are recorded before anything is replaced. */
  async place(temporary: string, title: string, hash: string, record: RoomRecord): Promise<void> {
    const next = `${hash} ${(await jsonHashes(temporary)).content}`
    this.noted = await this.note.read()
    const { claim, present } = await this.choose(title, next)
    claim.hashes = `${present} ${next}`
    await updateClaim(this.services.store, record, claim)
    await this.note.write(claim, this.noted)
    if (present && next.includes(present)) await rm(temporary, { force: true })
    else await replaceFile(temporary, this.pathOf(claim))
    await this.release(this.claims.filter((other) => other !== claim))
  }

  /** For a room that is deleted. */
  async releaseAll(): Promise<void> {
    this.noted = await this.note.read()
    await this.release(this.claims)
    await this.note.remove()
  }

  /** The file that was left alone if it is the room's again, or else the room's file, or else a new one. */
  private async choose(title: string, next: string): Promise<Chosen> {
    const claim = this.claims.findLast((one) => one.title === storable(title))
    const former = claim?.leftAlone && (await this.take({ ...claim.leftAlone, title: claim.title }))
    if (former) return former
    const present = claim && (await this.recognise(claim, next))
    if (claim && present !== undefined) return { claim, present }

    const leftAlone = claim && (claim.leftAlone ?? { name: claim.name, hashes: claim.hashes })
    const stem = safeName(title)
    await this.release(
      this.claims.filter((one) => one === claim || foldName(one.name) === foldName(`${stem}.json`)),
    )
    // Past the first few, counting up would take as long as there are maps of this name.
    const copies = [2, 3, 4, 5, 6, 7, 8, 9, this.room, `${this.room}-${randomId()}`]
    for (const name of [`${stem}.json`, ...copies.map((copy) => `${stem} (${copy}).json`)]) {
      const chosen = await this.take({ name, title: storable(title), hashes: '', leftAlone })
      if (chosen) return chosen
    }
    throw new Error('no name is free')
  }

  /** Undefined if another room has the name, or the file there is someone else's. */
  private async take(claim: Claim): Promise<Chosen | undefined> {
    const present = await this.recognise(claim)
    if (present === undefined || !(await addClaim(this.services.store, this.room, claim))) return undefined
    this.claims.push(claim)
    return { claim, present }
  }

  private async release(claims: Claim[]): Promise<void> {
    for (const claim of claims) {
      if (await this.recognise(claim)) await rm(this.pathOf(claim), { force: true })
      await removeClaim(this.services.store, this.room, claim)
      this.claims = this.claims.filter((other) => other !== claim)
    }
  }

  /** The hash by which a file is known to be the room's. Empty if there is no file, and undefined if it is someone else's. */
  private async recognise(file: WrittenFile, next = ''): Promise<string | undefined> {
    const path = this.pathOf(file)
    const noted = this.noted.find(({ name }) => name === file.name)?.hashes ?? ''
    const known = `${file.hashes} ${noted} ${next}`.split(' ').filter(Boolean)
    if (known.length === 0) return (await exists(path)) ? undefined : ''
    const exact = await hashOfFile(path)
    if (!exact || known.includes(exact)) return exact ?? ''
    const { content, withLineFeeds } = await jsonHashes(path).catch(() => ({
      content: '',
      withLineFeeds: '',
    }))
    return [content, withLineFeeds].find((hash) => known.includes(hash))
  }

  private pathOf({ name }: WrittenFile): string {
    return join(this.services.levels, name)
  }
}
