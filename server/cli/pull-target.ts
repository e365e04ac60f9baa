import { extname, resolve } from 'node:path'
import type { Bundle } from '../../shared/level/bundle.ts'
import type { Level } from '../../shared/level/level.ts'
import type { PictureSource } from '../../shared/level/picture.ts'
import { MapFile } from '../../shared/merging/map-file.ts'
import { merge } from '../../shared/merging/merge.ts'
import { UserError, type Message } from '../../shared/messages/message.ts'
import { FilesIn } from '../files/read.ts'
import { writeFiles } from '../files/write.ts'
import { platform } from '../platform.ts'
import { filesFor, rootOf, type Flags } from './files.ts'
import { readLocalMap, type LocalMap } from './local-map.ts'
import { markAsFromRoom } from './pulled-files.ts'
import { warn } from './report.ts'
import { refuse } from './sync-messages.ts'
import { readTrack, writeTrack, type Track } from './track.ts'

/** What a pull may ask of a room. It sends nothing. */
export interface RoomReader {
  id: string
  picture: PictureSource
  /** The versions that a file with this record may have come from. None if that is unknown. */
  bases(recorded: string | undefined): Promise<{ possible: string[]; imported?: string }>
  version(id: string): Promise<Level>
}

const orNothing = (error: unknown): undefined => {
  if (!(error instanceof UserError)) throw error
}

/** One writing of a room's map over whatever is on the disk. It reads and writes only inside the root. */
export class PullTarget {
  private readonly root: string
  private readonly main: string
  private track: Track | undefined
  private present: Promise<LocalMap | undefined> | undefined
  private spare: Promise<boolean> | undefined

  constructor(
    private readonly room: RoomReader,
    private readonly bundle: Bundle,
    private readonly file: string,
    private readonly flags: Flags,
  ) {
    this.root = rootOf(file, flags)
    this.main = resolve(file)
  }

  /** Resolves with what could not be carried. */
  async write(base: string): Promise<Message[]> {
    const { room, root, main, flags } = this
    this.track = await readTrack(main, room.id)
    const destination = {
      files: new FilesIn(root, root),
      isTheirs: (path: string) => this.isTheirs(resolve(root, path)),
    }
    const { files, notes } = await filesFor(this.bundle, this.file, flags, destination)
    await markAsFromRoom(main, root, async () => (await this.presentMap())?.outside ?? [])
    const hashes = await writeFiles(root, files, (path, present) => this.enforceReplaceable(path, present))
    // A layer's own CSV file can be pushed by itself.
    for (const [path, hash] of hashes)
      if (path !== main && extname(path) === extname(main))
        await writeTrack(path, room.id, { base, hashes: { [path]: hash } })
    const all = { ...this.track?.hashes, ...Object.fromEntries(hashes) }
    await writeTrack(main, room.id, { base, hashes: all, root, layer: flags.option?.layer })
    return notes
  }

  private presentMap(): Promise<LocalMap | undefined> {
    const { layer } = this.flags.option ?? {}
    const options = layer === undefined ? undefined : { layer }
    return (this.present ??= readLocalMap(this.file, this.root, this.flags.to, options).catch(orNothing))
  }

  private async isTheirs(path: string): Promise<boolean> {
    const { hashes = {}, outside = [] } = (await this.presentMap()) ?? {}
    return outside.includes(path) || (path in hashes && hashes[path] !== this.track?.hashes[path])
  }

  /** A file that this machine did not write may go only if it is the map's, and the room has all that is in it. */
  private async enforceReplaceable(path: string, present: string): Promise<void> {
    const own = await readTrack(path, this.room.id)
    if (this.flags.force || [this.track, own].some((track) => track?.hashes[path] === present)) return
    const map = await this.presentMap()
    if (path !== this.main && !map?.hashes[path])
      throw own ? refuse('file-changed', { path, map: path }) : refuse('not-ours', { path })
    if (map && (await (this.spare ??= this.roomHasAllOf(map).catch((error) => orNothing(error) ?? false))))
      return
    if (map?.warning) warn(map.warning)
    throw refuse('file-changed', { path: path === this.main ? this.file : path, map: this.file })
  }

  private async roomHasAllOf({ upload, options }: LocalMap): Promise<boolean> {
    const { level } = this.bundle
    let slot = level.tilesets.at(-1)?.slot ?? 0
    const file = await MapFile.open({
      upload,
      options,
      platform,
      pictures: this.room.picture,
      newSlot: () => ++slot,
    })
    const addsNothingTo = async (base: Level) => {
      const { changes, conflicts } = merge(level, await file.forkFrom(base, level))
      return changes + conflicts.length === 0
    }
    if (await addsNothingTo(level).catch(orNothing)) return true
    if (file.isLiveCopy) return false
    const { possible, imported } = await this.room.bases(this.track?.base)
    // The very file that the room began as is only behind, and History keeps it for ever.
    if (imported && !this.track && (await addsNothingTo(await this.room.version(imported)).catch(orNothing)))
      return true
    for (const id of possible) if (!(await addsNothingTo(await this.room.version(id)))) return false
    return possible.length > 0
  }
}
