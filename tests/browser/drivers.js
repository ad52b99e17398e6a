// Playwright drives only its own builds of Firefox and WebKit, so the stock ones have these drivers.
// Both run under a virtual display: Firefox has no WebGL without one, and WebKitGTK does not start.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { launch } from 'puppeteer-core';
import { Builder, Key } from 'selenium-webdriver';
import { DriverService } from 'selenium-webdriver/remote/index.js';
import { which } from '../../scripts/shell.ts';

const WINDOW = { width: 1400, height: 900 };
const PATIENCE_MS = 120_000;

/** Gives the environment in which a program opens its windows there. */
export async function virtualDisplay() {
  const options = ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1440x1000x24'];
  const server = spawn('Xvfb', options, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [number] = await once(server.stdout, 'data');
  return {
    env: { ...process.env, DISPLAY: `:${number.toString().trim()}` },
    close: () => server.kill(),
  };
}

async function startFirefox(executablePath, env) {
  const browser = await launch({
    ...{ browser: 'firefox', executablePath, env, headless: false },
    ...{ defaultViewport: WINDOW, timeout: PATIENCE_MS },
  });
  const page = await browser.newPage();
  return {
    goto: (url) => page.goto(url, { waitUntil: 'domcontentloaded', timeout: PATIENCE_MS }),
    evaluate: (action, ...args) => page.evaluate(action, ...args),
    click: (x, y) => page.mouse.click(x, y),
    async typeOver(text) {
      await page.keyboard.down('Control');
      await page.keyboard.press('a');
      await page.keyboard.up('Control');
      await page.keyboard.type(text);
    },
    screenshot: async () => Buffer.from(await page.screenshot()),
    close: () => browser.close(),
  };
}

async function startWebKit(executablePath, env) {
  const service = new DriverService.Builder(executablePath).setLoopback(true).setEnvironment(env);
  const server = service.build();
  try {
    const browser = await new Builder()
      .disableEnvironmentOverrides()
      .usingServer(await server.start(PATIENCE_MS))
      .withCapabilities({
        ...{ browserName: 'MiniBrowser', pageLoadStrategy: 'eager' },
        timeouts: { script: PATIENCE_MS },
      })
      .build();
    await browser.manage().window().setRect(WINDOW);
    return {
      goto: (url) => browser.get(url),
      evaluate: (action, ...args) => browser.executeScript(action, ...args),
      click: (x, y) => browser.actions().move({ x, y, duration: 0 }).click().perform(),
      typeOver(text) {
        const selected = browser.actions().keyDown(Key.CONTROL).sendKeys('a').keyUp(Key.CONTROL);
        return selected.sendKeys(text.replaceAll('\n', Key.RETURN)).perform();
      },
      screenshot: async () => Buffer.from(await browser.takeScreenshot(), 'base64'),
      close: () => browser.quit().finally(() => server.kill()),
    };
  } catch (error) {
    await server.kill();
    throw error;
  }
}

/** `start` takes the program and an environment, and gives the same few actions for each browser. */
export const BROWSERS = [
  {
    name: 'Firefox',
    program: which('firefox-esr') ?? which('firefox'),
    start: startFirefox,
  },
  { name: 'WebKit', program: which('WebKitWebDriver'), start: startWebKit },
];
