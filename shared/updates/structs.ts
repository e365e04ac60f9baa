import type * as Y from 'yjs'

/*
 * A Yjs update is a run of structs for each client, then the ranges of clocks that are deleted. Yjs trusts an update:
 * it can throw half way through one, or take one that leaves a document which it cannot write or read again.
 */

/** Yjs's numbers for what a struct holds. `collected` is content whose container is gone, and `skip` is a gap. */
export const KIND = {
  collected: 0,
  deleted: 1,
  json: 2,
  binary: 3,
  string: 4,
  embed: 5,
  format: 6,
  type: 7,
  any: 8,
  subdocument: 9,
  skip: 10,
} as const

export interface Id {
  client: number
  clock: number
}

/** Where an item lives: in the list of a shared type, or under one of its keys. */
export interface Home {
  /** A type of the document, a type that the update makes, or the name of a root that is new. */
  container: Y.Item['parent'] | Struct | string
  key: string | null
  /** How many types are round the container. */
  depth: number
}

/** One struct of an update, without its content. */
export interface Struct extends Id {
  kind: number
  /** How many clocks it takes. */
  length: number
  /** Its bytes in the update. */
  start: number
  end: number
  /** Its neighbours when it was made. */
  left: Id | undefined
  right: Id | undefined
  /** Given only when it has no neighbour: a root's name or a type's id, and its key there. */
  parent: string | Id | undefined
  key: string | null
  binary: Uint8Array | undefined
  /** Why Yjs must not be given it. */
  fault: string | undefined
  /** Known once it is admitted, unless its container is gone. */
  home: Home | undefined
}

export interface Range {
  clock: number
  length: number
}

export interface Update {
  bytes: Uint8Array
  /** By client, in order of clock. */
  structs: Map<number, Struct[]>
  /** By client, in order of clock, and never overlapping. */
  deletions: Map<number, Range[]>
  /** What counts against the limit on one update: its structs, and the values inside them. */
  items: number
}

/** The range that holds a clock. */
export function rangeAt<Found extends Range>(ranges: readonly Found[], clock: number): Found | undefined {
  for (let low = 0, high = ranges.length - 1; low <= high;) {
    const middle = (low + high) >> 1
    const range = ranges[middle]!
    if (clock < range.clock) high = middle - 1
    else if (clock >= range.clock + range.length) low = middle + 1
    else return range
  }
  return undefined
}
