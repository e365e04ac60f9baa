import { html, svg, type TemplateResult } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { guard } from 'lit/directives/guard.js'
import { ZoomIn, ZoomOut } from 'lucide'
import type { Art } from '../../shared/drawing/art.ts'
import { colourFor } from '../../shared/drawing/colours.ts'
import { between, type Point, type Rect } from '../../shared/level/rect.ts'
import { gridOf, tileIdAt, type Sheet, type Tileset } from '../../shared/level/tileset.ts'
import { t } from '../locales/language.ts'
import { ARROWS } from '../ui/arrows.ts'
import { iconButton, View, when } from '../ui/view.ts'

/** The pixels of a block of tiles. */
const blockRect = ({ tileWidth, tileHeight }: Tileset, { margin, spacing }: Sheet, block: Rect): Rect => ({
  x: margin + block.x * (tileWidth + spacing),
  y: margin + block.y * (tileHeight + spacing),
  width: block.width * (tileWidth + spacing) - spacing,
  height: block.height * (tileHeight + spacing) - spacing,
})

/**
 * A sheet as the artist laid it out. Dragging, or the arrow keys with Shift, picks a block of tiles.
 * @fires pick - `detail` is the block, in columns and rows
 * @fires touch - instead of `pick` while `touching`; `detail` is the place pressed, in tiles with fractions
 */
@customElement('sheet-view')
export class SheetView extends View {
  @property({ attribute: false }) tileset!: Tileset
  @property({ attribute: false }) art!: Art
  @property({ attribute: false }) artVersion = 0
  @property({ attribute: false }) block: Rect | undefined
  /** Drawn over the sheet, in its pixels. */
  @property({ attribute: false }) overlay: TemplateResult[] = []
  @property({ type: Boolean }) touching = false
  @property({ type: Boolean }) lines = false
  @state() private zoom: number | undefined
  private from: Point = { x: 0, y: 0 }
  private to: Point = { x: 0, y: 0 }

  override render() {
    const { tileset, block } = this
    const sheet = tileset.sheet!
    const { width, height } = sheet.picture
    const { columns, rows } = gridOf(tileset, sheet)
    const size = this.zoom
      ? `width:${width * this.zoom}px`
      : `width:100%;min-width:${Math.min(width, columns * 16)}px;max-width:${width * 4}px`
    const marked = block && blockRect(tileset, sheet, block)
    const [first, all] = [1, 0].map((one) =>
      blockRect(tileset, sheet, { x: 0, y: 0, width: one || columns, height: one || rows }),
    ) as [Rect, Rect]
    const lines = [
      ...Array.from(
        { length: columns },
        (_, i) =>
          `M${first.x + i * (first.width + sheet.spacing)} ${all.y}v${all.height}h${first.width}v-${all.height}`,
      ),
      ...Array.from(
        { length: rows },
        (_, i) =>
          `M${all.x} ${first.y + i * (first.height + sheet.spacing)}h${all.width}v${first.height}h-${all.width}`,
      ),
    ]
    return html`<div
        class="scroller"
        tabindex="0"
        role="application"
        aria-label=${t('Tiles. Arrow keys choose one, and with Shift several.')}
        @keydown=${this.key}
        @wheel=${this.wheel}
      >
        <div class="sheet" .style=${size} @pointerdown=${this.press} @pointermove=${this.press}>
          ${guard([sheet, this.artVersion], () => this.picture())}
          <svg viewBox="0 0 ${width} ${height}" aria-hidden="true">
            ${when(this.lines, () => svg`<path class="lines" d=${lines.join('')} />`)}${this.overlay}
            ${when(marked, () => svg`<rect class="marked" x=${marked!.x} y=${marked!.y} width=${marked!.width} height=${marked!.height} />`)}
          </svg>
        </div>
      </div>
      <div class="zoomer">
        ${iconButton(t('Zoom out'), ZoomOut, () => this.zoomBy(1 / 1.5))}${iconButton(t('Zoom in'), ZoomIn, () => this.zoomBy(1.5))}
      </div>`
  }

  private picture(): HTMLCanvasElement {
    const { tileset, art } = this
    const sheet = tileset.sheet!
    const context = art.graphics.context(sheet.picture.width || 1, sheet.picture.height || 1)
    const image = art.image(sheet.picture)
    const { columns, rows } = gridOf(tileset, sheet)
    if (image) context.drawImage(image, 0, 0)
    for (let i = 0; !image && !sheet.picture.hash && i < columns * rows; i++) {
      const { x, y, width, height } = blockRect(tileset, sheet, {
        x: i % columns,
        y: Math.floor(i / columns),
        width: 1,
        height: 1,
      })
      context.fillStyle = colourFor(
        (tileIdAt(sheet, i % columns, Math.floor(i / columns)) ?? 0) + tileset.slot * 7,
      )
      context.fillRect(x, y, width, height)
    }
    return context.canvas
  }

  private zoomBy(factor: number): void {
    const now = this.querySelector('.sheet')!.clientWidth / this.tileset.sheet!.picture.width
    this.zoom = Math.max(0.05, Math.min(16, now * factor))
  }

  private readonly wheel = (event: WheelEvent) => {
    if (!event.ctrlKey && !event.metaKey) return
    event.preventDefault()
    this.zoomBy(event.deltaY < 0 ? 1.2 : 1 / 1.2)
  }

  private pick(to: Point, extend: boolean): void {
    const { columns, rows } = gridOf(this.tileset, this.tileset.sheet!)
    this.to = {
      x: Math.max(0, Math.min(columns - 1, Math.floor(to.x))),
      y: Math.max(0, Math.min(rows - 1, Math.floor(to.y))),
    }
    if (!extend) this.from = this.to
    if (columns && rows) this.dispatchEvent(new CustomEvent('pick', { detail: between(this.from, this.to) }))
  }

  private readonly press = (event: PointerEvent) => {
    if (event.buttons !== 1) return
    const element = event.currentTarget as HTMLElement
    const { picture, margin, spacing } = this.tileset.sheet!
    const { left, top, width } = element.getBoundingClientRect()
    const tiles = (pixels: number, size: number) =>
      ((pixels * picture.width) / width - margin) / (size + spacing)
    const at = {
      x: tiles(event.clientX - left, this.tileset.tileWidth),
      y: tiles(event.clientY - top, this.tileset.tileHeight),
    }
    element.setPointerCapture(event.pointerId)
    if (this.touching) this.dispatchEvent(new CustomEvent('touch', { detail: at }))
    else this.pick(at, event.type === 'pointermove' || event.shiftKey)
  }

  private readonly key = (event: KeyboardEvent) => {
    const step = ARROWS[event.key]
    if (!step) return
    event.preventDefault()
    this.pick({ x: this.to.x + step.x, y: this.to.y + step.y }, event.shiftKey)
  }
}
