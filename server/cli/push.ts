import { basename } from 'node:path'
import { parseLink } from '../../shared/connection/link.ts'
import { applyComparison, compareFile, keepAsBase } from '../../shared/connection/push.ts'
import type { Problem } from '../../shared/level/problem.ts'
import { mergeCompared, type Comparison } from '../../shared/merging/bases.ts'
import { joinRoom } from '../library.ts'
import { rootOf, type Flags } from './files.ts'
import { readLocalMap, type LocalMap } from './local-map.ts'
import { print, printProblems, warn } from './report.ts'
import { refuse } from './sync-messages.ts'
import { holderOf, readTrack, writeTrack } from './track.ts'

const MOST_DOUBTS_SHOWN = 20

function formOf({ upload, options }: LocalMap): FormData {
  const form = new FormData()
  for (const [name, value] of Object.entries(options)) form.set(name, value)
  for (const [path, bytes] of upload) form.append('files', new Blob([bytes as Uint8Array<ArrayBuffer>]), path)
  return form
}

function stopAt(doubts: Problem[], { reason, suggestions }: Comparison, file: string): never {
  if (reason) warn(reason)
  printProblems(doubts.slice(0, MOST_DOUBTS_SHOWN), file, console.error)
  console.error(`Conflicts: ${doubts.length}.`)
  for (const { id, createdAt, differences } of suggestions)
    console.error(
      `  --base ${id}  ${new Date(createdAt).toLocaleString()}, differences from the file: ${differences}`,
    )
  throw refuse('push-stopped')
}

export async function push(
  file: string,
  link: string,
  flags: Flags & { base?: string; keepRoom?: boolean },
): Promise<void> {
  const { id } = parseLink(link)
  const track = await readTrack(file, id)
  const options = { ...(track?.layer !== undefined && { layer: track.layer }), ...flags.option }
  const map = await readLocalMap(file, rootOf(file, { root: flags.root ?? track?.root }), flags.from, options)
  if (map.warning) warn(map.warning)
  const room = await joinRoom(link)
  const { connection } = room
  try {
    connection.awareness.setLocalStateField('name', basename(file))
    const comparison = await compareFile(connection, formOf(map), { chosen: flags.base, pulled: track?.base })
    const { doubts } = mergeCompared(connection.document.level, comparison)
    if (doubts.length > 0 && !flags.keepRoom) stopAt(doubts, comparison, file)
    const { changes, conflicts } = applyComparison(connection, comparison)
    const { base } = await keepAsBase(connection, comparison, holderOf(file))
    await writeTrack(file, id, {
      ...track,
      base,
      layer: options.layer,
      hashes: { ...track?.hashes, ...map.hashes },
    })
    const kept = [...conflicts, ...doubts]
    printProblems(kept, file)
    print(
      `Changes merged: ${changes}. Conflicts${kept.length ? ", in which the room's side stayed" : ''}: ${kept.length}.`,
    )
  } finally {
    room.leave()
  }
}
