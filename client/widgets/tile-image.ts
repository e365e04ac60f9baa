import { html } from 'lit'
import { guard } from 'lit/directives/guard.js'
import { TilePainter } from '../../shared/drawing/tiles.ts'
import { tilesetAt } from '../../shared/level/level.ts'
import { slotOf, tileIdOf } from '../../shared/level/tile-cell.ts'
import { t } from '../locales/language.ts'
import type { PictureContext } from '../state/contexts.ts'

/** One tile, fitted into a small square. */
export const tileImage = ({ level, pictures: { art, version } }: PictureContext, cell: number, side = 48) =>
  guard([cell, version, tilesetAt(level, slotOf(cell))], () => {
    const context = art.graphics.context(side, side)
    const tiles = new TilePainter(level, art)
    const { width = 1, height = 1 } = (cell && tiles.sprite(cell)?.rect) || {}
    const scale = side / Math.max(width, height)
    context.imageSmoothingEnabled = scale < 1
    if (cell)
      tiles.draw(
        context,
        cell,
        (side - width * scale) / 2,
        (side - height * scale) / 2,
        width * scale,
        height * scale,
      )
    return Object.assign(context.canvas, { className: 'tile' })
  })

export const tileButton = (map: PictureContext, cell: number, click: () => unknown, pressed?: boolean) =>
  html`<button
    type="button"
    class="bare"
    aria-label=${t('Tile {id}', { id: tileIdOf(cell) })}
    aria-pressed=${!!pressed}
    @click=${click}
  >
    ${tileImage(map, cell)}
  </button>`
