import { setIfUndefined } from 'lib0/map'
import type * as Y from 'yjs'
import * as z from 'zod/mini'
import { randomId } from '../level/id.ts'
import { colourSchema } from '../level/properties.ts'
import type { Point } from '../level/rect.ts'
import { JsonMap } from './json-map.ts'

const threadSchema = z.object({ x: z.int(), y: z.int(), resolved: z.boolean() })
/** `seen` is how many comments there were for whoever resolved it. A reply that they had not read opens it again. */
const pinSchema = z.extend(threadSchema, { seen: z.optional(z.int()) })
const commentSchema = z.object({
  thread: z.string(),
  name: z.string(),
  colour: colourSchema,
  text: z.string(),
  at: z.int().check(z.gte(0), z.lte(8e15)),
})

type Comment = z.output<typeof commentSchema>
export type Thread = z.output<typeof threadSchema> & { id: string; comments: Comment[] }

/** Threads pinned to cells. Each comment is its own entry, so replies that cross are both kept. */
export class Comments {
  private readonly pins
  private readonly comments
  private built: Thread[] | undefined

  constructor(
    private readonly doc: Y.Doc,
    onChange = () => {},
  ) {
    this.pins = new JsonMap(doc, 'threads', pinSchema)
    this.comments = new JsonMap(doc, 'comments', commentSchema)
    for (const map of [this.pins, this.comments]) {
      map.onChange(() => {
        this.built = undefined
        onChange()
      })
    }
  }

  /** Oldest first. */
  get threads(): Thread[] {
    if (this.built) return this.built
    const byThread = new Map<string, Comment[]>()
    for (const comment of this.comments.all.sort((a, b) => a.at - b.at))
      setIfUndefined(byThread, comment.thread, (): Comment[] => []).push(comment)
    const threads = this.pins.all.map(({ seen = Infinity, ...pin }): Thread => {
      const comments = byThread.get(pin.id) ?? []
      return { ...pin, comments, resolved: pin.resolved && comments.length <= seen }
    })
    return (this.built = threads
      .filter(({ comments }) => comments.length)
      .sort((a, b) => a.comments[0]!.at - b.comments[0]!.at))
  }

  /** Adds to a thread, or starts one on a cell. Returns the thread's id. */
  write(to: string | Point, { name, colour }: Pick<Comment, 'name' | 'colour'>, text: string): string {
    const thread = typeof to === 'string' ? to : randomId()
    // A reply comes last even from a computer whose clock is behind.
    const at = Math.max(
      Date.now(),
      (this.threads.find(({ id }) => id === thread)?.comments.at(-1)?.at ?? 0) + 1,
    )
    this.doc.transact(() => {
      if (typeof to !== 'string') this.pins.set(thread, { ...to, resolved: false })
      this.comments.set(randomId(), { thread, name, colour, text, at })
    })
    return thread
  }

  resolve({ id, x, y, comments }: Thread, resolved: boolean): void {
    this.pins.set(id, { x, y, resolved, seen: comments.length })
  }
}
