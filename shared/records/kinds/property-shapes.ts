import { keyedList } from '../shapes/keyed-list.ts'
import { sequence } from '../shapes/sequence.ts'
import { fields, whole, type Shape } from '../shapes/shape.ts'
import { branch, isFields } from '../shapes/tree.ts'

/** A class changes member by member, and a list item by item. Any other value changes together with its type. */
const property: Shape = {
  split: (value, editing) => shapeFor(isFields(value) && value.type).split(value, editing),
  join(tree) {
    if (tree?.leaf !== undefined) return whole.join(tree)
    const shape = shapeFor(whole.join(branch(tree, 'type')))
    return shape === whole ? undefined : shape.join(tree)
  },
  branch: (key) => ofClass.branch(key),
}

export const properties = keyedList({ by: 'name', entry: property, holdsOrder: true })

const ofClass = fields({ value: properties }, { value: [] })
const ofList = fields({ value: sequence(property) }, { value: [] })

const shapeFor = (type: unknown): Shape => (type === 'class' ? ofClass : type === 'list' ? ofList : whole)
