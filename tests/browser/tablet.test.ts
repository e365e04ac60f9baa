import { expect, test } from 'vitest'
import { person, see } from '../setup/browser.ts'
import { serve } from '../setup/server.ts'

const TABLET = { locale: 'zh-CN', viewport: { width: 820, height: 1180 }, hasTouch: true, isMobile: true }

async function fingers(one) {
  const glass = await one.context.newCDPSession(one.page)
  const touch = (type, ...points) =>
    glass.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) })
  return {
    touch,
    pen: (type, [x, y]) =>
      glass.send('Input.dispatchMouseEvent', { type, x, y, pointerType: 'pen', button: 'left', buttons: 1 }),
    async drag(from, to) {
      await touch('touchStart', await one.at(...from))
      await touch('touchMove', await one.at(...to))
      await touch('touchEnd')
    },
    async over(name) {
      const { x, y, width, height } = await one.button(name).boundingBox()
      return [x + width / 2, y + height / 2]
    },
  }
}

test('a pupil on a tablet and a friend on a laptop make a tank level in Chinese, and play it', async () => {
  const server = await serve()
  const pupil = await person(server.origin, TABLET)
  const hand = await fingers(pupil)
  await pupil.page.waitForLoadState('networkidle')
  await pupil.inspect('tablet-home')
  await pupil.page.getByRole('button', { name: /^坦克大战/ }).tap()
  await pupil.type('地图名称', '我的第一关')
  await pupil.inspect('tablet-new')
  await pupil.button('创建').tap()
  await hand.drag([1, 3], [5, 3])
  await pupil.button('分享').tap()
  const link = await pupil.page.getByRole('textbox', { name: '编辑链接' }).inputValue()
  await pupil.inspect('tablet-share')
  await pupil.button('关闭').tap()

  const friend = await person(link, { locale: 'zh-CN' })
  await friend.page.getByRole('button', { name: '水面' }).click()
  await friend.drag([7, 6], [11, 6])
  await pupil.page.getByRole('button', { name: '草地' }).tap()
  await hand.pen('mousePressed', await pupil.at(1, 8))
  await hand.touch('touchStart', await pupil.at(10, 10))
  await hand.touch('touchEnd')
  await hand.pen('mouseMoved', await pupil.at(3, 8))
  await hand.pen('mouseReleased', await pupil.at(3, 8))
  await expect
    .poll(() => Promise.all([friend.cell(3, 3), friend.cell(2, 8), friend.cell(10, 10)]))
    .toEqual([1, 3, 0])

  await hand.drag([4, 12], [4, 12])
  await pupil.button('试玩').tap()
  await see(pupil.page.locator('.message')).toHaveText('玩家1出生点被堵住了！')
  await pupil.inspect('tablet-problem')
  await pupil.button('撤销').tap()
  await see(pupil.page.getByText('地图验证通过！')).toBeVisible()
  await pupil.button('试玩').tap()
  await friend.button('观看').waitFor()
  await friend.inspect('laptop-invited')
  await friend.press('观看')
  await see(friend.page.getByText('你正在观看。')).toBeVisible()
  await pupil.inspect('tablet-play')

  // Turning right and firing digs through to the pupil's own base.
  await hand.touch('touchStart', await hand.over('右'), await hand.over('开火'))
  for (const one of [pupil, friend]) await see(one.page.getByText('游戏结束')).toBeVisible()
  await hand.touch('touchEnd')
  await pupil.inspect('tablet-lost')
  await pupil.button('再玩一次').tap()
  await see(friend.page.getByText('游戏结束')).toBeHidden()
  await pupil.page.setViewportSize({ width: 1180, height: 820 })
  await pupil.editor(({ people }) => void (people.me.play.game.left = 0))
  await see(friend.page.getByText('胜利！')).toBeVisible()
  await pupil.inspect('tablet-won')
  await pupil.button('返回编辑').tap()
  await pupil.inspect('tablet-wide')
  await friend.inspect('laptop-ended')

  await pupil.button('导出').tap()
  await pupil.page.locator('dialog').waitFor()
  await pupil.inspect('tablet-export')
  const file = await pupil.download(() => pupil.button('导出').tap())
  expect(file.name).toBe('我的第一关.json')
  expect(JSON.parse(file.buffer).map[6].slice(6, 8)).toEqual([0, 4])
  await expect.poll(() => server.levelFile(file.name)).toEqual(JSON.parse(file.buffer))

  await pupil.button('菜单').tap()
  await pupil.inspect('tablet-menu')
  await pupil.button('English').tap()
  await see(pupil.page.getByText('The map is valid.')).toBeVisible()
  await pupil.page.reload()
  await see(pupil.button('Share')).toBeVisible()
})
