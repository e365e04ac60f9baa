import { html } from 'lit'
import { Bookmark, CopyPlus, Layers, SquareDashed, Undo2 } from 'lucide'
import type { Version } from '../../shared/connection/protocol.ts'
import { allLayers, findLayer, type Layer } from '../../shared/level/layer.ts'
import { t } from '../locales/language.ts'
import { createRoom, goToRoom, jsonRequest } from '../rooms/api.ts'
import { openDialog } from '../ui/dialog.ts'
import { askText, selectField } from '../ui/fields.ts'
import { button, when } from '../ui/view.ts'
import { restoreShown, type HistoryContext } from './shown-version.ts'

const LONGEST_NAME = 100

export async function askVersionName(): Promise<string | undefined> {
  const name = await askText(t('Name this version'), t('Name'))
  return name?.trim().slice(0, LONGEST_NAME) || undefined
}

async function restoreLayer(map: HistoryContext): Promise<void> {
  const isDeleted = ({ id }: Layer) => !findLayer(map.document.level, id)
  const layers = allLayers(map.level).reverse()
  const labelOf = (layer: Layer) => {
    const name = layer.name || t('Untitled')
    return isDeleted(layer) ? t('{name} (deleted since)', { name }) : name
  }
  let chosen = (layers.find(isDeleted) ?? map.layer ?? layers[0]!).id
  const body = () =>
    html`${selectField(
        t('Layer'),
        chosen,
        layers.map((layer) => [layer.id, labelOf(layer)] as const),
        (id) => (chosen = id),
      )}
      <p class="quiet">
        ${t('It becomes as it was, with all that it held. The other layers stay as they are.')}
      </p>`
  if (await openDialog(t('Restore one layer'), body, { action: { name: t('Restore'), run: () => true } }))
    await restoreShown(map, { layer: chosen })
}

async function copyToNewMap({ connection, level }: HistoryContext, version: string): Promise<void> {
  const { id, key } = connection.address
  const name = t('{name} copy', { name: level.name.slice(0, 150) })
  goToRoom(await createRoom(jsonRequest({ copyOf: { id, key, version }, name })))
}

/** What can be done with the version that is shown. `onNamed` is called once the server has its new name. */
export function versionActions(
  map: HistoryContext,
  { id, name }: Pick<Version, 'id' | 'name'>,
  onNamed: () => unknown,
) {
  const { mayEdit, kit, level, connection, versions } = map
  const area = map.view.selection
  const needsServer = connection.state !== 'online' || !!versions.outbox.find(id)
  async function giveName() {
    const given = await askVersionName()
    if (!given) return
    await connection.request(`/versions/${id}`, jsonRequest({ name: given }, 'PATCH'))
    await onNamed()
  }
  const restoring = () =>
    html`${button(t('Restore'), () => restoreShown(map), { icon: Undo2, look: area ? '' : 'primary' })}
    ${when(area, () => button(t('Restore only the selection'), () => restoreShown(map, { area: area! }), { icon: SquareDashed, look: 'primary' }))}
    ${when(kit.features.layers && level.layers.length, () => button(t('Restore one layer…'), () => restoreLayer(map), { icon: Layers }))}`
  return html`<div class="version-actions">
    ${when(mayEdit, restoring)}
    ${button(t('Copy to a new map'), () => copyToNewMap(map, id), { icon: CopyPlus, disabled: needsServer })}
    ${when(mayEdit && !name, () => button(t('Name this version'), giveName, { icon: Bookmark, disabled: needsServer }))}
    ${when(mayEdit && !area, () => html`<small>${t('To restore one area, drag round it on the map.')}</small>`)}
  </div>`
}
