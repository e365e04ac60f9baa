import type * as Y from 'yjs'
import type { Connection } from '../../shared/connection/connection.ts'
import { VersionOutbox } from '../../shared/history/version-outbox.ts'
import { randomId } from '../../shared/level/id.ts'
import { Signal } from '../../shared/signal.ts'
import { Disposables } from '../ui/disposables.ts'
import { rememberRoom, knownRoom, unsentMarkName } from './known-rooms.ts'
import type { LocalCopy } from './local-copy.ts'

/**
 * The edits and versions that only this browser has. They are marked in its storage until the server confirms them,
 * so that any other page knows of them. A tab takes off only the marks of the work that it holds itself.
 */
export class UnsentWork {
  readonly outbox: VersionOutbox
  readonly changed = new Signal()
  private readonly marks: Map<string, string | null>
  private readonly ownMark: string
  private readonly disposables = new Disposables()
  private edits = 0
  private askedToPersist = false

  constructor(
    private readonly connection: Connection,
    private readonly copy: LocalCopy,
  ) {
    this.outbox = new VersionOutbox(connection, copy.versions, copy.heldVersions)
    this.marks = new Map(copy.loadedMarks)
    this.ownMark = unsentMarkName(copy.id, randomId())
    const onUpdate = (_update: Uint8Array, _origin: unknown, _doc: Y.Doc, { local }: Y.Transaction) =>
      local && this.mark()
    copy.doc.on('update', onUpdate)
    this.disposables.add(
      () => copy.doc.off('update', onUpdate),
      this.outbox.changed.on(() => {
        if (this.outbox.waiting.length > 0) this.mark()
        this.review()
      }),
      copy.changed.on(() => this.changed.emit()),
      connection.onChange(() => this.review()),
    )
  }

  /** The marks of what is still unsent stay, for another page to find. */
  dispose(): void {
    this.disposables.dispose()
  }

  /** This tab holds some. */
  get any(): boolean {
    return this.marks.size > 0
  }

  /** All of it would outlive the tab. */
  get stored(): boolean {
    return this.copy.working && this.outbox.waiting.every(({ stored }) => stored)
  }

  /** The server has confirmed all that this tab holds. */
  get sent(): boolean {
    const { state, role, unsaved } = this.connection
    return state === 'online' && role !== 'view' && !unsaved && this.outbox.waiting.length === 0
  }

  private mark(): void {
    const value = String(++this.edits)
    this.marks.set(this.ownMark, value)
    try {
      localStorage.setItem(this.ownMark, value)
    } catch {
      // Full storage must not keep the edit from the socket. Closing the tab still warns.
    }
    this.askToPersist()
  }

  private review(): void {
    if (this.sent) this.unmark()
    else if (this.any) this.askToPersist()
    this.changed.emit()
  }

  private unmark(): void {
    const { id, loadedMarks } = this.copy
    for (const [name, value] of this.marks)
      if (localStorage.getItem(name) === value) localStorage.removeItem(name)
    this.marks.clear()
    const entry = knownRoom(id)
    if (loadedMarks && entry && !entry.marksUnsent) rememberRoom(id, { marksUnsent: true })
  }

  /** Safari evicts the storage of a site that has not asked. Firefox asks the person, so it waits until there is cause. */
  private askToPersist(): void {
    const { state, status } = this.connection
    if (this.askedToPersist || (state === 'online' && !status?.failing)) return
    this.askedToPersist = true
    // Only a secure context has it.
    if ('storage' in navigator) navigator.storage.persist().catch(() => {})
  }
}
