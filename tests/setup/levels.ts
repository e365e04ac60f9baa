import { platform } from '../../server/platform.ts'
import { formatNamed, NO_FILES, writeLevel } from '../../shared/formats/convert.ts'
import { bytesOf } from '../../shared/formats/output.ts'
import { readUpload } from '../../shared/formats/upload.ts'
import { templates } from '../../shared/kits/kits.ts'
import { eachPainted } from '../../shared/level/cells.ts'
import { cellLayers } from '../../shared/level/layer.ts'

export const template = async (id, request = {}) =>
  (await templates.find((one) => one.id === id)!.load())(request, platform)

export const read = (files, options = {}) =>
  readUpload(
    new Map(Object.entries<string | Uint8Array>(files).map(([name, data]) => [name, Buffer.from(data)])),
    options,
    platform,
  )

export async function write({ level, pictures }, id, options = {}) {
  const format = formatNamed(id)
  const writing = {
    level,
    pictures: async (hash) => pictures.get(hash),
    path: `map.${format.extensions[0]}`,
    files: NO_FILES,
    options,
    platform,
  }
  const { files, notes } = await writeLevel(format, writing)
  const written = Object.fromEntries(files.map(({ path, data }) => [path, Buffer.from(bytesOf(data))]))
  return { files: written, main: written[writing.path], notes: notes.map(({ text }) => text.en) }
}

/** A level as plain data, with only the cells that it shows. */
export function plain(level) {
  const cells = cellLayers(level).map(({ id }) => {
    const list: number[] = []
    eachPainted(level, id, (...cell) => list.push(...cell))
    return list
  })
  return JSON.parse(JSON.stringify({ ...level, cells }))
}
