import { html } from 'lit'
import { resizedBounds } from '../../shared/kits/resize.ts'
import { extentOf } from '../../shared/level/extent.ts'
import { limits } from '../../shared/level/limits.ts'
import { t } from '../locales/language.ts'
import type { RoomContext } from '../state/contexts.ts'
import { openDialog } from '../ui/dialog.ts'
import { checkField, numberField } from '../ui/fields.ts'
import { button, when } from '../ui/view.ts'

const ANCHORS = [
  'Top left',
  'Top',
  'Top right',
  'Left',
  'Centre',
  'Right',
  'Bottom left',
  'Bottom',
  'Bottom right',
] as const

export function resize(map: RoomContext): Promise<unknown> {
  const { level, kit, document, versions } = map
  const range = { min: kit.sides?.least ?? 1, max: kit.sides?.most ?? limits.side }
  let { width, height } = extentOf(level)
  let [anchor, infinite] = [0, !level.bounds]
  const bounds = () =>
    resizedBounds(document.level, { width, height }, { x: (anchor % 3) / 2, y: Math.floor(anchor / 3) / 2 })
  function columnsNote() {
    const from = extentOf(document.level)
    const left = from.x - bounds().x
    const signed = (count: number) => (count > 0 ? `+${count}` : count)
    return t(
      'Columns go in pairs on the left, so that each stays high or low: {left} on the left, {right} on the right.',
      {
        left: signed(left),
        right: signed(width - from.width - left),
      },
    )
  }
  const body = () =>
    html`${when(kit.features.anySize, () => checkField(t('Infinite'), infinite, (on) => (infinite = on)))}
    ${when(
      !infinite,
      () =>
        html`${numberField(t('Columns'), width, (value) => (width = value), range)}
          ${numberField(t('Rows'), height, (value) => (height = value), range)}
          <div class="field">
            <span>${t('Anchor')}</span>
            <div class="anchors">
              ${ANCHORS.map((name, i) => button(t(name), () => (anchor = i), { look: 'bare', pressed: anchor === i }))}
            </div>
          </div>
          ${when(kit.grid, () => html`<p>${columnsNote()}</p>`)}
          <p class="quiet">
            ${t('Cells outside the new size are kept, and come back if the map grows again.')}
          </p>`,
    )}`
  function run() {
    versions.keepBefore('resize')
    document.updateMap({ bounds: infinite ? null : bounds() })
  }
  return openDialog(t('Resize the map'), body, { action: { name: t('Resize'), run } })
}
