import { expect, test } from 'vitest'
import { plainProperties } from '../../shared/level/properties.ts'
import { retyped } from '../../shared/scripting/retyped.ts'

const stats = (hp) => ({
  name: 'stats',
  type: 'class',
  customType: 'Stats',
  value: [
    { name: 'hp', type: 'int', value: hp },
    { name: 'speed', type: 'float', value: 1 },
  ],
})
const facing = (value) => ({ name: 'facing', type: 'string', customType: 'Direction', value })
const tint = (value) => ({ name: 'tint', type: 'color', value })
const weights = (...values) => ({
  name: '2',
  type: 'list',
  value: values.map((value) => ({ type: 'float', value })),
})

function after(properties, change) {
  const values = plainProperties(properties)
  change(values)
  return retyped(values, properties)
}

test('a script changes values, and never their types or their order', () => {
  const changed = after([stats(1), facing('north'), tint('#000000'), weights(1, 2)], (values) => {
    values.stats.hp = 5
    values.facing = 'south'
    values.tint = '#ff0000'
    values[2].unshift(3)
  })
  expect(changed).toEqual([stats(5), facing('south'), tint('#ff0000'), weights(3, 1, 2)])
})

test('a value that does not fit its type takes the type that it looks to have', () => {
  expect(
    after([facing('north'), tint('')], (values) => Object.assign(values, { facing: 2, tint: 'red' })),
  ).toEqual([
    { name: 'facing', type: 'int', value: 2 },
    { name: 'tint', type: 'string', value: 'red' },
  ])
})
