import { createStores, getAll, getAllKeys, openDB, rtop } from 'lib0/indexeddb'

const UPDATES = 'updates'

/** A document's updates in one of the browser's databases. Several tabs may add to it at once. */
export class UpdateDatabase {
  /** The entries that this tab has read or written, and so may replace. */
  private known: IDBValidKey[] = []

  private constructor(private readonly database: IDBDatabase) {}

  /** `onFailure` is called when a write is lost, or the database is taken away. */
  static async open(name: string, onFailure: () => void): Promise<UpdateDatabase> {
    const database = await openDB(name, (made) => createStores(made, [[UPDATES, { autoIncrement: true }]]))
    for (const event of ['close', 'abort', 'versionchange']) database.addEventListener(event, onFailure)
    return new UpdateDatabase(database)
  }

  get count(): number {
    return this.known.length
  }

  async read(): Promise<Uint8Array[]> {
    const store = this.store('readonly')
    const [keys, updates] = await Promise.all([getAllKeys(store), getAll(store)])
    this.known = keys as IDBValidKey[]
    return updates as Uint8Array[]
  }

  async add(update: Uint8Array): Promise<void> {
    const store = this.store('readwrite')
    const key = rtop(store.add(update))
    // A transaction that waits to commit by itself is lost if the tab closes first.
    store.transaction.commit()
    this.known.push(await key)
  }

  /** Replaces all that this tab knows of by one update. What other tabs have added meanwhile stays. */
  async replace(state: Uint8Array): Promise<void> {
    const store = this.store('readwrite')
    for (const key of this.known.splice(0)) store.delete(key)
    this.known.push(await rtop(store.add(state)))
  }

  close(): void {
    this.database.close()
  }

  private store(mode: IDBTransactionMode): IDBObjectStore {
    return this.database.transaction(UPDATES, mode).objectStore(UPDATES)
  }
}
