import { FULL_EDITOR } from '../features.ts'
import type { Kit } from '../kit.ts'

const starters = () => import('./starters.ts')

/** For any game: the whole editor, and no rules of its own. */
export const general: Kit = {
  id: 'general',
  features: FULL_EDITOR,
  check: () => [],
  templates: [
    {
      id: 'topdown',
      name: { en: 'Top-down', zh: '俯视地图' },
      about: { en: 'Square tiles, layers and objects', zh: '方格图块、图层和对象' },
      size: { cols: 30, rows: 20 },
      load: async () => (await starters()).topdown,
    },
    {
      id: 'isometric',
      name: { en: 'Isometric', zh: '等距地图' },
      about: { en: 'A diamond grid with height', zh: '有高度的菱形网格' },
      size: { cols: 16, rows: 16 },
      load: async () => (await starters()).isometric,
    },
    {
      id: 'hex',
      name: { en: 'Hexagonal', zh: '六边形地图' },
      about: { en: 'For board and strategy games', zh: '适合桌游和策略游戏' },
      size: { cols: 18, rows: 14 },
      load: async () => (await starters()).hex,
    },
    {
      id: 'infinite',
      name: { en: 'Infinite', zh: '无限地图' },
      about: { en: 'No edges: paint anywhere', zh: '没有边界，随处可画' },
      load: async () => (await starters()).infinite,
    },
  ],
}
