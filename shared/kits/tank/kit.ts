import { samePoint } from '../../level/rect.ts'
import { BOARD_EDITOR } from '../features.ts'
import type { Kit, Template } from '../kit.ts'
import { checkTank, say } from './rules.ts'
import {
  BASE,
  BASE_CELL,
  BRICK,
  EMPTY,
  ENEMY_SPAWNS,
  GRASS,
  ICE,
  PLAYER_SPAWN,
  SIDE,
  STEEL,
  WATER,
} from './terrain.ts'

const stages = [
  ['Starter Village', '新手村', 'Easy', '简单'],
  ['Steel Fortress', '钢铁要塞', 'Normal', '普通'],
  ['Water Battlefield', '水上战场', 'Medium', '中等'],
  ['Ice Maze', '冰上迷踪', 'Hard', '困难'],
  ['Last Line', '最终防线', 'Very hard', '极难'],
] as const

const blank: Template = {
  id: 'tank',
  name: { en: 'Tank Battle', zh: '坦克大战' },
  about: { en: 'A 13×13 level to play at once', zh: '13×13 关卡，画完即玩' },
  load:
    async () =>
    async ({ name = 'Tank Battle' }, platform) => {
      const near = (x: number, y: number) => Math.max(Math.abs(x - BASE_CELL.x), Math.abs(y - BASE_CELL.y))
      const row = (y: number) => Array.from({ length: SIDE }, (_, x) => [BASE, BRICK][near(x, y)] ?? EMPTY)
      const { boardLevel } = await import('../starter.ts')
      return boardLevel(tank, { name, rows: Array.from({ length: SIDE }, (_, y) => row(y)) }, platform)
    },
}

const presets = stages.map(([en, zh, enLevel, zhLevel], i): Template => ({
  id: `tank-${i + 1}`,
  name: { en, zh },
  about: { en: `Stage ${i + 1} · ${enLevel}`, zh: `第 ${i + 1} 关 · ${zhLevel}` },
  preset: true,
  load:
    async () =>
    async ({ name }, platform) => {
      const text = new TextDecoder().decode(await platform.starter(`level_${i + 1}.json`))
      const file = JSON.parse(text) as { name: string; stage: number; map: number[][] }
      const { boardLevel } = await import('../starter.ts')
      return boardLevel(tank, { name: name ?? file.name, stage: file.stage, rows: file.map }, platform)
    },
}))

const BACKGROUND = '#2d2d2d'

export const tank: Kit = {
  id: 'tank',
  templates: [blank, ...presets],
  check: checkTank,
  features: BOARD_EDITOR,
  codeFile: { assumed: true, background: BACKGROUND, tiles: { path: 'tilesets/tank.png', side: 48 } },
  palette: {
    background: BACKGROUND,
    brushes: [
      { value: BRICK, name: { en: 'Brick', zh: '砖墙' } },
      { value: STEEL, name: { en: 'Steel', zh: '钢墙' } },
      { value: GRASS, name: { en: 'Grass', zh: '草地' } },
      { value: WATER, name: { en: 'Water', zh: '水面' } },
      { value: ICE, name: { en: 'Ice', zh: '冰面' } },
      { value: BASE, name: { en: 'Base', zh: '基地' } },
      { value: EMPTY, name: { en: 'Empty', zh: '空地' } },
    ],
  },
  gridColour: '#ffffff4d',
  markers: [
    { ...PLAYER_SPAWN, label: { en: 'P1', zh: '玩家' }, colour: '#7be07b' },
    ...ENEMY_SPAWNS.map((spawn) => ({ ...spawn, label: { en: 'Enemy', zh: '敌人' }, colour: '#ff8a80' })),
  ],
  refuses: (edit) => (edit.value === BASE && !samePoint(edit, BASE_CELL) ? say('base-brush') : undefined),
}
