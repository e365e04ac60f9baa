import { html, type TemplateResult } from 'lit'
import { repeat } from 'lit/directives/repeat.js'
import { Plus, X } from 'lucide'
import { allObjects } from '../../shared/level/extent.ts'
import type { Property, PropertyValue } from '../../shared/level/properties.ts'
import { t } from '../locales/language.ts'
import type { LevelContext } from '../state/contexts.ts'
import { openDialog } from '../ui/dialog.ts'
import { checkField, colourField, numberField, selectField, textArea, textField } from '../ui/fields.ts'
import { button, iconButton } from '../ui/view.ts'

const TYPES = [
  ['string', 'Text', ''],
  ['int', 'Integer', 0],
  ['float', 'Decimal', 0],
  ['bool', 'Yes or no', true],
  ['color', 'Colour', ''],
  ['file', 'File', ''],
  ['object', 'Object', ''],
  ['class', 'Class', []],
] as const
const MOST_OFFERED = 1000

async function askForProperty(): Promise<Property | undefined> {
  let name = ''
  let chosen: (typeof TYPES)[number] = TYPES[0]
  const body = () =>
    html`${textField(t('Name'), name, (text) => (name = text), true)}
    ${selectField(
      t('Type'),
      chosen,
      TYPES.map((type) => [type, t(type[1])] as const),
      (type) => (chosen = type),
    )}`
  const run = () => ({ name: name.trim(), type: chosen[0], value: structuredClone(chosen[2]) }) as Property
  return openDialog(t('Add a property'), body, { action: { name: t('Add'), run } })
}

/** A change is made to each owner's own value, so that only what was changed is copied among several. */
type Change<Value> = (edit: (own: Value) => Value) => void

/** An owner that lacks the property, or has it with another type, gets the one that is shown. */
function withEdited(
  list: readonly Property[],
  shown: Property,
  edit: (own: Property) => Property,
): Property[] {
  const at = list.findIndex(({ name }) => name === shown.name)
  const edited = edit(list[at]?.type === shown.type ? list[at] : shown)
  return at < 0 ? [...list, edited] : list.with(at, edited)
}

function valueField<Value extends PropertyValue>(
  map: Pick<LevelContext, 'level'>,
  label: string,
  property: Value,
  change: Change<Value>,
): TemplateResult {
  const set = (value: unknown) => change((own) => ({ ...own, value }))
  const changeInner = <Inner>(edit: (inner: Inner) => Inner) =>
    change((own) => ({ ...own, value: edit(own.value as Inner) }))
  const own: PropertyValue = property
  switch (own.type) {
    case 'string':
      return textArea(label, own.value, set)
    case 'file':
      return textField(label, own.value, set)
    case 'int':
    case 'float':
      return numberField(label, own.value, set, { step: own.type === 'int' ? 1 : 'any' })
    case 'bool':
      return checkField(label, own.value, set)
    case 'color':
      return colourField(label, own.value || undefined, (colour) => set(colour ?? ''))
    case 'object': {
      const objects = allObjects(map.level).filter(({ id }, i) => i < MOST_OFFERED || id === own.value)
      const choices = objects.map(({ id, name, number }) => [id, `#${number ?? ''} ${name}`] as const)
      return selectField(label, own.value, [['', t('Nothing')], ...choices], set)
    }
    case 'class':
      return html`<fieldset>
        <legend>${label}</legend>
        ${textField(t('Class'), own.customType ?? '', (customType) => change((one) => ({ ...one, customType: customType || undefined })))}
        ${propertyFields(map, own.value, changeInner)}
      </fieldset>`
    case 'list':
      return html`<fieldset>
        <legend>${label}</legend>
        ${own.value.map((item, i) => valueField(map, String(i + 1), item, (edit) => changeInner<PropertyValue[]>((items) => items.map((one, at) => (at === i ? edit(one) : one)))))}
      </fieldset>`
  }
}

function propertyFields(
  map: Pick<LevelContext, 'level'>,
  properties: readonly Property[],
  change: Change<Property[]>,
) {
  const add = async () => {
    const property = await askForProperty()
    if (property)
      change((list) => (list.some(({ name }) => name === property.name) ? list : [...list, property]))
  }
  const row = (property: Property) =>
    html`<div class="property">
      ${valueField(map, property.name, property, (edit) => change((list) => withEdited(list, property, edit)))}
      ${iconButton(t('Remove {name}', { name: property.name }), X, () => change((list) => list.filter(({ name }) => name !== property.name)))}
    </div>`
  return html`${repeat(properties, ({ name }) => name, row)}${button(t('Add a property'), add, { icon: Plus, look: 'plain' })}`
}

interface Annotated {
  class: string
  properties: Property[]
}

/** The class and the typed properties of one or several things. `update` changes each as it is by then. */
export function classAndPropertyFields(
  map: Pick<LevelContext, 'level'>,
  owners: readonly Annotated[],
  update: (fields: (owner: Annotated) => Partial<Annotated>) => void,
) {
  const classes = new Set(owners.map((owner) => owner.class))
  const properties = new Map(
    owners
      .toReversed()
      .flatMap((owner) => owner.properties.map((property) => [property.name, property] as const)),
  )
  return html`${textField(t('Class'), classes.size === 1 ? owners[0]!.class : '', (name) => update(() => ({ class: name })))}
  ${propertyFields(map, [...properties.values()], (edit) => update((owner) => ({ properties: edit(owner.properties) })))}`
}
