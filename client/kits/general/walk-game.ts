import * as z from 'zod/mini'
import { html } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { Settings2 } from 'lucide'
import { trace } from '../../../shared/drawing/object-layer.ts'
import {
  defaultSettings,
  Ground,
  walkSettings,
  type WalkSettings,
} from '../../../shared/kits/general/walking.ts'
import { chunkRect } from '../../../shared/level/cells.ts'
import { allLayers } from '../../../shared/level/layer.ts'
import { cornersOf, type Point } from '../../../shared/level/rect.ts'
import { OverlayPainter } from '../../drawing/overlay-painter.ts'
import { outlineOf, Scene } from '../../drawing/scene.ts'
import { t } from '../../locales/language.ts'
import { Camera } from '../../state/camera.ts'
import type { Presence } from '../../state/people.ts'
import { checkField, numberField, selectField, textField } from '../../ui/fields.ts'
import { button, when } from '../../ui/view.ts'
import { PlayMode } from '../play-mode.ts'

const CELLS_A_SECOND = 6
/** How wide a cell is on the screen, near and with the chunks showing. */
const CELL_PIXELS = { near: 48, far: 3 }
const place = z.number().check(z.gte(-2e10), z.lte(2e10))
const walkerSchema = z.object({ x: place, y: place })

/** Everyone walks an avatar over the live map. */
@customElement('walk-game')
export class WalkGame extends PlayMode {
  @state() private hud = ''
  @state() private showsSettings = false
  @state() private showsChunks = false
  @state() private settings!: WalkSettings
  private readonly camera = new Camera()
  private readonly ground = new Ground(
    () => this.map.level,
    () => this.settings,
  )
  private readonly smoothed = new Map<number, Point>()
  private at: Point | undefined

  override connectedCallback(): void {
    super.connectedCallback()
    const { map, ground } = this
    const stored = walkSettings(map.connection.doc)
    const read = () => this.configure(stored.get('now') ?? defaultSettings(map.level))
    const scene = new Scene(map, this.camera, () => {})
    read()
    if (map.view.playing === 'play') this.at = ground.start(map.camera)
    this.onDisconnect(
      () => scene.dispose(),
      stored.onChange(read),
      map.document.onChange(() => ground.world.refill()),
    )
    this.readKeys()
    this.eachFrame((seconds) => this.frame(scene, seconds))
  }

  override render() {
    return html`<div class="hud">
        ${this.leaveButton()}<span class="position">${this.hud}</span
        >${this.at ? html`<span class="quiet keys-hint">${t('Arrows or WASD walk.')}</span>` : this.watching(true)}
        ${button(t('Settings'), () => (this.showsSettings = !this.showsSettings), { icon: Settings2, pressed: this.showsSettings })}
      </div>
      <div class="arena">
        <canvas role="img" aria-label=${t('The map')}></canvas>${when(this.showsSettings, () => this.form())}
      </div>
      ${when(this.at, () => this.touchPad(false))}`
  }

  private configure(settings: WalkSettings): void {
    this.settings = settings
    this.ground.world.refill()
  }

  private form() {
    const { map, settings } = this
    const { blocks, name, load, unload } = settings
    const change = (fields: Partial<WalkSettings>) =>
      map.mayEdit
        ? walkSettings(map.connection.doc).set('now', { ...settings, ...fields })
        : this.configure({ ...settings, ...fields })
    const layers = allLayers(map.level)
      .filter(({ type }) => type !== 'group' && type !== 'image')
      .map((layer) => [layer.id, layer.name] as const)
    const kinds = [
      ['nothing', t('Nothing')],
      ['layer', t('A layer')],
      ['class', t('An object class')],
      ['property', t('A tile property')],
      ['shapes', t('Collision shapes')],
    ] as const
    return html`<div class="overlay">
      ${selectField(t('What blocks'), blocks, kinds, (next) => change({ blocks: next, name: next === 'layer' ? (layers.at(-1)?.[0] ?? '') : 'solid' }))}
      ${when(blocks === 'layer', () => selectField(t('Layer'), name, layers, (next) => change({ name: next })))}
      ${when(blocks === 'class' || blocks === 'property', () => textField(t('Name'), name, (next) => change({ name: next })))}
      ${when(!map.level.bounds, () => [
        numberField(
          t('Load radius'),
          load,
          (next) => change({ load: next, unload: Math.max(next, unload) }),
          { min: 1, max: 8 },
        ),
        numberField(t('Unload radius'), unload, (next) => change({ unload: next }), { min: load, max: 12 }),
        checkField(t('Show chunks'), this.showsChunks, (on) => (this.showsChunks = on)),
      ])}
    </div>`
  }

  private stride(seconds: number): void {
    const { geometry, people } = this.map
    const held = (control: number) => Number(this.held.includes(control))
    const [across, down] = [held(1) - held(3), held(2) - held(0)]
    const length = (CELLS_A_SECOND * seconds * (this.showsChunks ? 8 : 1)) / Math.hypot(across, down)
    // Short steps, so that a slow frame cannot carry anyone through a wall.
    for (let left = across || down ? length : 0; this.at && left > 0; left -= 0.1) {
      this.at = this.ground.walk(this.at, {
        x: across * Math.min(left, 0.1) * geometry.width,
        y: down * Math.min(left, 0.1) * geometry.height,
      })
    }
    if (this.at && people.me.play !== this.at) people.set({ play: this.at })
  }

  private frame(scene: Scene, seconds: number): void {
    const { map, camera, ground } = this
    const { geometry, people, level } = map
    const canvas = this.querySelector('canvas')
    if (!canvas) return
    this.stride(seconds)
    const walkers: [Presence, Point][] = people.others.flatMap((other) => {
      const to = walkerSchema.safeParse(other.play).data
      const from = this.smoothed.get(other.client) ?? to
      if (!to || !from) return []
      const part = Math.min(1, seconds * 14)
      this.smoothed.set(other.client, {
        x: from.x + (to.x - from.x) * part,
        y: from.y + (to.y - from.y) * part,
      })
      return [[other, this.smoothed.get(other.client)!]]
    })
    if (this.at) walkers.unshift([people.me, this.at])
    const cells = walkers.map(([, { x, y }]) => geometry.cellAt(x, y))
    ground.world.tick(cells, this.settings)
    const { live, pool } = ground.world
    const counts = this.showsChunks
      ? ` · ${t('Chunks: {live} live, {pooled} pooled', { live: live.size, pooled: pool.length })}`
      : ''
    this.hud = (cells[0] ? t('row {y}, column {x}', { ...cells[0] }) : '') + counts

    Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight })
    camera.look(
      walkers[0]?.[1] ?? map.camera,
      CELL_PIXELS[this.showsChunks ? 'far' : 'near'] / geometry.width,
    )
    const painter = new OverlayPainter(canvas.getContext('2d')!, map, camera)
    scene.draw(painter.context)
    if (!level.bounds) this.drawChunks(painter)
    for (const [person, at] of walkers.sort((a, b) => a[1].y - b[1].y)) drawWalker(painter, person, at)
  }

  private drawChunks(painter: OverlayPainter): void {
    const { context, map, camera } = painter
    const outlines = Array.from(this.ground.world.live.keys(), (key) =>
      outlineOf(map.geometry, chunkRect(key)),
    )
    context.beginPath()
    for (const outline of [cornersOf(camera.seen), ...outlines]) trace(context, outline)
    context.save()
    context.clip('evenodd')
    painter.polygon(cornersOf(camera.seen), undefined, '#15161b')
    context.restore()
    if (this.showsChunks) for (const outline of outlines) painter.polygon(outline, '#74d68d', undefined, 1)
  }
}

function drawWalker(painter: OverlayPainter, { name, colour }: Presence, at: Point): void {
  const hop = Math.abs(Math.sin((at.x + at.y) / painter.unit / 14)) * 3
  painter.at(at, (context) => {
    const blob = (fill: string, x: number, y: number, across: number, down: number) => {
      context.fillStyle = fill
      context.beginPath()
      context.ellipse(x, y, across, down, 0, 0, 7)
      context.fill()
    }
    blob('#00000050', 0, 0, 12, 5)
    blob('#ffffff', 0, -14 - hop, 14, 16)
    blob(colour, 0, -14 - hop, 12, 14)
    for (const x of [-4.5, 4.5]) {
      blob('#ffffff', x, -18 - hop, 3.2, 4)
      blob('#1d1f27', x, -17.5 - hop, 1.5, 2)
    }
  })
  painter.label(name, at, colour, { y: -46 })
}
