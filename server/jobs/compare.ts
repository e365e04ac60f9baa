import { encodeComparison } from '../../shared/connection/fork.ts'
import { CLAIM_FIELD, claimSchema, downloadKey } from '../../shared/connection/push.ts'
import { Grid } from '../../shared/document/grid.ts'
import type { LevelDocument } from '../../shared/document/level-document.ts'
import { createDocument, openDocument } from '../../shared/document/stored.ts'
import { stemOf } from '../../shared/formats/output.ts'
import { check, parseJson } from '../../shared/formats/text.ts'
import { cellAt, chunkKeyAt, indexInChunk } from '../../shared/level/cells.ts'
import { cellLayers } from '../../shared/level/layer.ts'
import type { Level } from '../../shared/level/level.ts'
import { compareWithRoom } from '../../shared/merging/bases.ts'
import { eachDifference } from '../../shared/merging/difference.ts'
import { MapFile } from '../../shared/merging/map-file.ts'
import type { Fork } from '../../shared/merging/merge.ts'
import { refuse } from '../../shared/merging/messages.ts'
import { platform } from '../platform.ts'
import { pagesOf, versionReader } from '../storage/pages.ts'
import { stateNamed, statesOf } from '../storage/bases.ts'
import type { Blobs } from '../storage/store.ts'
import type { StoredVersion } from '../storage/versions.ts'
import { readForm, type Form } from './create.ts'
import type { Source } from './export.ts'

interface Request extends Source {
  form: Form
  versions: StoredVersion[]
  pages: Blobs
  /** Slots set aside for the file's new tilesets. */
  slots: number[]
}

/** Whether a file changes a cell that has been painted, and is as in the first version again. */
function changesRestoredCell(
  { doc, level }: LevelDocument,
  first: Level,
  { theirBase, theirs }: Fork,
): boolean {
  const grid = new Grid(doc)
  let found = false
  for (const { id } of cellLayers(level)) {
    eachDifference(theirBase.cells, theirs.cells, id, theirs.bounds, (x, y) => {
      const wasPainted = (grid.read(id, chunkKeyAt(x, y))?.writerAt(indexInChunk(x, y)).client ?? 0) !== 0
      found ||= wasPainted && cellAt(level.cells, id, x, y) === cellAt(first.cells, id, x, y)
    })
  }
  return found
}

/** Reads a file, and compares it with each version that it may have come from. If it needs more slots, it says how many. */
export async function compare({ form, updates, pictures, versions, pages, slots }: Request) {
  const { upload, options } = await readForm(form)
  if (options[CLAIM_FIELD] === undefined) throw refuse('old-push')
  const claim = check(claimSchema, parseJson(options[CLAIM_FIELD], CLAIM_FIELD), CLAIM_FIELD)
  let needed = 0
  const newSlot = () => slots[needed++] ?? 0
  const file = await MapFile.open({
    upload,
    options,
    platform,
    pictures: async (hash) => pictures.get(hash),
    newSlot,
  })
  const { format, path } = file.read

  const read = versionReader(pages)
  const states = statesOf(versions, claim.undone).map((state) => ({
    ...state,
    wasFile: state.wasRead || (state.wasWritten && !!format.writes),
    level: () => read(state.root),
  }))
  const key = downloadKey(format.id, stemOf(path))
  const recorded = claim.pulled ?? claim.downloads?.[key]
  const document = openDocument(...updates)
  const comparison = await compareWithRoom(file, document.level, states, {
    chosen: claim.chosen && (stateNamed(states, claim.chosen)?.id ?? claim.chosen),
    recorded: recorded === undefined ? undefined : (stateNamed(states, recorded) ?? null),
    replaced: claim.pulled !== undefined,
    crossesLostStates: (fork) => changesRestoredCell(document, read(versions.at(-1)!.root), fork),
  })
  if (needed > slots.length) return { needed }
  return { answer: encodeComparison(comparison), key, pictures: file.read.pictures }
}

export const basePages = (updates: Uint8Array[]) => pagesOf(openDocument(...updates).level, [])

/** The level alone, with nothing that was ever deleted, and no comments or scripts. */
export const freshDocument = (state: Uint8Array): Uint8Array => createDocument(openDocument(state).level)
