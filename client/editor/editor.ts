import type { Connection } from '../../shared/connection/connection.ts'
import { Comments } from '../../shared/document/comments.ts'
import type { LevelDocument } from '../../shared/document/level-document.ts'
import { Art } from '../../shared/drawing/art.ts'
import { centreOf } from '../../shared/geometry/geometry.ts'
import { geometryOf } from '../../shared/geometry/orientations.ts'
import { VersionKeeper } from '../../shared/history/version-keeper.ts'
import { checkedCells, checkLevel } from '../../shared/kits/check.ts'
import { kitOf } from '../../shared/kits/kits.ts'
import { allLayers, findLayer, type Layer } from '../../shared/level/layer.ts'
import { picturesOf, tilesetAt, type Level } from '../../shared/level/level.ts'
import type { Problem } from '../../shared/level/problem.ts'
import { contains, grow, type Point } from '../../shared/level/rect.ts'
import { tileCell } from '../../shared/level/tile-cell.ts'
import { stampOf } from '../../shared/painting/stamp.ts'
import { Signal } from '../../shared/signal.ts'
import { Camera } from '../canvas/camera.ts'
import { t } from '../locales/language.ts'
import { shelved } from '../shelf.ts'
import { throttled } from '../ui/throttled.ts'
import { typingChanged } from '../ui/typing.ts'
import { Choices } from './choices.ts'
import { Locks } from './locks.ts'
import { People } from './people.ts'
import { graphics, Pictures } from './pictures.ts'
import type { UnsentWork } from './unsent-work.ts'

/** Above this many cells, only the server checks the rules. */
const MOST_CHECKED = 2_000_000

/** One person's open room. Panels and tools read it, and change it through `choose` and `document`. */
export class Editor {
  readonly document: LevelDocument
  readonly choices = new Choices()
  readonly camera = new Camera()
  readonly locks: Locks
  readonly people: People
  readonly comments: Comments
  readonly pictures: Pictures
  readonly art: Art
  readonly versions: VersionKeeper
  /** Something that a panel may show has changed. */
  readonly changed = new Signal()
  /** The cell under the pointer or the keyboard's cursor. */
  readonly pointed = new Signal<Point | undefined>()
  /** Goes up whenever more pictures are ready to draw. */
  artVersion = 0
  private ownProblems: Problem[] | undefined

  constructor(
    readonly connection: Connection,
    readonly unsent: UnsentWork,
  ) {
    this.document = connection.document
    this.locks = new Locks(this.document, () => this.changed.emit())
    this.people = new People(connection.awareness)
    this.comments = new Comments(connection.doc, () => this.changed.emit())
    this.pictures = new Pictures(connection)
    this.art = new Art(graphics, this.pictures.bytes)
    this.versions = new VersionKeeper(connection, unsent.outbox, () => this.people.me.name)
    const checkSoon = throttled(120, () => this.check())
    let settled = this.document.level
    this.document.onChange(({ meta, local }) => {
      if (meta) this.settle(local ? undefined : settled)
      settled = this.document.level
      checkSoon()
    })
    let wasOnline = false
    const onConnection = () => {
      const online = connection.state === 'online'
      if (online && !wasOnline) this.loadArt()
      if (online && !wasOnline && this.editable) this.pictures.offer(picturesOf(this.level)).catch(() => {})
      wasOnline = online
      this.changed.emit()
    }
    connection.onChange(onConnection)
    unsent.changed.on(() => this.changed.emit())
    typingChanged.on(() => this.changed.emit())
    this.people.changed.on(() => this.changed.emit())
    const [first] = this.level.tilesets
    if (first)
      this.choose({
        slot: first.slot,
        stamp: stampOf(tileCell(first.slot, first.sheet ? 0 : (first.tiles[0]?.id ?? 0))),
      })
    this.choices.grid = !!this.kit.features.gridLines
    this.settle()
    this.check()
    onConnection()
  }

  /** What is on the screen: the map, or the old version that is being looked at. */
  get level(): Level {
    return this.choices.version?.level ?? this.document.level
  }

  get geometry() {
    return geometryOf(this.level)
  }

  get kit() {
    return kitOf(this.level)
  }

  get layer(): Layer | undefined {
    return findLayer(this.level, this.choices.layer)
  }

  /** This person's link lets them change the room. */
  get mayEdit(): boolean {
    const { role, state, address } = this.connection
    // Until the server has answered, the shelf knows what the link was last time.
    return state !== 'refused' && (role ? role !== 'view' : shelved(address.id)?.keys.view !== address.key)
  }

  get editable(): boolean {
    return this.mayEdit && !this.choices.version && !this.choices.playing
  }

  /** An old version is shown, and dragging on it selects the area to restore. */
  get choosingArea(): boolean {
    return this.mayEdit && !!this.choices.version
  }

  /** The built-in rules are checked here as people paint. A room's own rules are run by the server. */
  get problems(): Problem[] {
    const reported = this.connection.status?.problems ?? []
    return this.ownProblems
      ? [...this.ownProblems, ...reported.filter(({ code, place }) => code === 'script-rule' || place?.file)]
      : reported
  }

  readonly shows = (layer: Layer): boolean => this.choices.shown.get(layer.id) ?? layer.visible

  choose(choices: Partial<Choices>): void {
    const leavesVersion = this.choices.version && 'version' in choices && !choices.version
    Object.assign(this.choices, choices)
    if (leavesVersion) this.leaveVersion()
    if (choices.version) this.loadArt()
    this.changed.emit()
  }

  say(message: string): void {
    this.choose({ message })
  }

  /** Brings a cell to the middle of the window, unless it is in plain sight already. */
  reveal(cell: Point, always = false): void {
    const { camera, geometry } = this
    const centre = centreOf(geometry, cell)
    const small = geometry.width * camera.zoom < 8
    if (always || small || !contains(grow(camera.seen, -geometry.height / 2), centre.x, centre.y))
      camera.look(centre, small ? 32 / geometry.width : camera.zoom)
  }

  /** Brings `problems` up to date at once. By itself it follows an edit a moment later. */
  check(): void {
    const { level } = this.document
    const before = JSON.stringify(this.ownProblems)
    this.ownProblems = checkedCells(level) > MOST_CHECKED ? undefined : checkLevel(level)
    if (JSON.stringify(this.ownProblems) !== before) this.choices.highlighted = []
    this.changed.emit()
  }

  /** The selection was of what to restore. Left in place, it would confine painting, and a board cannot lift it. */
  private leaveVersion(): void {
    this.choices.selection = undefined
    this.people.set({ selection: undefined })
    this.settle()
  }

  private loadArt(): void {
    void this.art.load(picturesOf(this.level)).then((more) => {
      if (!more) return
      this.artVersion++
      this.changed.emit()
    })
  }

  /** Keeps choices pointing at things that exist. `before` is the map before a teammate changed it. */
  private settle(before?: Level): void {
    const { choices, level } = this
    const layers = allLayers(level)
    const deleted = !this.layer && before && findLayer(before, choices.layer)
    if (deleted) choices.message = t('Layer "{name}" was deleted.', { name: deleted.name })
    if (!this.layer)
      choices.layer =
        (
          layers.find((layer) => (layer.type === 'tile' || layer.type === 'value') && layer.visible) ??
          layers[0]
        )?.id ?? ''
    if (!tilesetAt(level, choices.slot)) choices.slot = level.tilesets[0]?.slot ?? 0
    this.loadArt()
    this.changed.emit()
  }
}
