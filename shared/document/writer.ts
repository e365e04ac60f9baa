/** Who wrote a cell, and when. A cell shows the value with the highest writer. */
export interface Writer {
  /** One more than the highest that the writing client had seen. */
  stamp: number
  client: number
  /** 0 for a paint. Undo and redo keep the cell's stamp and raise this. */
  revision: number
}

/** Below every real writer: the cell was never written. */
export const NOBODY: Writer = { stamp: 0, client: 0, revision: 0 }

export const compareWriters = (a: Writer, b: Writer): number =>
  a.stamp - b.stamp || a.client - b.client || a.revision - b.revision

export const writerKey = ({ stamp, client, revision }: Writer): string => `${stamp} ${client} ${revision}`
