import { runScript } from '../../shared/scripting/sandbox.ts'
import type { ScriptRequest } from '../../shared/scripting/script.ts'

export default (request: ScriptRequest) => runScript(request)
