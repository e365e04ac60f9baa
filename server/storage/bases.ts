import { storable, type Store } from './store.ts'
import { addVersion, newVersion, type StoredVersion } from './versions.ts'

/*
 * Every state of a map that leaves as a file is kept as a base, so that the file can be merged when it returns.
 * A base is named after its holder: `export`, `level`, `pull PLACE` or `push PLACE`. A pull may still
 * decline to write, so its base is named `offer PLACE` until it has.
 */

/** Says that the first version was made here. Any other room began as a file that someone may still have. */
const TEMPLATE = 'template'

export const markAsTemplate = (store: Store, room: string, root: string): Promise<void> =>
  addVersion(store, room, newVersion(root, 'base', TEMPLATE), new Map())

const isMark = ({ reason, name }: StoredVersion) => reason === 'base' && name === TEMPLATE

/** The first version, if the room began as a file. */
export const importedVersion = (versions: readonly StoredVersion[]): StoredVersion | undefined =>
  versions.some(isMark) ? undefined : versions.find(({ reason }) => reason === 'created')

export async function markAsWritten(store: Store, room: string, root: string, place: string): Promise<void> {
  const update = "UPDATE versions SET name = ? WHERE room = ? AND root = ? AND reason = 'base' AND name = ?"
  await store.rows(update, `pull ${place}`, room, storable(root), `offer ${place}`)
}

export interface StoredState extends Pick<StoredVersion, 'id' | 'root' | 'createdAt'> {
  /** All the versions that hold it. */
  ids: string[]
  /** Whether a file was written from it, and whether it was read from one. */
  wasWritten: boolean
  wasRead: boolean
}

/** Each state that some version holds, the newest first. The versions in `without` do not count. */
export function statesOf(versions: readonly StoredVersion[], without: readonly string[] = []): StoredState[] {
  const imported = importedVersion(versions)
  const states = new Map<string, StoredState>()
  for (const { id, root, createdAt, reason, name } of versions.filter(
    (one) => !isMark(one) && !without.includes(one.id),
  )) {
    const state = states.get(root) ?? { id, root, createdAt, ids: [], wasWritten: false, wasRead: false }
    const isRead = reason === 'base' ? name.startsWith('push') : id === imported?.id
    state.ids.push(id)
    state.wasRead ||= isRead
    state.wasWritten ||= reason === 'base' && !isRead && !name.startsWith('offer')
    states.set(root, state)
  }
  return [...states.values()]
}

/** A base goes by its root, and a version by its id. */
export const stateNamed = <State extends StoredState>(
  states: readonly State[],
  name: string,
): State | undefined => states.find(({ root, ids }) => root === name || ids.includes(name))
