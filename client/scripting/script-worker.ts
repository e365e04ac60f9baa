import wasm from '@jitl/quickjs-wasmfile-release-sync/wasm?url'
import { runScript } from '../../shared/scripting/sandbox.ts'
import type { ScriptRequest } from '../../shared/scripting/script.ts'

addEventListener('message', ({ data }: MessageEvent<ScriptRequest>) => {
  runScript(data, wasm).then((result) => postMessage(result), reportError)
})
