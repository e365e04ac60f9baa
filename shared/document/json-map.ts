import type * as Y from 'yjs'
import type * as z from 'zod/mini'
import { readJson } from '../json.ts'

/** Entries that live in a room beside its level, and never reach an export. Those that fail the schema are skipped. */
export class JsonMap<Entry> {
  private readonly map: Y.Map<unknown>

  constructor(
    doc: Y.Doc,
    name: string,
    private readonly schema: z.ZodMiniType<Entry>,
  ) {
    this.map = doc.getMap(name)
  }

  get(id: string): Entry | undefined {
    return this.schema.safeParse(readJson(this.map.get(id))).data
  }

  /** In order of id. */
  get all(): (Entry & { id: string })[] {
    return [...this.map.keys()].sort().flatMap((id) => {
      const entry = this.get(id)
      return entry ? [{ ...entry, id }] : []
    })
  }

  set(id: string, entry: Entry): void {
    this.map.set(id, JSON.stringify(this.schema.parse(entry)))
  }

  delete(id: string): void {
    this.map.delete(id)
  }

  onChange(listener: () => void): () => void {
    this.map.observe(listener)
    return () => this.map.unobserve(listener)
  }
}
