import * as Y from 'yjs'
import { MaintainedLevel } from '../../server/rooms/maintained-level.ts'
import { LevelDocument } from '../../shared/document/level-document.ts'
import { createDocument } from '../../shared/document/stored.ts'
import { cellAt } from '../../shared/level/cells.ts'
import { makeLayer } from '../../shared/level/layer.ts'
import { makeLevel, packLevel } from '../../shared/level/level.ts'

export const blankLevel = (fields = {}) =>
  makeLevel({
    name: 'Map',
    layers: [makeLayer('tile', { id: 'ground' }), makeLayer('object', { id: 'things' })],
    ...fields,
  })

function replica(update, client?) {
  const doc = new Y.Doc()
  if (client) doc.clientID = client
  const document = new LevelDocument(doc)
  Y.applyUpdate(doc, update)
  return document
}

/** Replicas of one new room, with client ids 1, 2, 3… */
export function replicas(count, level = blankLevel()) {
  const first = createDocument(level)
  return Array.from({ length: count }, (_, i) => replica(first, i + 1))
}

const upkeeps = new WeakMap()

/** The server's view of a replica, which can fold and number. */
export function upkeep({ doc }) {
  if (!upkeeps.has(doc)) upkeeps.set(doc, new MaintainedLevel(doc))
  return upkeeps.get(doc)
}

export const stateOf = (document) => Y.encodeStateAsUpdate(document.doc)
export const reopened = (document, client?) => replica(stateOf(document), client)

export const send = (from, to) =>
  Y.applyUpdate(to.doc, Y.encodeStateAsUpdate(from.doc, Y.encodeStateVector(to.doc)))

export function sync(...documents) {
  for (const document of documents) send(document, documents[0])
  for (const document of documents) send(documents[0], document)
}

export const put = (document, x, y, value) => document.paint('ground', [{ x, y, value }])
export const get = (document, x, y) => cellAt(document.level.cells, 'ground', x, y)
export const contents = (document) => packLevel(document.level)
