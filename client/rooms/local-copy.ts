import * as Y from 'yjs'
import { del, set, values } from 'idb-keyval'
import { formatOf } from '../../shared/document/format.ts'
import type { HeldVersion, HeldVersionStore } from '../../shared/history/held-version.ts'
import { Signal } from '../../shared/signal.ts'
import { openUpdates } from '../../shared/updates/stored-updates.ts'
import { Disposables } from '../ui/disposables.ts'
import { KeyValueStore } from './key-value-store.ts'
import { copyName, unsentMarks } from './known-rooms.ts'
import { UpdateDatabase } from './update-database.ts'

const LOAD_MILLISECONDS = 5000
/** Past this many, the stored updates are replaced by one, once edits pause. */
const COMPACT = { updates: 500, pauseMilliseconds: 1000 }

/** The room in this browser's database, so that edits and versions outlive the tab. */
export class LocalCopy {
  /** Take it once `open` has resolved. */
  doc = new Y.Doc()
  readonly changed = new Signal()
  readonly versions: HeldVersionStore
  /** The versions that were waiting to be sent when it opened. */
  heldVersions: HeldVersion[] = []
  /** The marks of the unsent work that it opened with. Undefined if it did not load in time. */
  loadedMarks: ReturnType<typeof unsentMarks> | undefined
  private stored: UpdateDatabase | undefined
  private readonly disposables = new Disposables()
  private opened = false
  private failed = false
  private compacting: ReturnType<typeof setTimeout> | undefined

  constructor(readonly id: string) {
    const { use: store } = this.disposables.own(new KeyValueStore(`${copyName(id)}-versions`, 'versions'))
    this.versions = {
      all: () => values<HeldVersion>(store),
      put: (version) => set(version.id, version, store),
      remove: (version) => del(version, store),
    }
  }

  /** False until it has loaded, and for good once any write fails. */
  get working(): boolean {
    return !!this.stored && !this.failed
  }

  get hasMap(): boolean {
    return formatOf(this.doc) > 0
  }

  /** Resolves once what the browser has is in the document, or it is clear that nothing is coming. */
  async open(): Promise<this> {
    let timer: ReturnType<typeof setTimeout> | undefined
    const patience = new Promise((resolve) => (timer = setTimeout(resolve, LOAD_MILLISECONDS)))
    await Promise.race([this.load().catch(this.fail), patience])
    clearTimeout(timer)
    this.opened = true
    return this
  }

  dispose(): void {
    clearTimeout(this.compacting)
    this.doc.destroy()
    this.disposables.dispose()
  }

  private readonly fail = (): void => {
    this.failed = true
    this.changed.emit()
  }

  private async load(): Promise<void> {
    // The marks are read first, so that all the work which they stand for is in what is read next.
    const marks = unsentMarks(this.id)
    const stored = await UpdateDatabase.open(copyName(this.id), this.fail)
    this.disposables.add(() => stored.close())
    const [updates, held] = await Promise.all([stored.read(), this.versions.all()])
    const { doc, recovered } = openUpdates(updates)
    // If the page has gone on without it, each has something that the other lacks.
    if (this.opened) Y.applyUpdate(this.doc, Y.encodeStateAsUpdate(doc))
    else [this.doc, this.heldVersions, this.loadedMarks] = [doc, held, marks]
    if (this.opened || recovered) this.compact(stored)
    this.stored = stored
    this.doc.on('update', (update: Uint8Array) => this.add(stored, update))
    this.changed.emit()
  }

  private add(stored: UpdateDatabase, update: Uint8Array): void {
    stored.add(update).catch(this.fail)
    if (stored.count < COMPACT.updates) return
    clearTimeout(this.compacting)
    this.compacting = setTimeout(() => this.compact(stored), COMPACT.pauseMilliseconds)
  }

  private compact(stored: UpdateDatabase): void {
    stored.replace(Y.encodeStateAsUpdate(this.doc)).catch(this.fail)
  }
}
