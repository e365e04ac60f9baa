import { encodeFork } from '../../shared/connection/fork.ts'
import { openDocument } from '../../shared/document/stored.ts'
import { NO_FILES, readLevel, writeLevel } from '../../shared/formats/convert.ts'
import type { FormatEntry } from '../../shared/formats/formats.ts'
import { refuse } from '../../shared/formats/messages.ts'
import { bytesOf } from '../../shared/formats/output.ts'
import { filesOf, readUpload, type Upload } from '../../shared/formats/upload.ts'
import { extentOf, movedTo } from '../../shared/level/extent.ts'
import type { Level } from '../../shared/level/level.ts'
import { align } from '../../shared/merging/align.ts'
import { difference } from '../../shared/merging/difference.ts'
import { platform } from '../platform.ts'
import { levelOf } from '../storage/pages.ts'
import type { Blobs } from '../storage/store.ts'
import { readForm, type Form } from './create.ts'
import type { Source } from './export.ts'

interface Comparison extends Source {
  form: Form
  /** The versions that the file may have come from, newest first. */
  roots: string[]
  pages: Blobs
  /** Slots set aside for the file's new tilesets. */
  slots: number[]
}

async function filesFor(
  level: Level,
  format: FormatEntry,
  path: string,
  pictures: Blobs,
  options = {},
): Promise<Upload> {
  const writing = {
    level,
    pictures: async (hash: string) => pictures.get(hash),
    path,
    files: NO_FILES,
    options,
    platform,
  }
  return new Map((await writeLevel(format, writing)).files.map((file) => [file.path, bytesOf(file.data)]))
}

/** Reads a file, and finds the version that it differs least from. If it needs more slots, it says how many. */
export async function compare({ form, updates, pictures, roots, pages, slots }: Comparison) {
  const { upload, options } = await readForm(form)
  let file = await readUpload(upload, options, platform)
  const { format, path } = file
  const reread = (files: Upload, main: string) =>
    readLevel({ path: main, bytes: files.get(main)!, files: filesOf(files), options, platform }, format.id)
  // The room has the tilesets and pictures that the person did not send again.
  if (file.missing.length && format.writes) {
    const held = await filesFor(
      openDocument(...updates).level,
      format,
      'held/map',
      pictures,
      format.options?.includes('tilesets') ? { tilesets: 'kept' } : {},
    )
    file = await readUpload(upload, { ...options, map: path }, platform, filesOf(held))
  }

  const fit = (level: Level, base: Level, newSlot: () => number) => {
    const { x, y } = extentOf(base)
    const lostOrigin = level.bounds?.x === 0 && level.bounds.y === 0 && (x !== 0 || y !== 0)
    return align(lostOrigin ? movedTo(level, { x, y }) : level, base, newSlot)
  }
  let closest: { base: Level; distance: number } | undefined
  for (const root of roots) {
    const base = levelOf(root, pages)
    const { cells, fields } =
      roots.length > 1
        ? difference(
            base,
            fit(file.level, base, () => 0),
          )
        : { cells: 0, fields: 0 }
    if (cells + fields < (closest?.distance ?? Infinity)) closest = { base, distance: cells + fields }
  }
  const { base } = closest!
  const mainName = path.replace(/.*\//, '')
  const written = format.writes && (await reread(await filesFor(base, format, mainName, pictures), mainName))
  const stillMissing =
    file.missing.length > (written ? written.missing.length : 0) && !format.picturesOptional
  if (stillMissing) throw refuse('missing-files', { names: file.missing.join(', ') })
  let needed = 0
  const theirs = fit(file.level, base, () => slots[needed++] ?? 0)
  if (needed > slots.length) return { needed }
  const seen = written ? fit(written.level, base, () => 0) : base
  return { fork: encodeFork({ base, seen, theirs }), pictures: file.pictures }
}
