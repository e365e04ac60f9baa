import { Languages } from 'lucide'
import { language, setLanguage } from '../locales/language.ts'
import { button } from './view.ts'

export const switchLanguage = (): void => setLanguage(language() === 'en' ? 'zh' : 'en')

export const languageSwitch = () =>
  button(language() === 'en' ? '中文' : 'English', switchLanguage, { icon: Languages, look: 'plain' })
