import type { Point } from '../../shared/level/rect.ts'

/** A thread, or the cell that a new one is for. */
export type CommentTarget = string | Point

const nameOf = (room: string, to: CommentTarget) =>
  `tileroom.draft.${room}.${typeof to === 'string' ? to : `${to.x},${to.y}`}`

/** What was typed for a thread or a cell in this tab and not sent. It outlives a reload. */
export const draftOf = (room: string, to: CommentTarget): string =>
  sessionStorage.getItem(nameOf(room, to)) ?? ''

export function keepDraft(room: string, to: CommentTarget, text: string): void {
  if (text) sessionStorage.setItem(nameOf(room, to), text)
  else sessionStorage.removeItem(nameOf(room, to))
}
