import { createStore, type UseStore } from 'idb-keyval'

/** A store for idb-keyval whose database can be closed again. It is opened when it is first used. */
export class KeyValueStore {
  private readonly store: UseStore
  private state: 'unused' | 'open' | 'closed' = 'unused'

  constructor(database: string, name: string) {
    this.store = createStore(database, name)
  }

  readonly use: UseStore = (mode, work) => {
    if (this.state === 'closed') return Promise.reject(new DOMException('It is closed.', 'AbortError'))
    this.state = 'open'
    return this.store(mode, work)
  }

  /** What was asked of it before is still done. */
  dispose(): void {
    if (this.state === 'open')
      this.store('readonly', ({ transaction }) => transaction.db.close()).catch(() => {})
    this.state = 'closed'
  }
}
