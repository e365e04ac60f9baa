import { html, svg, type TemplateResult } from 'lit'
import { Plus, Trash2 } from 'lucide'
import { colourFor } from '../../shared/drawing/colours.ts'
import { randomId } from '../../shared/level/id.ts'
import type { Point, Rect } from '../../shared/level/rect.ts'
import { makeWangSet, tileArt, tileIdAt, type Tileset, type WangSet } from '../../shared/level/tileset.ts'
import { terrainLayouts, tilesOfLayout, type TerrainLayout } from '../../shared/painting/terrain-layouts.ts'
import { POINTS, pointsOf } from '../../shared/painting/wang.ts'
import { localized, t } from '../locales/language.ts'
import type { ToolContext } from '../state/contexts.ts'
import { checkField, colourAndName, selectField, textField } from '../ui/fields.ts'
import { button, iconButton, when } from '../ui/view.ts'

/** Setting up terrains: pick a block and name its layout, then correct corners and edges by painting on them. */
export class TerrainTab {
  /** Pressing the sheet paints the current terrain, and does not pick a block. */
  correcting = false
  private setId: string | undefined
  private terrain = 1
  private outside = 0

  constructor(
    private readonly map: Pick<ToolContext, 'document' | 'user'>,
    private readonly tileset: () => Tileset,
  ) {
    this.setId = tileset().wangSets[0]?.id
  }

  private get set(): WangSet | undefined {
    return this.tileset().wangSets.find(({ id }) => id === this.setId)
  }

  render(block: Rect) {
    const { set } = this
    const sets = [
      ...this.tileset().wangSets.map(({ id, name }) => [id, name] as const),
      [undefined, t('A new set')] as const,
    ]
    const fitting = Object.values<TerrainLayout>(terrainLayouts).filter(
      ({ type }) => type === (set?.type ?? type),
    )
    const fits = ({ rows }: TerrainLayout) => rows.length === block.height && rows[0]!.length === block.width
    const choose = (id: string | undefined) =>
      ([this.setId, this.terrain, this.outside, this.correcting] = [id, 1, 0, false])
    return html`${selectField(t('Terrain set'), this.setId, sets, choose)}
      <p class="quiet">${t('Drag over a block of tiles, then choose its layout to make it a terrain.')}</p>
      <div class="row wrap">
        ${fitting.map((layout) => button(localized(layout.name), () => this.addTerrain(layout, block), { disabled: !fits(layout) }))}
      </div>
      ${when(set, () => this.setFields(set!))}`
  }

  overlay(): TemplateResult[] {
    const { set } = this
    return (set?.tiles ?? []).flatMap(({ id, wang }) => {
      const rect = tileArt(this.tileset(), id)?.rect
      return pointsOf(set!.type).flatMap((point) => {
        const colour = set!.terrains[wang[point]! - 1]?.colour
        if (!rect || !colour) return []
        const [x, y] = [
          rect.x + rect.width * (0.5 + POINTS[point]!.x * 0.33),
          rect.y + rect.height * (0.5 + POINTS[point]!.y * 0.33),
        ]
        return svg`<circle class="wang" cx=${x} cy=${y} r=${Math.min(rect.width, rect.height) * 0.12} fill=${colour} />`
      })
    })
  }

  touch(at: Point): void {
    const { set, terrain } = this
    const id = tileIdAt(this.tileset().sheet!, Math.floor(at.x), Math.floor(at.y))
    if (!set || id === undefined) return
    const far = (point: number) =>
      Math.hypot((at.x % 1) - 0.5 - POINTS[point]!.x * 0.33, (at.y % 1) - 0.5 - POINTS[point]!.y * 0.33)
    const [nearest] = pointsOf(set.type).sort((a, b) => far(a) - far(b))
    const wang = (set.tiles.find((tile) => tile.id === id)?.wang ?? POINTS.map(() => 0)).with(
      nearest!,
      terrain,
    )
    const tiles = [
      ...set.tiles.filter((tile) => tile.id !== id),
      ...(wang.some(Boolean) ? [{ id, wang }] : []),
    ]
    this.save({ ...set, tiles: tiles.sort((a, b) => a.id - b.id) })
  }

  private setFields(set: WangSet) {
    const { terrains } = set
    const change = (i: number, fields: object) =>
      this.save({ ...set, terrains: terrains.with(i, { ...terrains[i]!, ...fields }) })
    const names = [[0, t('Nothing')] as const, ...terrains.map(({ name }, i) => [i + 1, name] as const)]
    const remove = () => {
      this.editSets((sets) => sets.filter(({ id }) => id !== set.id))
      this.setId = undefined
    }
    return html`${selectField(t('It lies on'), this.outside, names, (outside) => (this.outside = outside))}
      ${textField(t('Set name'), set.name, (name) => this.save({ ...set, name }))}
      ${terrains.map(
        ({ name, colour }, i) =>
          html`<div class="row">
            ${colourAndName(t('Terrain name'), { colour, name }, (fields) => change(i, fields))}
          </div>`,
      )}
      <div class="row">
        ${button(t('Add a terrain'), () => this.save(withTerrain(set)), { icon: Plus })}${iconButton(t('Delete this set'), Trash2, remove)}
      </div>
      ${checkField(t('Correct by painting'), this.correcting, (on) => (this.correcting = on))}
      ${when(this.correcting, () => selectField(t('Paint with'), this.terrain, names, (terrain) => (this.terrain = terrain)))}`
  }

  private addTerrain(layout: TerrainLayout, block: Rect): void {
    const tileset = this.tileset()
    const set = withTerrain(
      this.set ?? makeWangSet({ id: randomId(), name: t('Terrains'), type: layout.type }),
    )
    const added = tilesOfLayout(
      layout,
      tileset.sheet!,
      block,
      (this.terrain = set.terrains.length),
      this.outside,
    )
    const tiles = [...set.tiles.filter(({ id }) => added.every((tile) => tile.id !== id)), ...added]
    this.setId = set.id
    this.save({ ...set, tiles: tiles.sort((a, b) => a.id - b.id) })
    this.map.user.set({
      tool: 'terrain',
      terrain: { slot: tileset.slot, set: set.id, terrain: this.terrain },
    })
  }

  private save(set: WangSet): void {
    this.editSets((sets) =>
      sets.some(({ id }) => id === set.id)
        ? sets.map((other) => (other.id === set.id ? set : other))
        : [...sets, set],
    )
  }

  private editSets(change: (sets: WangSet[]) => WangSet[]): void {
    const tileset = this.tileset()
    this.map.document.edit(tileset, { wangSets: change(tileset.wangSets) })
  }
}

function withTerrain(set: WangSet): WangSet {
  const number = set.terrains.length + 1
  return makeWangSet({
    ...set,
    terrains: [...set.terrains, { name: t('Terrain {number}', { number }), colour: colourFor(number) }],
  })
}
