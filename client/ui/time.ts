import { language } from '../locales/language.ts'

export const timeText = (time: number | string): string =>
  new Date(time).toLocaleString(
    language() === 'zh' ? 'zh-CN' : navigator.language.startsWith('en') ? navigator.language : 'en',
    { dateStyle: 'medium', timeStyle: 'short' },
  )
