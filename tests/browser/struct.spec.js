import { expect, STRICT_POLICY, test } from './support.js';

test('the C++ parser loads only for pasted text, and works under a strict policy', async ({
  page,
  post,
}) => {
  const parsers = [];
  page.on(
    'request',
    (request) => request.url().includes('tree-sitter') && parsers.push(request.url()),
  );
  await post('<cachewalk-figure scene="struct"></cachewalk-figure>', {
    headers: STRICT_POLICY,
  });
  const figure = page.locator('cachewalk-figure');
  await figure.evaluate((element) => element.ready);
  expect(parsers).toEqual([]);

  const size = await figure.evaluate(async (element) => {
    await element.load({ scene: 'struct', data: 'struct S { char c; std::string s; };' });
    return element.snapshot().state.size;
  });
  expect(size).toBe(40);
  expect(parsers).toHaveLength(2);
});
