import { execFileSync } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { unzipSync } from 'node:zlib'
import { createCanvas, loadImage } from '@napi-rs/canvas'
import { decompress } from 'fzstd'
import { describe, expect, test } from 'vitest'
import { writeAndTell } from '../../server/cli/files.ts'
import { readLevelFile } from '../../server/files/read.ts'
import { keepPicture } from '../../shared/level/picture-file.ts'
import { cellAt } from '../../shared/level/cells.ts'
import { mapLayers } from '../../shared/level/extent.ts'
import { allLayers } from '../../shared/level/layer.ts'
import { tileCell } from '../../shared/level/tile-cell.ts'
import { makeSheet } from '../../shared/level/tileset.ts'
import { corpus, corpusPath } from '../setup/corpus.ts'
import { read, template, write } from '../setup/levels.ts'
import { folder, has } from '../setup/server.ts'

const qt = (program, ...args) =>
  execFileSync(program, args, { env: { ...process.env, QT_QPA_PLATFORM: 'offscreen' }, stdio: 'ignore' })
const maps = corpus
  ? readdirSync(corpusPath('tiled'), { recursive: true, encoding: 'utf8' }).filter(
      (path) => /\.tmx$|[/\\]map\.json$/.test(path) && !path.includes('oblique'),
    )
  : []

async function pixels(source) {
  const image = await loadImage(source)
  const context = createCanvas(image.width, image.height).getContext('2d')
  context.drawImage(image, 0, 0)
  return {
    width: image.width,
    height: image.height,
    data: context.getImageData(0, 0, image.width, image.height).data,
  }
}

const unpacked = (bytes) =>
  bytes[0] === 0x28 && bytes[1] === 0xb5
    ? decompress(bytes)
    : bytes[0] === 0x78 || bytes[0] === 0x1f
      ? unzipSync(bytes)
      : bytes

/** What a game would load, without the fields that only say how the file was stored. */
function meaning(path, root) {
  qt('tiled', '--export-map', 'json', '--embed-tilesets', '--detach-templates', path, join(root, 'out.json'))
  const storage = ['image', 'encoding', 'compression', 'editorsettings', 'nextlayerid', 'nextobjectid']
  return JSON.parse(readFileSync(join(root, 'out.json'), 'utf8'), function (key, value) {
    if (key === 'objectgroup') return value.objects.length ? value.objects : undefined
    // Tiled rewrites a file property as a path from where it exports to.
    if (key === 'value' && this.type === 'file') return basename(value)
    if (key === 'data' && typeof value === 'string')
      return [...new Uint32Array(Uint8Array.from(unpacked(Buffer.from(value, 'base64'))).buffer)]
    return storage.includes(key) ? undefined : value
  })
}

describe.skipIf(!corpus || !has('tiled'))('real Tiled maps', () => {
  test.each(maps)(
    '%s is the same to Tiled after map → level JSON → TMX, and we draw it as Tiled does',
    async (name) => {
      const [original, root] = [corpusPath('tiled', name), folder()]
      const text = readFileSync(original, 'utf8')
      const detached = text.includes(' template=') ? join(root, 'detached.tmx') : original
      // Release 1.8 reads repeating image layers from XML only.
      const back = join(root, 'back', /"repeat[xy]":true/.test(text) ? 'map.tmj' : 'map.tmx')
      // tmxrasterizer 1.8 does not open templates, so Tiled puts their contents in first.
      if (detached !== original) qt('tiled', '--export-map', 'tmx', '--detach-templates', original, detached)
      qt('tmxrasterizer', '--no-smoothing', detached, join(root, 'a.png'))
      const imported = await readLevelFile(original)
      await writeAndTell(imported, join(root, 'json', 'level.json'), {})
      await writeAndTell(await readLevelFile(join(root, 'json', 'level.json')), back, {})
      qt('tmxrasterizer', '--no-smoothing', back, join(root, 'b.png'))
      expect
        .soft(readFileSync(join(root, 'a.png')).equals(readFileSync(join(root, 'b.png'))), 'pixels')
        .toBe(true)
      expect.soft(meaning(back, root)).toEqual(meaning(original, root))

      // Tiled frames an infinite map by its own chunks, and draws shapes and text in its own style. Release 1.8 does
      // not know tiles that are part of a picture.
      const cropped = imported.level.tilesets.some(({ tiles }) => tiles.some(({ crop }) => crop))
      if (!imported.level.bounds || imported.missing.length || cropped) return
      const objectLayers = allLayers(imported.level).filter(
        (layer) => layer.type === 'object' && layer.objects.some(({ tile }) => !tile),
      )
      qt(
        'tmxrasterizer',
        '--no-smoothing',
        ...objectLayers.flatMap((layer) => ['--hide-layer', layer.name]),
        detached,
        join(root, 'c.png'),
      )
      const layers = mapLayers(imported.level.layers, (layer) => ({
        ...layer,
        ...(back.endsWith('j') && { repeatX: false, repeatY: false }),
        visible: layer.visible && !objectLayers.some((other) => other.name === layer.name),
      }))
      const ours = await pixels(
        (await write({ ...imported, level: { ...imported.level, layers, background: undefined } }, 'png'))
          .main,
      )
      const theirs = await pixels(join(root, 'c.png'))
      expect([ours.width, ours.height]).toEqual([theirs.width, theirs.height])
      const different = theirs.data.filter(
        (value, i) => Math.abs(value * theirs.data[i | 3] - ours.data[i] * ours.data[i | 3]) > 4 * 255,
      ).length
      expect(different / theirs.data.length).toBeLessThan(0.01)
    },
  )

  test('a CSV map that is written back has no diff, and one painted cell changes one line', async () => {
    const root = folder()
    cpSync(corpusPath('tiled'), root, { recursive: true })
    const stamps = () =>
      readdirSync(root, { recursive: true, encoding: 'utf8' })
        .map((path) => statSync(join(root, path)))
        .filter((file) => file.isFile())
        .map(({ mtimeMs }) => mtimeMs)
    const asSaved = maps.filter(
      (name) =>
        /encoding="csv"|"data":\[/.test(readFileSync(join(root, name), 'utf8')) &&
        !/ldk_|tiled_repeat|object_template/.test(name),
    )
    expect(asSaved.length).toBeGreaterThan(20)
    for (const name of asSaved) {
      const [path, before] = [join(root, name), stamps()]
      const imported = await readLevelFile(path)
      const lines = readFileSync(path, 'utf8').split('\n')
      await writeAndTell(imported, path, { root, to: imported.format.id })
      expect(readFileSync(path, 'utf8').split('\n'), name).toEqual(lines)
      expect(stamps(), name).toEqual(before)
      const layer = allLayers(imported.level).find(({ type }) => type === 'tile')
      if (!layer || !imported.level.bounds || !imported.level.tilesets[0]?.sheet || !name.endsWith('.tmx'))
        continue
      imported.level.cells.set(layer.id, 0, 0, cellAt(imported.level.cells, layer.id, 0, 0) === 1 ? 2 : 1)
      await writeAndTell(imported, path, { root })
      expect(
        readFileSync(path, 'utf8')
          .split('\n')
          .filter((line, i) => line !== lines[i]),
        name,
      ).toHaveLength(1)
    }
  })
})

const tmx = (inside, attributes = '') =>
  `<map orientation="orthogonal" width="4" height="4" tilewidth="16" tileheight="16" ${attributes}>${inside}</map>`
const sheet = readFileSync('levels/tilesets/topdown.png')

test('all 16 flag patterns survive every encoding, in both dialects', async () => {
  const gids = Array.from({ length: 16 }, (_, flags) => flags * 2 ** 28 + 5)
  const bundle = await read({
    'a.tmx': tmx(
      `<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="art\\a.png"/></tileset><layer><data encoding="csv">${gids.join()}</data></layer>`,
    ),
    'art/a.png': sheet,
  })
  for (const format of ['tmx', 'tmj']) {
    for (const encoding of ['csv', 'base64', 'zlib', 'gzip']) {
      const again = await read((await write(bundle, format, { encoding })).files)
      expect(
        JSON.parse((await write(again, 'tmj', { encoding: 'csv' })).main.toString()).layers[0].data,
      ).toEqual(gids)
    }
  }
})

test('a wider sheet renumbers cells, animations and terrains together, and says so', async () => {
  const { level, pictures } = await read(
    (await write(await template('topdown'), 'tmx', { tilesets: 'external' })).files,
  )
  const [tileset] = level.tilesets
  const picture = keepPicture(pictures, 'wide.png', createCanvas(320, 112).toBuffer('image/png'))
  level.cells.set(level.layers[0].id, 0, 0, tileCell(0, 14))
  const wider = {
    ...level,
    tilesets: [{ ...tileset, sheet: makeSheet(tileset, { ...tileset.sheet, picture }, tileset.sheet) }],
  }
  const { main, notes } = await write({ level: wider, pictures }, 'tmj')
  const { layers, tilesets } = JSON.parse(main.toString())
  expect(layers[0].data[0]).toBe(23)
  expect(tilesets[0].tiles.find(({ id }) => id === 22).animation.map(({ tileid }) => tileid)).toEqual([
    22, 88, 89, 90,
  ])
  expect(tilesets[0].wangsets[0].wangtiles.find(({ tileid }) => tileid === 22).wangid).toEqual([
    0, 2, 0, 2, 0, 2, 0, 2,
  ])
  expect(notes.join()).toContain('Other maps that use this tileset are affected')
})

test('a remembered path never decides where a file is written', async () => {
  const root = folder()
  const bundle = await read({
    'a.tmx': tmx('<tileset firstgid="1" source="../../outside.tsx"/>'),
    'outside.tsx':
      '<tileset name="a" tilewidth="16" tileheight="16"><image source="/tmp/../a.png"/></tileset>',
    'a.png': sheet,
  })
  await writeAndTell({ ...bundle, outside: [] }, join(root, 'a/b/c/map.tmx'), {})
  expect(
    readdirSync(root, { recursive: true, encoding: 'utf8' })
      .filter((path) => path.includes('.'))
      .sort(),
  ).toEqual(['a/b/c/a.png', 'a/b/c/map.tmx', 'a/b/c/outside.tsx'])
  writeFileSync(join(root, 'a.png'), 'another file')
  await writeAndTell({ ...bundle, outside: [] }, join(root, 'map.tmx'), {})
  expect([
    readFileSync(join(root, 'a.png'), 'utf8'),
    (await readLevelFile(join(root, 'map.tmx'))).missing,
  ]).toEqual(['another file', []])
})

test('what cannot be read is refused by name, and an upload reaches no file on the disk', async () => {
  await expect(read({ 'a.tmx': tmx('').replace('orthogonal', 'oblique') })).rejects.toThrow(
    '"oblique" is not supported',
  )
  await expect(
    read({ 'a.tmx': `<!DOCTYPE map [<!ENTITY e SYSTEM "a.png">]>\n${tmx('', 'class="&e;"')}` }),
  ).rejects.toThrow(/a.tmx, line \d: This is not valid XML/)
  await expect(
    read({ 'a.tmx': tmx('<layer name="L"><data encoding="csv">0,0</data></layer>') }),
  ).rejects.toThrow('Layer "L" needs 16 cells, and has 2')
  const path = join(process.cwd(), 'levels/tilesets/tank.png')
  expect(
    (await read({ 'a.tmx': tmx(`<imagelayer><image source="${path}"/></imagelayer>`) })).missing,
  ).toEqual([path])
})
