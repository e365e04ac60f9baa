import type * as Y from 'yjs'
import * as z from 'zod/mini'
import { JsonMap } from '../document/json-map.ts'
import { say } from '../document/messages.ts'
import type { Message } from '../messages/message.ts'
import { checksum } from '../records/checksum.ts'
import { scriptSchema, scriptsOf, sourceOf } from './script.ts'

export interface RemovedScript {
  id: string
  message: Message
}

/** A deleted script's text stays in the room. If it changes afterwards, someone was still writing it. */
export class RemovedScripts {
  private readonly removed

  constructor(private readonly doc: Y.Doc) {
    this.removed = new JsonMap(doc, 'removedScripts', z.extend(scriptSchema, { digest: z.number() }))
  }

  /** Those with work that whoever removed them had not seen. */
  get things(): RemovedScript[] {
    const scripts = scriptsOf(this.doc)
    return this.removed.all
      .filter(({ id, digest }) => !scripts.get(id) && digest !== this.digestOf(id))
      .map(({ id, name }) => ({
        id,
        message: say('late-work', { thing: { en: `The script “${name}”`, zh: `脚本“${name}”` } }),
      }))
  }

  remove(id: string): void {
    const scripts = scriptsOf(this.doc)
    const script = scripts.get(id) ?? this.removed.get(id)
    this.doc.transact(() => {
      if (script) this.removed.set(id, { ...script, digest: this.digestOf(id) })
      scripts.delete(id)
    })
  }

  bringBack(things: readonly RemovedScript[]): void {
    this.doc.transact(() => {
      for (const { id } of things) {
        const script = this.removed.get(id)
        if (script) scriptsOf(this.doc).set(id, script)
        this.removed.delete(id)
      }
    })
  }

  /** Nobody is asked about them again, unless more work arrives. */
  leaveRemoved(things: readonly RemovedScript[]): void {
    for (const { id } of things) this.remove(id)
  }

  private digestOf(id: string): number {
    return checksum(sourceOf(this.doc, id).toJSON())
  }
}
