import { html } from 'lit'
import { safeName } from '../../shared/formats/output.ts'
import { allLayers, cellLayers } from '../../shared/level/layer.ts'
import { packLevel, unpackLevel } from '../../shared/level/level.ts'
import { UserError } from '../../shared/messages/message.ts'
import { applyAction } from '../../shared/scripting/apply.ts'
import { GRACE_MILLISECONDS, millisecondsFor, timedOut } from '../../shared/scripting/deadline.ts'
import {
  scriptsOf,
  sourceOf,
  type Declaration,
  type ScriptRequest,
  type ScriptResult,
} from '../../shared/scripting/script.ts'
import { Signal } from '../../shared/signal.ts'
import { withProgress } from '../dialogs/progress.ts'
import type { Editor } from '../editor/editor.ts'
import { t, tell } from '../locales/language.ts'
import { tileImage } from '../tilesets/tile-image.ts'
import { onCells } from '../tools/brush.ts'
import { openDialog } from '../ui/dialog.ts'
import { checkField, numberField, selectField, textField } from '../ui/fields.ts'
import { download } from '../ui/files.ts'

/** Each run has a worker of its own, which is ended however the run goes. */
function runScript(request: ScriptRequest, signal?: AbortSignal): Promise<ScriptResult> {
  const worker = new Worker(new URL('./script-worker.ts', import.meta.url), { type: 'module' })
  let timer: ReturnType<typeof setTimeout>
  return new Promise<ScriptResult>((resolve, reject) => {
    timer = setTimeout(() => resolve(timedOut(request)), millisecondsFor(request) + GRACE_MILLISECONDS)
    signal?.addEventListener('abort', () => reject(signal.reason))
    worker.addEventListener('message', ({ data }: MessageEvent<ScriptResult>) => resolve(data))
    worker.addEventListener('error', ({ message }) => reject(new Error(message || 'module script')))
    worker.postMessage(request)
  }).finally(() => {
    clearTimeout(timer)
    worker.terminate()
  })
}

const requestFor = ({ connection: { doc } }: Editor, id: string) => ({
  file: scriptsOf(doc).get(id)?.name ?? '',
  source: sourceOf(doc, id).toJSON(),
})

/** Asks a script what it is, and lists it as that. */
export async function describeScript(editor: Editor, id: string): Promise<ScriptResult> {
  const result = await runScript(requestFor(editor, id))
  const scripts = scriptsOf(editor.connection.doc)
  const listed = scripts.get(id)
  const { kind, name = listed?.name } = result.declared ?? {}
  if (editor.mayEdit && listed && kind && name && (kind !== listed.kind || name !== listed.name))
    scripts.set(id, { kind, name })
  return result
}

function askForParams(
  editor: Editor,
  title: string,
  { params }: Declaration,
): Promise<Record<string, string> | undefined> {
  const { level, choices, layer } = editor
  const starts: Record<string, unknown> = {
    layer: (onCells(editor) ? layer : cellLayers(level)[0])?.name,
    tile: choices.stamp.values[0],
  }
  const values = Object.fromEntries(
    Object.entries(params).map(([name, param]) => [
      name,
      String((starts[param.type] as string | undefined) ?? param.default ?? param.choices?.[0] ?? ''),
    ]),
  )
  const body = () =>
    html`${Object.entries(params).map(([name, { type, label = name, min, max, choices: options = [] }]) => {
      const [value, set] = [values[name]!, (next: string | number | boolean) => (values[name] = String(next))]
      if (type === 'string') return textField(label, value, set)
      if (type === 'bool') return checkField(label, value === 'true', set)
      if (type === 'choice' || type === 'layer') {
        return selectField(
          label,
          value,
          (type === 'layer' ? allLayers(level).map((one) => one.name) : options).map(
            (one) => [one, one] as const,
          ),
          set,
        )
      }
      const number = numberField(label, Number(value), set, { min, max, step: type === 'float' ? 'any' : 1 })
      return type === 'tile'
        ? html`<div class="row">${number}${tileImage(editor, Number(value))}</div>`
        : number
    })}`
  return Object.keys(params).length
    ? openDialog(title, body, { action: { name: t('Run'), run: () => values } })
    : Promise.resolve({})
}

/** The log of each run. */
export const logged = new Signal<string[]>()

export async function runWithForm(editor: Editor, id: string): Promise<void> {
  const { document, versions } = editor
  const finish = ({ log, error, problems = [] }: ScriptResult) => {
    logged.emit([...log, ...problems.map(tell), ...(error ? [tell(error)] : [])])
    if (error) throw new UserError(error)
  }
  const described = await describeScript(editor, id)
  if (!described.declared || described.error) return finish(described)
  const request = requestFor(editor, id)
  const params = await askForParams(editor, request.file, described.declared)
  if (!params) return
  const level = packLevel(document.level)
  const result = await withProgress(request.file, (signal) =>
    runScript({ ...request, level, params }, signal),
  )
  finish(result)
  if (result.file) download(safeName(result.file.name, 'map'), result.file.bytes)
  if (!result.level || !editor.editable) return
  versions.keepBefore('script')
  const count = applyAction(document, unpackLevel(level), unpackLevel(result.level))
  editor.say(t('Changes made: {count}.', { count }))
}
