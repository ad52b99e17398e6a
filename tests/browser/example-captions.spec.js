import { expect, test } from './support.js';

test("an example's caption follows the settings in the lab, and after a reload", async ({
  page,
  labUrl,
}) => {
  await page.goto(`${labUrl}#scene=allocators`);
  await page.getByLabel('Example').selectOption('fragmentation');
  await expect(page).toHaveURL(/alloc\+big\+40/);
  await page.locator('.scrubber').press('End');
  const caption = page.locator('[data-pane=caption]');
  await expect(caption).toContainText('96 bytes are free');
  const kind = page.locator('.param', { hasText: /^kind/ }).getByRole('combobox');
  await kind.selectOption('pool');
  await expect(caption).toContainText('Free bytes: 128');
  await expect(page).toHaveURL(/pool/);
  await page.reload();
  await expect(caption).toContainText('Free bytes: 128');
  await kind.selectOption('heap');
  await expect(caption).toContainText('96 bytes are free');
});
