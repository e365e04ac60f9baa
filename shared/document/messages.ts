import { messages } from '../messages/message.ts'

export const { refuse, say } = messages({
  'bad-field': { en: 'That is not a value that “{field}” can have.', zh: '“{field}”不能使用这个值。' },
  'no-layer': {
    en: 'The map has no layer “{id}” that can hold this.',
    zh: '地图中没有能容纳此内容的图层“{id}”。',
  },
  'bad-cell': {
    en: 'A cell needs whole numbers for x, y and value, not ({x}, {y}) = {value}.',
    zh: '格子的 x、y 和值必须是整数，而不是 ({x}, {y}) = {value}。',
  },
  'into-itself': { en: 'A group cannot go inside itself.', zh: '不能把分组移入它自身。' },
  'built-on': {
    en: '{thing} stays, because someone has worked on it since.',
    zh: '{thing}已保留，因为之后有人编辑过它。',
  },
  'referred-to': {
    en: '{thing} stays, because a property now refers to it.',
    zh: '{thing}已保留，因为现在有属性引用它。',
  },
  'tiles-in-use': {
    en: '{thing} stays as it is, because the map uses tiles that it would lose.',
    zh: '{thing}保持不变，因为地图用到了它将失去的图块。',
  },
  'nowhere-to-return': {
    en: '{thing} stays where it is, because the layer that it came from is deleted.',
    zh: '{thing}留在原处，因为它原来所在的图层已被删除。',
  },
  'changed-since': {
    en: 'What someone else has changed since stays as they left it.',
    zh: '之后被别人改过的内容保持不变。',
  },
  'late-work': {
    en: '{thing} was removed while someone was still working on it.',
    zh: '{thing}被移除时，还有人在编辑它。',
  },
})

export type NoteCode = Parameters<typeof say>[0]
