import { html } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { repeat } from 'lit/directives/repeat.js'
import { Bookmark, CopyPlus, Undo2, SquareDashed } from 'lucide'
import type { Version } from '../../shared/connection/protocol.ts'
import type { LevelDocument } from '../../shared/document/level-document.ts'
import { openDocument } from '../../shared/document/stored.ts'
import type { CellEdit } from '../../shared/level/cells.ts'
import { cellLayers, findLayer } from '../../shared/level/layer.ts'
import type { Level } from '../../shared/level/level.ts'
import { difference, eachDifference } from '../../shared/merging/difference.ts'
import type { Area } from '../../shared/painting/area.ts'
import { createRoom, enter, json, posting } from '../api.ts'
import { withProgress } from '../dialogs/progress.ts'
import { EditorView } from '../editor/editor-view.ts'
import { t, type Phrase } from '../locales/language.ts'
import { askText } from '../ui/fields.ts'
import { timeText } from '../ui/time.ts'
import { button, when } from '../ui/view.ts'

const REFRESH_MILLISECONDS = 5000

const REASONS: Record<Version['reason'] | 'delete' | 'merge', Phrase> = {
  delete: 'Before a large change',
  merge: 'Before offline edits arrived',
  created: 'First version',
  auto: 'Kept automatically',
  named: 'Kept automatically',
  restore: 'Before a restore',
  clear: 'Before clearing',
  resize: 'Before a resize',
  push: 'Before an update from a file',
  script: 'Before a script',
}

/** In every layer that the map has still. Objects stay as they are. */
function restoreCells(document: LevelDocument, version: Level, area: Area): void {
  document.history.step(() => {
    for (const { id } of cellLayers(version).filter((layer) => findLayer(document.level, layer.id))) {
      const edits: CellEdit[] = []
      eachDifference(document.level.cells, version.cells, id, version.bounds, (x, y, value) => {
        if (area.has(x, y)) edits.push({ x, y, value })
      })
      document.paint(id, edits)
    }
  })
}

@customElement('history-panel')
export class HistoryPanel extends EditorView {
  @state() private versions: Version[] = []

  override connectedCallback(): void {
    super.connectedCallback()
    const timer = setInterval(() => this.refresh().catch(() => {}), REFRESH_MILLISECONDS)
    this.until(() => clearInterval(timer))
    void this.refresh()
  }

  override render() {
    return html`${when(this.editor.mayEdit, () => button(t('Name this version'), () => this.name(), { icon: Bookmark, disabled: !!this.editor.choices.version }))}
    ${repeat(
      this.versions,
      ({ id }) => id,
      (version) => this.row(version),
    )}`
  }

  private row(version: Version) {
    const { connection, choices, mayEdit, kit } = this.editor
    const { id, name, reason, createdAt, authors } = version
    const open = choices.version?.id === id
    const { id: room, key } = connection.address
    const copy = async () =>
      enter(
        await createRoom(
          posting({
            copyOf: { id: room, key, version: id },
            name: t('{name} copy', { name: this.editor.level.name.slice(0, 150) }),
          }),
        ),
      )
    return html`<article class="thread ${open ? 'open' : ''}">
      <button
        type="button"
        class="plain version"
        aria-expanded=${open}
        @click=${() => (open ? this.editor.choose({ version: undefined, message: '' }) : this.view(id))}
      >
        <img alt="" loading="lazy" src="/api/rooms/${room}/versions/${id}/thumbnail?key=${key}" />
        <span
          ><strong>${name || t(REASONS[reason])}</strong><small>${timeText(createdAt)}</small
          ><small>${authors.join(', ')}</small></span
        >
      </button>
      ${when(
        open,
        () =>
          html`<div class="row wrap">
            ${when(mayEdit, () => button(t('Restore'), () => this.restore(), { icon: Undo2, look: 'primary' }))}
            ${when(mayEdit && choices.selection, () => button(t('Restore only the selection'), () => this.restore(choices.selection), { icon: SquareDashed }))}
            ${button(t('Copy to a new map'), copy, { icon: CopyPlus })}
            ${when(mayEdit && !name, () => button(t('Name this version'), () => this.name(id), { icon: Bookmark }))}
            ${when(mayEdit && !choices.selection && !kit.board, () => html`<small>${t('To restore one area, select it first.')}</small>`)}
          </div>`,
      )}
    </article>`
  }

  private async refresh(): Promise<void> {
    this.versions = await json<Version[]>(this.editor.connection.request('/versions'))
  }

  private async name(version?: string): Promise<void> {
    const { connection } = this.editor
    const name = await askText(t('Name this version'), t('Name'))
    if (!name) return
    await connection.saved()
    await connection.request(
      version ? `/versions/${version}` : '/versions',
      posting({ name }, version ? 'PATCH' : 'POST'),
    )
    await this.refresh()
  }

  private async view(id: string): Promise<void> {
    const { editor } = this
    const bytes = await withProgress(t('Reading the map…'), async (signal) =>
      (await editor.connection.request(`/versions/${id}`, { signal })).arrayBuffer(),
    )
    const { level } = openDocument(new Uint8Array(bytes))
    const { area, cells, parts } = difference(editor.document.level, level)
    editor.choose({
      version: { id, level, changed: area },
      message: t('Different from now: cells {cells}, layers and objects {parts}.', { cells, parts }),
    })
  }

  private async restore(area?: Area): Promise<void> {
    const { editor } = this
    const { level } = editor.choices.version!
    editor.connection.checkpoint('restore')
    editor.choose({ version: undefined, message: t('Restored. Undo takes it back.') })
    if (area) restoreCells(editor.document, level, area)
    else editor.document.become(level)
    await editor.connection.saved()
    await this.refresh()
  }
}
