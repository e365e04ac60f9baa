import { expect, onTestFinished, test } from 'vitest'
import * as z from 'zod/mini'
import { makeLayer } from '../../shared/level/layer.ts'
import { annotated } from '../../shared/level/properties.ts'
import { kinds } from '../../shared/records/kinds/kinds.ts'
import { properties } from '../../shared/records/kinds/property-shapes.ts'
import { sequence } from '../../shared/records/shapes/sequence.ts'
import { fields, whole } from '../../shared/records/shapes/shape.ts'
import { blankLevel, reopened, replicas, sync } from './replica.ts'

const sign = {
  noun: { en: 'sign', zh: '路牌' },
  schema: z.object({ id: z.string(), lines: z._default(z.array(z.string()), []), ...annotated }),
  shape: fields({ properties, lines: sequence(whole) }),
  references: { properties: 'properties' },
  namedBy: 'id',
  knownBy: 'lines',
  held: { list: 'signs', by: ['object'] },
}

test('a kind of record that is only described and listed is stored, merged, undone, copied and restored', () => {
  Object.assign(kinds, { sign })
  onTestFinished(() => void Reflect.deleteProperty(kinds, 'sign'))
  const [a, b] = replicas(
    2,
    blankLevel({ layers: [makeLayer('object', { id: 'things', objects: [{ id: 'inn' }] })] }),
  )
  const signs = (document, layer = 0) => document.level.layers[layer].signs
  const empty = a.level

  const about = { name: 'about', type: 'object', value: 'inn' }
  a.add('sign', { id: 'first', lines: ['Inn'], properties: [about] }, { parent: 'things' })
  sync(a, b)
  b.edit(signs(b)[0], { lines: ['Inn', 'Open late'] })
  a.edit(signs(a)[0], { lines: ['The old', 'Inn'] })
  sync(a, b)
  expect(signs(reopened(b))[0].lines).toEqual(['The old', 'Inn', 'Open late'])

  a.history.undo()
  expect(a.history.undo()[0].text.en).toBe('A sign stays, because someone has worked on it since.')
  a.duplicateLayer('things', 'Copy')
  expect(signs(a, 1)[0].properties[0].value).toBe(a.level.layers[1].objects[0].id)
  a.changeTo(empty)
  expect(signs(a)).toEqual([])
})
