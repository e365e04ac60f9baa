import { html } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { Download, FileDown, Pencil, Play, Plus, ShieldCheck, Trash2, Upload, Wand } from 'lucide'
import { safeName, stemOf } from '../../shared/formats/output.ts'
import { randomId } from '../../shared/level/id.ts'
import { RemovedScripts } from '../../shared/scripting/removed-scripts.ts'
import { scriptsOf, sourceOf } from '../../shared/scripting/script.ts'
import { t, messageText, type Phrase } from '../locales/language.ts'
import { MapElement } from '../state/map-element.ts'
import { confirm, openDialog } from '../ui/dialog.ts'
import { download, pickFiles } from '../ui/files.ts'
import { throttled } from '../ui/throttled.ts'
import { button, icon, iconButton, when } from '../ui/view.ts'
import { describeScript, logged, runWithForm, type ScriptContext } from './run-script.ts'

const files = import.meta.glob<string>('../../levels/scripts/*.js', {
  query: '?raw',
  import: 'default',
  eager: true,
})
const EXAMPLES = [
  ['maze', 'Maze'],
  ['cave', 'Cave'],
  ['random-tank-map', 'Random tank map'],
  ['binary-export', 'Binary layer'],
  ['reachable-exits', 'Every exit can be reached'],
] as const
/** An example's name, labels and messages in the person's language. */
const translated = (source: string) =>
  source.replace(/(?<=(?:name = |label: |message: |log\()')[^']+/g, (words) => t(words as Phrase))

const BLANK = `export const kind = 'action'\nexport const name = 'My script'\nexport const params = {}\n\nexport default function (map, params) {\n  log(map.width, map.height)\n}\n`
const ICONS = { action: Wand, exporter: FileDown, rule: ShieldCheck }

@customElement('scripts-panel')
export class ScriptsPanel extends MapElement<ScriptContext> {
  @state() private log: string[] = []

  private get scripts() {
    return scriptsOf(this.map.connection.doc)
  }

  override connectedCallback(): void {
    super.connectedCallback()
    this.onDisconnect(
      this.scripts.onChange(() => this.requestUpdate()),
      logged.on((log) => (this.log = log)),
    )
  }

  override render() {
    const { map } = this
    const open = async () => {
      for (const { path, file } of await pickFiles({ accept: '.js,.mjs' }))
        await this.add(stemOf(path), await file.text())
    }
    const remove = async (id: string, name: string) =>
      (await confirm(t('Delete {name}', { name }), t('The script is deleted for everyone.'), t('Delete'))) &&
      new RemovedScripts(map.connection.doc).remove(id)
    return html`${this.scripts.all.map(
      ({ id, name, kind }) =>
        html`<div class="row tight">
          ${icon(ICONS[kind])}<span class="grow padded">${name}</span>
          ${iconButton(t('Run {name}', { name }), Play, () => runWithForm(map, id), { disabled: kind === 'action' && !map.editable })}
          ${iconButton(t('Edit {name}', { name }), Pencil, () => this.edit(id, name))}
          ${when(map.mayEdit, () => iconButton(t('Delete {name}', { name }), Trash2, () => remove(id, name)))}
        </div>`,
    )}
    ${this.logLines()}
    ${when(
      map.mayEdit,
      () =>
        html`<p class="quiet">${t('A script changes the map, exports it, or checks it as a rule.')}</p>
          <div class="row">
            ${button(t('New script'), async () => this.edit(await this.add(t('My script'), translated(BLANK)), t('New script')), { icon: Plus })}
            ${button(t('Open a file'), open, { icon: Upload })}
          </div>
          <h3>${t('Examples')}</h3>
          <div class="list">
            ${EXAMPLES.map(([file, name]) => button(t(name), () => this.add(t(name), translated(files[`../../levels/scripts/${file}.js`]!)), { icon: Plus, look: 'plain' }))}
          </div>`,
    )}`
  }

  private logLines(lines = this.log) {
    return when(
      lines.length,
      () => html`<pre class="log" role="log" tabindex="0" aria-label=${t('Log')}>${lines.join('\n')}</pre>`,
    )
  }

  private async add(name: string, source: string): Promise<string> {
    const { doc } = this.map.connection
    const id = Date.now().toString(36) + randomId()
    doc.transact(() => {
      this.scripts.set(id, { name, kind: 'action' })
      sourceOf(doc, id).insert(0, source.replace(/\r\n?/g, '\n'))
    })
    const { error } = await describeScript(this.map, id)
    this.log = error ? [messageText(error)] : []
    return id
  }

  private async edit(id: string, name: string): Promise<void> {
    const { map } = this
    const source = sourceOf(map.connection.doc, id)
    const code = (await import('./code-editor.ts')).codeEditor(source, name, !map.mayEdit)
    const check = () =>
      describeScript(map, id).then(({ error }) => logged.emit(error ? [messageText(error)] : []))
    const checkSoon = throttled(1000, () => void check())
    source.observe(checkSoon)
    await openDialog(
      name,
      () =>
        html`${code.element}${this.logLines()}
          <div class="actions">
            ${button(t('Download'), () => download(`${safeName(name)}.js`, new Blob([source.toJSON()])), { icon: Download })}
            ${button(t('Run'), () => runWithForm(map, id), { icon: Play, look: 'primary' })}
          </div>`,
      { look: 'wide', follow: (update) => logged.on(update) },
    )
    source.unobserve(checkSoon)
    // The last keystrokes are still checked, unless the panel has gone.
    if (!this.isConnected) checkSoon.stop()
    code.close()
  }
}
