import { IndexeddbPersistence } from 'y-indexeddb'
import type * as Y from 'yjs'
import { Signal } from '../../shared/signal.ts'
import { copyName } from '../shelf.ts'

const LOAD_MILLISECONDS = 5000

/** The room in this browser's database, so that edits outlive the tab. */
export class LocalCopy {
  /** False until it has loaded, and for good once any write fails. */
  working = false
  readonly changed = new Signal()
  private failed = false

  /** Resolves once what the browser has is in the document, or it is clear that nothing is coming. */
  async open(id: string, doc: Y.Doc): Promise<void> {
    const fail = () => {
      ;[this.failed, this.working] = [true, false]
      this.changed.emit()
    }
    const persistence = new IndexeddbPersistence(copyName(id), doc)
    // Its own listener throws once the database has closed, which would keep the edit from the socket too.
    doc.off('update', persistence._storeUpdate)
    doc.on('update', (update, origin) => {
      try {
        persistence._storeUpdate(update, origin)
      } catch {
        fail()
      }
    })
    const loaded = persistence._db.then(async (database) => {
      for (const name of ['close', 'abort', 'versionchange']) database.addEventListener(name, fail)
      await persistence.whenSynced
      this.working = !this.failed
      this.changed.emit()
    }, fail)
    await Promise.race([loaded, new Promise((resolve) => setTimeout(resolve, LOAD_MILLISECONDS))])
  }
}
