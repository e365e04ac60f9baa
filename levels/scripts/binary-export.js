export const kind = 'exporter'
export const name = 'Binary layer'
export const params = {
  layer: { type: 'layer', label: 'Layer' },
  fileName: { type: 'string', label: 'File name', default: 'level.dat' },
}

/** Little-endian: a u16 width, a u16 height, then a u32 for each cell, row by row. */
export default function (map, { layer, fileName }) {
  const data = new Uint8Array(4 + layer.cells.byteLength)
  const header = new DataView(data.buffer)
  header.setUint16(0, map.width, true)
  header.setUint16(2, map.height, true)
  data.set(new Uint8Array(layer.cells.buffer), 4)
  return { name: fileName, data }
}
