import type { Message } from '../messages/message.ts'
import type { Point } from './rect.ts'

/** Something that a rule found. An error makes the level invalid; a warning never does. */
export interface Problem extends Message {
  severity: 'error' | 'warning'
  cells: readonly Point[]
}

export const isValid = (problems: readonly Problem[]): boolean =>
  problems.every((problem) => problem.severity !== 'error')

/** The problems that make a level invalid. */
export const errorsOf = (problems: readonly Problem[]): Problem[] =>
  problems.filter(({ severity }) => severity === 'error')
