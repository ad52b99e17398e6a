// Chromium, with what an older or locked-down browser lacks taken away.
import { button, expect, expectPainted, paneOf, test } from './support.js';

test('a browser that is too old is told so, and no other', async ({ page, labUrl }) => {
  const told = async (path) => {
    await page.goto(labUrl + path);
    return page.evaluate(() => getComputedStyle(document.body, '::before').content);
  };
  // Such a browser may not run the scripts at all.
  await page.route('**/*.js', (route) => route.fulfill({ contentType: 'text/javascript' }));
  expect(await told('index.html')).toBe('none');
  await page.route('**/*.css', async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replaceAll('1lh', '1unknown') });
  });
  for (const path of ['article.html', 'embed.html', 'index.html'])
    expect(await told(path)).toContain('This browser is too old');
});

test('a browser with WebAssembly turned off is told so', async ({ page, openLab, labUrl }) => {
  await page.addInitScript(() => delete window.WebAssembly);
  const told = () => expect(page.getByText('has WebAssembly turned off').first()).toBeVisible();
  await openLab();
  await told();
  await page.goto(`${labUrl}article.html`);
  await told();
  await openLab('scene=robin-hood');
  await told();
});

test('a lesson and a figure do without popovers and URL.canParse, as Safari 16 must', async ({
  page,
  openLab,
  post,
}) => {
  await page.addInitScript(() => {
    delete URL.canParse;
    delete HTMLElement.prototype.showPopover;
  });
  await openLab('lesson=robin-hood&beat=1');
  await button(page, 'home').first().click();
  await expect(page.locator('.meaning')).toHaveCount(0);
  await post('<cachewalk-figure scene="robin-hood" lab="/lab/"></cachewalk-figure>');
  await expectPainted(paneOf(page, 'structure'));
  await expect(page.locator('a[href*="/lab/"]')).toBeVisible();
});
