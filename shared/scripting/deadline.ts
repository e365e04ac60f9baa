import { limits } from '../level/limits.ts'
import { say, type ScriptRequest, type ScriptResult } from './script.ts'

export const millisecondsFor = ({ rule, level }: ScriptRequest): number =>
  rule || !level ? limits.ruleMilliseconds : limits.scriptMilliseconds

/** The engine checks the time only between its own steps. A worker that overruns by this much is ended. */
export const GRACE_MILLISECONDS = 3000

export const timedOut = (request: ScriptRequest, line?: number): ScriptResult => ({
  log: [],
  error: say('script-time', { seconds: millisecondsFor(request) / 1000 }, { file: request.file, line }),
})
