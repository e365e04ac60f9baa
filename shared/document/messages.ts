import { messages } from '../messages/message.ts'

export const { refuse } = messages({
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
})
