import { openDocument, createDocument } from '../../shared/document/stored.ts'
import type { Options } from '../../shared/formats/format.ts'
import type { Bundle } from '../../shared/level/bundle.ts'
import { readUpload, type Upload } from '../../shared/formats/upload.ts'
import type { TemplateRequest } from '../../shared/kits/kit.ts'
import { templates } from '../../shared/kits/kits.ts'
import { pictureHashes } from '../../shared/level/level.ts'
import type { Message } from '../../shared/messages/message.ts'
import { scriptsOf, sourceOf } from '../../shared/scripting/script.ts'
import * as Y from 'yjs'
import { readLevelFile } from '../files/read.ts'
import { refuse } from '../messages.ts'
import { platform } from '../platform.ts'
import { pagesOf } from '../storage/pages.ts'
import type { Blobs } from '../storage/store.ts'

export interface Form {
  /** In the pieces that it arrived in, since joining them would hold up the relay. */
  body: Uint8Array[]
  type: string
}

/** Files go by their names, which may hold folders. Other fields are options. */
export async function readForm({ body, type }: Form): Promise<{ upload: Upload; options: Options }> {
  const form = await new Response(new Blob(body as Uint8Array<ArrayBuffer>[]), {
    headers: { 'Content-Type': type },
  })
    .formData()
    .catch(() => Promise.reject(refuse('bad-upload')))
  const upload: Upload = new Map()
  const options: Record<string, string> = {}
  for (const [name, value] of form) {
    if (typeof value === 'string') options[name] = value
    else upload.set(value.name, new Uint8Array(await value.arrayBuffer()))
  }
  return { upload, options }
}

/** All that the store needs for a new room. */
function newRoom(
  { level: given, pictures, notes = [], missing = [] }: Bundle & { notes?: Message[]; missing?: string[] },
  name = given.name,
) {
  const update = createDocument({ ...given, name })
  const used = new Set(pictureHashes(given))
  return {
    name,
    update,
    pictures: new Map([...pictures].filter(([hash]) => used.has(hash))),
    nextSlot: (given.tilesets.at(-1)?.slot ?? 0) + 1,
    ...pagesOf({ ...openDocument(update).level, cells: given.cells }, []),
    notes,
    missing,
  }
}

export type NewRoom = ReturnType<typeof newRoom>

export async function fromTemplate({ template: id, ...request }: TemplateRequest & { template: string }) {
  const template = templates.find((one) => one.id === id)
  if (!template) throw refuse('unknown-template', { id, known: templates.map((one) => one.id).join(', ') })
  const bundle = await (await template.load())(request, platform)
  const { width, height } = bundle.level.bounds ?? {}
  if ((request.cols ?? width) !== width || (request.rows ?? height) !== height)
    throw refuse('fixed-size', { id })
  return newRoom(bundle)
}

export async function fromUpload(form: Form) {
  const { upload, options } = await readForm(form)
  const imported = await readUpload(upload, options, platform)
  const accepted = options.placeholders === '1' || (imported.format.picturesOptional && !options.ask)
  return { ...newRoom(imported, options.name), accepted: !!accepted }
}

/** A file in the levels folder. It can reach no file outside that folder. */
export async function fromFile({ path, folder }: { path: string; folder: string }) {
  const imported = await readLevelFile(path, { within: folder })
  return { ...newRoom(imported), plain: imported.format.id === 'level' }
}

/** A copy has the room's scripts, and none of its comments or history. */
export function fromDocument({
  updates,
  pictures,
  name,
}: {
  updates: Uint8Array[]
  pictures: Blobs
  name?: string
}) {
  const { doc, level } = openDocument(...updates)
  const room = newRoom({ level, pictures }, name)
  const copy = openDocument(room.update).doc
  for (const { id, ...script } of scriptsOf(doc).all) {
    scriptsOf(copy).set(id, script)
    sourceOf(copy, id).insert(0, sourceOf(doc, id).toJSON())
  }
  return { ...room, update: Y.encodeStateAsUpdate(copy) }
}
