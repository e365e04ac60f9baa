// Runs inside the sandbox, ahead of the script, and builds what `api.d.ts` describes. `host` is its only way out.
export function prepare(host) {
  const show = (value) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? String(value)))
  globalThis.log = (...values) => host.log(values.map(show).join(' '))
  globalThis.console = { log: globalThis.log, warn: globalThis.log, error: globalThis.log }
  globalThis.random = (seed) => {
    let state = Math.imul(seed + 1, 0x9e3779b1) || 1
    return () => {
      state ^= state << 13
      state ^= state >>> 17
      state ^= state << 5
      return (state >>> 0) / 2 ** 32
    }
  }
}

function layerOf(host, map, fields, buffers) {
  const { x: left, y: top, width, height } = map
  let cells
  const load = () => {
    if (fields.type !== 'tile' && fields.type !== 'value')
      throw new Error(`Layer "${fields.name}" has no cells`)
    cells = new (fields.type === 'tile' ? Uint32Array : Int32Array)(host.cells(fields.id))
    buffers[fields.id] = cells.buffer
    return cells
  }
  return Object.defineProperties(fields, {
    cells: { get: () => cells ?? load() },
    get: {
      value: (x, y) =>
        x < left || y < top || x >= left + width || y >= top + height
          ? 0
          : (cells ?? load())[(y - top) * width + x - left],
    },
    set: {
      value(x, y, value) {
        if (x >= left && y >= top && x < left + width && y < top + height)
          (cells ?? load())[(y - top) * width + x - left] = value
      },
    },
  })
}

export function run(host, main, view, params) {
  const map = JSON.parse(view)
  const buffers = {}
  const add = (fields) => map.layers[map.layers.push(layerOf(host, map, fields, buffers)) - 1]
  for (const fields of map.layers.splice(0)) add(fields)
  const missing = (what, name) => {
    throw new Error(`There is no ${what} "${name}"`)
  }
  Object.assign(map, {
    layer: (name) => map.layers.find((layer) => layer.name === name) ?? missing('layer', name),
    addLayer: (name, type = 'tile') =>
      add({ id: `new ${map.layers.length}`, name, type, properties: {}, objects: [] }),
    tile: (id, tileset) => host.tile(id, tileset ?? '') || missing('tileset', tileset ?? ''),
    tileInfo: (cell) => JSON.parse(host.tileInfo(cell)),
    neighbours: (x, y) => JSON.parse(host.neighbours(x, y)),
  })
  const values = JSON.parse(params, (_, value) =>
    value?.layerNamed === undefined ? value : map.layer(value.layerNamed),
  )
  const result = main(map, values)
  if (result instanceof Promise) throw new Error('A script cannot be async')
  const data = result?.data ?? result
  const view8 =
    data instanceof ArrayBuffer ? new Uint8Array(data) : ArrayBuffer.isView(data) ? data : undefined
  if (view8) buffers.output = view8.buffer.slice(view8.byteOffset, view8.byteOffset + view8.byteLength)
  const { name, properties, layers } = map
  return [
    JSON.stringify({ name, properties, layers, result: view8 ? { name: result.name } : result }),
    buffers,
  ]
}
