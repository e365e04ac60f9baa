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
import { t, messageText } from '../locales/language.ts'
import type { PictureContext, RoomContext, ToolContext } from '../state/contexts.ts'
import { onCells } from '../tools/brush.ts'
import { openDialog } from '../ui/dialog.ts'
import { checkField, numberField, selectField, textField } from '../ui/fields.ts'
import { download } from '../ui/files.ts'
import { withProgress } from '../ui/progress.ts'
import { tileImage } from '../widgets/tile-image.ts'

export type ScriptContext = RoomContext & PictureContext & Pick<ToolContext, 'user'>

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

const requestFor = ({ connection: { doc } }: ScriptContext, id: string) => ({
  file: scriptsOf(doc).get(id)?.name ?? '',
  source: sourceOf(doc, id).toJSON(),
})

/** Asks a script what it is, and lists it as that. */
export async function describeScript(map: ScriptContext, id: string): Promise<ScriptResult> {
  const result = await runScript(requestFor(map, id))
  const scripts = scriptsOf(map.connection.doc)
  const listed = scripts.get(id)
  const { kind, name = listed?.name } = result.declared ?? {}
  if (map.mayEdit && listed && kind && name && (kind !== listed.kind || name !== listed.name))
    scripts.set(id, { kind, name })
  return result
}

function askForParams(
  map: ScriptContext,
  title: string,
  { params }: Declaration,
): Promise<Record<string, string> | undefined> {
  const { level, user, layer } = map
  const starts: Record<string, unknown> = {
    layer: (onCells(map) ? layer : cellLayers(level)[0])?.name,
    tile: user.stamp.values[0],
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
      return type === 'tile' ? html`<div class="row">${number}${tileImage(map, Number(value))}</div>` : number
    })}`
  return Object.keys(params).length
    ? openDialog(title, body, { action: { name: t('Run'), run: () => values } })
    : Promise.resolve({})
}

/** The log of each run. */
export const logged = new Signal<string[]>()

export async function runWithForm(map: ScriptContext, id: string): Promise<void> {
  const { document, versions } = map
  const finish = ({ log, error, problems = [] }: ScriptResult) => {
    logged.emit([...log, ...problems.map(messageText), ...(error ? [messageText(error)] : [])])
    if (error) throw new UserError(error)
  }
  const described = await describeScript(map, id)
  if (!described.declared || described.error) return finish(described)
  const request = requestFor(map, id)
  const params = await askForParams(map, request.file, described.declared)
  if (!params) return
  const level = packLevel(document.level)
  const result = await withProgress(request.file, (signal) =>
    runScript({ ...request, level, params }, signal),
  )
  finish(result)
  if (result.file) download(safeName(result.file.name, 'map'), result.file.bytes)
  if (!result.level || !map.editable) return
  versions.keepBefore('script')
  const count = applyAction(document, unpackLevel(level), unpackLevel(result.level))
  map.view.say(t('Changes made: {count}.', { count }))
}
