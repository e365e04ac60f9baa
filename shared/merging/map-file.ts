import { basename } from 'pathe'
import { NO_FILES, readLevel, writeLevel } from '../formats/convert.ts'
import type { Files, Imported, Options, Platform } from '../formats/format.ts'
import { refuse as refuseFile } from '../formats/messages.ts'
import { bytesOf } from '../formats/output.ts'
import { filesOf, readUpload, type Upload } from '../formats/upload.ts'
import { extentOf } from '../level/extent.ts'
import { movedTo } from '../geometry/moved.ts'
import { allLayers, cellLayers, findLayer } from '../level/layer.ts'
import { pictureHashes, type Level } from '../level/level.ts'
import type { PictureSource } from '../level/picture.ts'
import { align, lastingId, NewNames } from './align.ts'
import type { Fork } from './merge.ts'
import { refuse } from './messages.ts'
import { asResaved } from './resaved.ts'
import { sheetFork } from './sheet-fork.ts'

interface Setting {
  upload: Upload
  options: Options
  platform: Platform
  /** The room's. */
  pictures: PictureSource
  newSlot: () => number
}

/** The levels folder and the `level` route name a picture's file after its hash. */
const LIVE_PICTURE = /"([0-9a-f]{12})[0-9a-f]{52}"\s*:\s*"pictures\/[^"]*\1/

const SAVED_BY_TILED = ['tmx', 'tmj']

const namesOf = (paths: string[]) => new Set(paths.map((path) => basename(path)))

/** A map's file with those that came with it, to be compared with versions of a room. */
export class MapFile {
  private readonly names: NewNames
  private readonly text: string

  private constructor(
    private readonly setting: Setting,
    readonly read: Awaited<ReturnType<typeof readUpload>>,
  ) {
    this.names = new NewNames(setting.newSlot)
    this.text = read.format.id === 'level' ? new TextDecoder().decode(read.bytes) : ''
  }

  static async open(setting: Setting): Promise<MapFile> {
    return new MapFile(setting, await readUpload(setting.upload, setting.options, setting.platform))
  }

  /** Whether it is a copy of a file that follows every edit. No base is kept for those. */
  get isLiveCopy(): boolean {
    return LIVE_PICTURE.test(this.text)
  }

  /** Level JSON with no pictures, such as a board, is the same in the levels folder as in an export. */
  get mayBeLiveCopy(): boolean {
    return this.text !== '' && !/"[0-9a-f]{64}"/.test(this.text)
  }

  private get isWholeLevel(): boolean {
    return /"version"\s*:\s*"?2/.test(this.text)
  }

  /** Whether its format keeps the ids of layers, and it has none of a level's. */
  hasForeignIds(level: Level): boolean {
    const ids = this.isWholeLevel ? allLayers(this.read.level).flatMap((one) => lastingId(one) ?? []) : []
    return ids.length > 1 && !ids.some((id) => findLayer(level, id))
  }

  /** The file as a change to a base. See `align` for `room`. */
  async forkFrom(base: Level, room?: Level): Promise<Fork> {
    const { path, format, level } = this.read
    const written = format.writes && (await this.roundTrip(base))
    if (format.options?.includes('layer') && level.layers[0]?.id.startsWith('sheet-')) {
      const sheetNames = written ? cellLayers(written.level).map(({ name }) => name) : []
      return sheetFork(
        { level: movedTo(level, cornerOf(base)), path, layer: this.setting.options.layer, sheetNames },
        base,
        this.names,
      )
    }
    const file = written ? await this.completed(written, base) : this.read
    this.enforceWhole(file, written ? written.missing : [])
    const lostOrigin = !!written && JSON.stringify(cornerOf(written.level)) !== JSON.stringify(cornerOf(base))
    const placed = (one: Level) => (lostOrigin && one.bounds ? movedTo(one, cornerOf(base)) : one)
    const theirBase = written ? align(placed(written.level), base, new NewNames(() => -1)) : base
    const stray =
      cellLayers(theirBase).find(({ id }) => !findLayer(base, id)) ??
      theirBase.tilesets.find(({ slot }) => slot < 0)
    if (stray) throw refuse('untraceable', { format: format.id, name: stray.name })
    const theirs = align(placed(file.level), base, this.names, room)
    return {
      base,
      theirBase: SAVED_BY_TILED.includes(format.id) ? asResaved(theirBase, theirs) : theirBase,
      theirs,
    }
  }

  /** A level as it reads after being written in this file's format, and the files that this took. */
  private async roundTrip(level: Level): Promise<Imported & { files: Files }> {
    const { pictures, platform, options } = this.setting
    const { format } = this.read
    const path = basename(this.read.path)
    const version = this.isWholeLevel ? '2.0' : '1.0'
    const writing = {
      level,
      pictures,
      path,
      files: NO_FILES,
      options: { tilesets: 'kept', version },
      platform,
    }
    const written = new Map(
      (await writeLevel(format, writing)).files.map((file) => [file.path, bytesOf(file.data)]),
    )
    const files = filesOf(written)
    return {
      ...(await readLevel({ path, bytes: written.get(path)!, files, options, platform }, format.id)),
      files,
    }
  }

  /** The base has the tilesets and pictures that the person did not send again. */
  private async completed({ files }: { files: Files }, base: Level): Promise<Imported> {
    if (this.read.missing.length === 0) return this.read
    const { upload, options, platform, pictures } = this.setting
    const read = async (path: string) => {
      const hash = pictureHashes(base).find((one) => path.includes(one.slice(0, 12)))
      return hash ? pictures(hash) : files.read(path)
    }
    return readUpload(upload, { ...options, map: this.read.path }, platform, { read })
  }

  private enforceWhole({ missing }: Imported, missingInBase: string[]): void {
    const excused = namesOf(missingInBase)
    const lacking = missing.filter((path) => !excused.has(basename(path)))
    if (lacking.length > 0 && !this.read.format.picturesOptional)
      throw refuseFile('missing-files', { names: lacking.join(', ') })
  }
}

function cornerOf(level: Level) {
  const { x, y } = extentOf(level)
  return { x, y }
}
