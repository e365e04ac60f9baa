import { html } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { FileJson, FolderOpen, Trash2, Undo2, Upload } from 'lucide'
import { RequestError } from '../../shared/connection/request.ts'
import type { Template } from '../../shared/kits/kit.ts'
import { templates } from '../../shared/kits/kits.ts'
import { importFiles } from '../dialogs/import.ts'
import { startMap } from '../dialogs/new-map.ts'
import { localized, t } from '../locales/language.ts'
import logo from '../logo.svg'
import { callApi, goToRoom, hostKey, json, type Created } from '../rooms/api.ts'
import { knownRooms, rememberRoom, strongestKey, type KnownRoom } from '../rooms/known-rooms.ts'
import { confirm, showNotes } from '../ui/dialog.ts'
import { droppedFiles, pickFiles } from '../ui/files.ts'
import { languageSwitch } from '../ui/language-switch.ts'
import { timeText } from '../ui/time.ts'
import { button, icon, iconButton, View, when } from '../ui/view.ts'
import './map-list.ts'
import type { Listed } from './map-list.ts'

interface Hosted {
  rooms: (KnownRoom & { deletedAt: number | null })[]
  files: { name: string; room?: string }[]
}

@customElement('home-page')
export class HomePage extends View {
  @state() private maps: Listed[] = knownRooms()
  @state() private hosted: Hosted | undefined
  @state() private dropping = false

  override connectedCallback(): void {
    super.connectedCallback()
    this.listen('dragover', (event) => {
      event.preventDefault()
      this.dropping = true
    })
    this.listen('dragleave', () => (this.dropping = false))
    this.listen('drop', (event) => {
      event.preventDefault()
      this.dropping = false
      void droppedFiles(event.dataTransfer!).then(importFiles)
    })
    this.listen('hashchange', () => void this.refresh())
    this.listen('pageshow', (event) => void (event.persisted && this.refresh()))
    void this.refresh()
  }

  override render() {
    const { hosted } = this
    const maps = hosted?.rooms.filter(({ deletedAt }) => !deletedAt) ?? this.maps
    return html`<header>
        <h1><img src=${logo} alt="" />Tileroom</h1>
        ${languageSwitch()}
        ${button(t('Import a folder'), async () => importFiles(await pickFiles({ folder: true })), { icon: FolderOpen, look: 'roomy' })}
        ${button(t('Import'), async () => importFiles(await pickFiles()), { icon: Upload, look: 'primary' })}
      </header>
      <main>
        <p class="lead">
          ${t('Draw tile maps together, from a link. Drop a Tiled, LDtk, Excel or level file anywhere to open it.')}
        </p>
        ${when(maps.length, () => html`<map-list .maps=${maps} ?host=${!!hosted} @changed=${() => this.refresh()}></map-list>`)}
        <h2>${t('New map')}</h2>
        <ul class="cards">
          ${templates.filter(({ preset }) => !preset).map((template) => this.templateCard(template))}
        </ul>
        <h2>${t('Ready-made levels')}</h2>
        <ul class="cards">
          ${templates.filter(({ preset }) => preset).map((template) => this.templateCard(template))}
        </ul>
        ${when(hosted, () => this.hostLists(hosted!))}
      </main>
      ${when(this.dropping, () => html`<div class="drop">${icon(Upload)}${t('Drop files, a folder or a zip')}</div>`)}`
  }

  private templateCard(template: Template) {
    return html`<li class="card">
      <button type="button" @click=${() => startMap(template)}>
        <span class="picture"><img alt="" src="/api/templates/${template.id}/thumbnail" /></span>
        <strong>${localized(template.name)}</strong><small>${localized(template.about)}</small>
      </button>
    </li>`
  }

  private hostLists({ rooms, files }: Hosted) {
    const act = (path: string, method: string) => callApi(`/host${path}`, hostKey.get(), { method })
    const open = async (name: string) => {
      const created = await json<Created>(act(`/files/${encodeURIComponent(name)}`, 'POST'))
      await showNotes(t('Imported, with these notes'), created.notes ?? [])
      goToRoom(created)
    }
    const remove = async ({ name, room }: Hosted['files'][number]) => {
      const owner = rooms.find(({ id }) => id === room)?.keys.owner
      const text = owner
        ? t(
            'The room and its level file are deleted for everyone. Whoever runs the server can restore it for 30 days.',
          )
        : t('The file is deleted for good.')
      if (!(await confirm(t('Delete {name}', { name }), text, t('Delete')))) return
      await (owner
        ? callApi(`/rooms/${room}`, owner, { method: 'DELETE' })
        : act(`/files/${encodeURIComponent(name)}`, 'DELETE'))
      await this.refresh()
    }
    const deleted = rooms.filter(({ deletedAt }) => deletedAt)
    return html`<h2>${t('Files in the levels folder')}</h2>
      <ul class="list boxed">
        ${files.map(
          (file) =>
            html`<li class="row">
              ${button(file.name, () => open(file.name), { icon: FileJson, look: 'plain grow' })}
              ${iconButton(t('Delete {name}', file as { name: string }), Trash2, () => remove(file))}
            </li>`,
        )}
        ${when(!files.length, () => html`<li class="quiet">${t('None yet.')}</li>`)}
      </ul>
      ${when(
        deleted.length,
        () =>
          html`<h2>${t('Deleted in the last 30 days')}</h2>
            <ul class="list boxed">
              ${deleted.map(
                ({ id, name, deletedAt }) =>
                  html`<li class="row">
                    <span class="grow">${name}</span><small>${timeText(deletedAt!)}</small>
                    ${button(t('Restore'), () => act(`/rooms/${id}/restore`, 'POST').then(() => this.refresh()), { icon: Undo2 })}
                  </li>`,
              )}
            </ul>`,
      )}`
  }

  private async refresh(): Promise<void> {
    const given = /^#host=([\w-]+)/.exec(location.hash)?.[1]
    if (given) {
      hostKey.set(given)
      history.replaceState(null, '', '/')
    }
    try {
      if (hostKey.get()) return void (this.hosted = await json<Hosted>(callApi('/host', hostKey.get())))
    } catch (error) {
      if (error instanceof RequestError && error.status === 401) hostKey.set(undefined)
      throw error
    }
    const current = async (map: KnownRoom): Promise<Listed> => {
      try {
        return rememberRoom(map.id, await json<KnownRoom>(callApi(`/rooms/${map.id}`, strongestKey(map))))
      } catch (error) {
        return { ...map, gone: error instanceof RequestError && error.status < 500 }
      }
    }
    this.maps = await Promise.all(knownRooms().map(current))
  }
}
