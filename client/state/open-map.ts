import type { Connection } from '../../shared/connection/connection.ts'
import { Comments } from '../../shared/document/comments.ts'
import type { LevelDocument } from '../../shared/document/level-document.ts'
import { geometryOf } from '../../shared/geometry/orientations.ts'
import { VersionKeeper } from '../../shared/history/version-keeper.ts'
import { kitOf } from '../../shared/kits/kits.ts'
import { allLayers, findLayer, hasCells } from '../../shared/level/layer.ts'
import { picturesOf, tilesetAt, type Level } from '../../shared/level/level.ts'
import type { Point } from '../../shared/level/rect.ts'
import { Signal } from '../../shared/signal.ts'
import { t } from '../locales/language.ts'
import { knownRoom } from '../rooms/known-rooms.ts'
import type { RoomSession } from '../rooms/room-session.ts'
import type { UnsentWork } from '../rooms/unsent-work.ts'
import { Disposables } from '../ui/disposables.ts'
import { Camera } from './camera.ts'
import type { DrawingContext, Observable, RoomContext, ToolContext } from './contexts.ts'
import { Locks } from './locks.ts'
import type { People } from './people.ts'
import type { Pictures } from './pictures.ts'
import { ProblemChecker } from './problem-checker.ts'
import type { SharedState } from './shared-state.ts'
import { followTerrain } from './terrain-choice.ts'
import type { UserState } from './user-state.ts'
import { ViewState } from './view-state.ts'

/**
 * One map that is open in this tab, shown or not. It has its own view, camera and locks, and only borrows the
 * session, the person's state and the shared state: those outlive it.
 */
export class OpenMap implements DrawingContext, ToolContext, RoomContext, Observable {
  readonly connection: Connection
  readonly unsent: UnsentWork
  readonly document: LevelDocument
  readonly people: People
  readonly pictures: Pictures
  readonly view = new ViewState()
  readonly camera = new Camera()
  readonly locks: Locks
  readonly comments: Comments
  readonly versions: VersionKeeper
  readonly checker: ProblemChecker
  readonly changed = new Signal()
  /** The cell under the pointer or the keyboard's cursor. */
  readonly pointed = new Signal<Point | undefined>()
  private readonly disposables = new Disposables()
  /** What was last seen of each, to tell what has changed. */
  private last: { level: Level; version?: ViewState['version']; online: boolean }

  constructor(
    { connection, unsent }: RoomSession,
    readonly user: UserState,
    { people, pictures }: SharedState,
  ) {
    this.connection = connection
    this.unsent = unsent
    this.document = connection.document
    this.people = people
    this.pictures = pictures
    this.locks = new Locks(this.document)
    this.comments = new Comments(connection.doc, () => this.changed.emit())
    this.versions = new VersionKeeper(connection, unsent.outbox, () => people.me.name)
    this.checker = this.disposables.own(new ProblemChecker(connection))
    this.last = { level: this.level, online: false }
    this.view.slot = this.level.tilesets[0]?.slot ?? 0
    this.subscribe()
    this.followLevel()
    this.onConnectionChange()
  }

  get level(): Level {
    return this.view.version?.level ?? this.document.level
  }

  get geometry() {
    return geometryOf(this.level)
  }

  get kit() {
    return kitOf(this.level)
  }

  get layer() {
    return findLayer(this.level, this.view.layer)
  }

  get mayEdit(): boolean {
    const { role, state, address } = this.connection
    // Until the server has answered, the browser knows what the link was last time.
    return state !== 'refused' && (role ? role !== 'view' : knownRoom(address.id)?.keys.view !== address.key)
  }

  get editable(): boolean {
    return this.mayEdit && !this.view.version && !this.view.playing
  }

  get choosingArea(): boolean {
    return this.mayEdit && !!this.view.version
  }

  get problems() {
    return this.checker.problems
  }

  /** Take its elements out of the page first. What listens to the document itself ends with the session. */
  dispose(): void {
    this.disposables.dispose()
  }

  private subscribe(): void {
    const { user, people, pictures, unsent, locks, view } = this
    const shown = [user, people, pictures, unsent, locks]
    this.disposables.add(
      ...shown.map(({ changed }) => changed.on(() => this.changed.emit())),
      view.changed.on(() => this.onViewChange()),
      this.connection.onChange(() => this.onConnectionChange()),
      this.checker.checked.on((isDifferent) => view.set(isDifferent ? { highlighted: [] } : {})),
      this.document.onChange(({ meta, local }) => {
        const [before, after] = [this.last.level, this.document.level]
        this.last.level = after
        if (!meta) return
        user.terrain &&= followTerrain(user.terrain, before, after)
        this.followLevel(local ? undefined : before)
      }),
    )
  }

  private onViewChange(): void {
    const [before, now] = [this.last.version, this.view.version]
    this.last.version = now
    if (before && !now) this.leaveVersion()
    if (now && now !== before) this.loadPictures()
    this.changed.emit()
  }

  private onConnectionChange(): void {
    const online = this.connection.state === 'online'
    if (online && !this.last.online) {
      this.loadPictures()
      if (this.editable) this.pictures.offer(picturesOf(this.level)).catch(() => {})
    }
    this.last.online = online
    this.changed.emit()
  }

  /** The selection was of what to restore. Left in place it would confine painting, and not every kit can lift it. */
  private leaveVersion(): void {
    this.view.selection = undefined
    this.people.set({ selection: undefined })
    this.followLevel()
  }

  private loadPictures(): void {
    void this.pictures.load(picturesOf(this.level))
  }

  /** Keeps the view pointing at things that exist. `before` is the map before a teammate changed it. */
  private followLevel(before?: Level): void {
    const { view, level } = this
    if (!this.layer) {
      const deleted = before && findLayer(before, view.layer)
      if (deleted) view.message = t('Layer "{name}" was deleted.', { name: deleted.name })
      const layers = allLayers(level)
      view.layer = (layers.find((layer) => hasCells(layer) && layer.visible) ?? layers[0])?.id ?? ''
    }
    if (!tilesetAt(level, view.slot)) view.slot = level.tilesets[0]?.slot ?? 0
    this.loadPictures()
    this.changed.emit()
  }
}
