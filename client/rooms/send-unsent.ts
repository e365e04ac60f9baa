import { Connection } from '../../shared/connection/connection.ts'
import { roomLink } from '../../shared/connection/link.ts'
import { rememberRoom, type KnownRoom } from './known-rooms.ts'
import { LocalCopy } from './local-copy.ts'
import { UnsentWork } from './unsent-work.ts'

/** Resolves once the server has confirmed the edits, or it is clear that it will not just now. */
function editsSettled(connection: Connection): Promise<void> {
  return new Promise((resolve) =>
    connection.onChange(() => {
      const { state, unsaved, status } = connection
      if (state === 'online' ? !unsaved || status?.failing : state !== 'connecting') resolve()
    }),
  )
}

/** False if the server does not take the key. */
async function sendWith(copy: LocalCopy, key: string): Promise<boolean> {
  const connection = new Connection(roomLink({ origin: location.origin, id: copy.id, key }), {
    doc: copy.doc,
  })
  connection.awareness.setLocalState(null)
  const work = new UnsentWork(connection, copy)
  await editsSettled(connection)
  await work.outbox.send()
  const { refusal } = connection
  work.dispose()
  connection.leave()
  return refusal?.code !== 'badKey'
}

/** One try at sending this browser's copy of a room, unseen by the people in it. What is sent loses its mark. */
export async function sendUnsent(room: KnownRoom): Promise<void> {
  const copy = await new LocalCopy(room.id).open()
  try {
    if (!copy.loadedMarks) return
    if (!copy.hasMap && copy.loadedMarks.size === 0) return void rememberRoom(room.id, { marksUnsent: true })
    // The owner key may have been replaced on another device.
    for (const key of [room.keys.owner, room.keys.edit]) if (key && (await sendWith(copy, key))) return
  } finally {
    copy.dispose()
  }
}
