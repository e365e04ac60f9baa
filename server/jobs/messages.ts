import { messages } from '../../shared/messages/message.ts'

export const { refuse } = messages({
  busy: {
    en: 'The server has too little memory free for this just now. Try again.',
    zh: '服务器目前没有足够的空闲内存来完成这项工作，请重试。',
  },
})

export const { refuse: refuseStopping } = messages({
  busy: { en: 'The server is stopping. Try again shortly.', zh: '服务器正在停止，请稍后重试。' },
})
