import variant from '@jitl/quickjs-wasmfile-release-sync'
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
} from 'quickjs-emscripten-core'
import * as z from 'zod/mini'
import { check } from '../formats/text.ts'
import { geometryOf } from '../geometry/orientations.ts'
import { MOST_PROBLEM_CELLS } from '../kits/check.ts'
import { readRect, type CellGrid } from '../level/cells.ts'
import { extentOf } from '../level/extent.ts'
import { packLevel, tilesetAt, unpackLevel, type Level } from '../level/level.ts'
import { enforce, limits } from '../level/limits.ts'
import { list, plainProperties } from '../level/properties.ts'
import { slotOf, tileCell, tileIdOf } from '../level/tile-cell.ts'
import { tileOf } from '../level/tileset.ts'
import { UserError } from '../messages/message.ts'
import { millisecondsFor, timedOut } from './deadline.ts'
// oxlint-disable-next-line import/default -- `?raw` gives the file's text
import guest from './guest.js?raw'
import { declarationSchema, firstProblems, say, type ScriptRequest, type ScriptResult } from './script.ts'
import { levelAfter, outcomeSchema, readParams, viewOf } from './view.ts'

const WASM_PAGE = 65_536
const MOST_LOG_LINES = 500
const SCRIPT = 'script.js'

const problemsSchema = list(
  z.object({
    message: z.string(),
    severity: z._default(z.enum(['error', 'warning']), 'error'),
    cells: list(z.object({ x: z.int(), y: z.int() })),
  }),
)
const fileSchema = z.object({ name: z._default(z.string(), ''), data: z.optional(z.string()) })

/** What the script threw. */
class Thrown extends Error {
  constructor(readonly value: unknown) {
    super()
  }
}

function hostOf(vm: QuickJSContext, level: Level | undefined, log: string[]): QuickJSHandle {
  const json = (value: unknown) => vm.newString(JSON.stringify(value))
  const rect = level && extentOf(level)
  const calls: Record<string, (...values: QuickJSHandle[]) => QuickJSHandle | void> = {
    log(text) {
      if (log.length < MOST_LOG_LINES) log.push(vm.getString(text).slice(0, 2000))
    },
    cells(layer) {
      enforce('scriptBytes', rect!.width * rect!.height * 4)
      return vm.newArrayBuffer(readRect(level!.cells, vm.getString(layer), rect!).buffer)
    },
    tile(id, name) {
      const tileset = level!.tilesets.find((one) => [one.name, ''].includes(vm.getString(name)))
      return vm.newNumber(tileset ? tileCell(tileset.slot, vm.getNumber(id)) : 0)
    },
    tileInfo(handle) {
      const cell = vm.getNumber(handle)
      const tileset = cell ? tilesetAt(level!, slotOf(cell)) : undefined
      const { class: kind = '', properties = [] } = (tileset && tileOf(tileset, tileIdOf(cell))) ?? {}
      return json(
        tileset
          ? {
              tileset: tileset.name,
              id: tileIdOf(cell),
              class: kind,
              properties: plainProperties(properties),
            }
          : null,
      )
    },
    neighbours: (x, y) => json(geometryOf(level!).neighbours(vm.getNumber(x), vm.getNumber(y))),
  }
  const host = vm.newObject()
  for (const [name, call] of Object.entries(calls)) vm.setProp(host, name, vm.newFunction(name, call))
  return host
}

function run(
  vm: QuickJSContext,
  request: ScriptRequest,
  level: (Level & { cells: CellGrid }) | undefined,
  result: ScriptResult,
): void {
  const { file } = request
  const value = (outcome: ReturnType<typeof vm.evalCode>) => {
    if (outcome.error) throw new Thrown(vm.dump(outcome.error))
    return outcome.value
  }
  const api = value(vm.evalCode(guest, 'api', { type: 'module' }))
  const host = hostOf(vm, level, result.log)
  const call = (name: string, ...values: QuickJSHandle[]) =>
    value(vm.callFunction(vm.getProp(api, name), vm.undefined, host, ...values))
  call('prepare')
  const module = value(vm.evalCode(request.source, SCRIPT, { type: 'module' }))
  const exported = Object.keys(declarationSchema.shape).map((name) => [
    name,
    vm.dump(vm.getProp(module, name)) as unknown,
  ])
  const declared = (result.declared = check(declarationSchema, Object.fromEntries(exported), file, 'export'))
  const main = vm.getProp(module, 'default')
  check(z.literal('function'), vm.typeof(main), file, 'export default')
  if (!level || (request.rule && declared.kind !== 'rule')) return

  const params = JSON.stringify(readParams(declared, request.params ?? {}, level))
  const returned = call('run', main, vm.newString(viewOf(level)), vm.newString(params))
  const outcome = check(outcomeSchema, JSON.parse(vm.getString(vm.getProp(returned, 0))), file, 'map')
  const bytesOf = (name: string) => {
    const buffer = vm.getProp(vm.getProp(returned, 1), name)
    return vm.typeof(buffer) === 'object' ? vm.getArrayBuffer(buffer).value.slice() : undefined
  }
  if (declared.kind === 'action') {
    const cellsOf = (layer: string) => {
      const bytes = bytesOf(layer)
      return bytes && new Uint32Array(bytes.buffer)
    }
    result.level = packLevel(levelAfter(level, outcome, cellsOf, file))
  } else if (declared.kind === 'exporter') {
    const given = typeof outcome.result === 'string' ? { data: outcome.result } : outcome.result
    const { name, data } = check(fileSchema, given, file, 'return')
    result.file = {
      name,
      bytes: bytesOf('output') ?? new TextEncoder().encode(check(z.string(), data, file, 'return.data')),
    }
  } else {
    result.problems = firstProblems(check(problemsSchema, outcome.result, file, 'return'), 100).map(
      ({ message, severity, cells }) => ({
        ...say('script-rule', { message: message.slice(0, 500) }),
        severity,
        cells: cells.slice(0, MOST_PROBLEM_CELLS),
      }),
    )
  }
}

/** Runs a script in an engine of its own, which is then thrown away whole. Call it in a worker that can be ended. */
export async function runScript(request: ScriptRequest, wasmLocation?: string): Promise<ScriptResult> {
  const { file } = request
  // The engine's own limit misses much, so the memory itself cannot grow past it.
  const wasmMemory = new WebAssembly.Memory({ initial: 256, maximum: limits.scriptBytes / WASM_PAGE })
  const engine = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory, wasmLocation }))
  const level = request.level && unpackLevel(request.level)
  const deadline = performance.now() + millisecondsFor(request)
  const runtime = engine.newRuntime({
    maxStackSizeBytes: 256 * 1024,
    interruptHandler: () => performance.now() > deadline,
  })
  const result: ScriptResult = { log: [] }
  try {
    run(runtime.newContext(), request, level, result)
    return result
  } catch (error) {
    const { log, declared } = result
    if (error instanceof UserError) return { log, declared, error: { place: { file }, ...error.detail } }
    const value = error instanceof Thrown ? error.value : error
    const { name, message = JSON.stringify(value), stack = '' } = Object(value) as Partial<Error>
    const line = Number(new RegExp(`${SCRIPT}:(\\d+)`).exec(stack)?.[1]) || undefined
    if (performance.now() > deadline) return { ...timedOut(request, line), log, declared }
    const full = /out of memory/.test(message) || wasmMemory.buffer.byteLength > limits.scriptBytes * 0.95
    const said = full
      ? say('script-memory', { megabytes: limits.scriptBytes / 2 ** 20 }, { file, line })
      : say(
          'script-threw',
          { error: [name, message].filter(Boolean).join(': ').slice(0, 500) },
          { file, line },
        )
    return { log, declared, error: said }
  }
}
