import { writeFileSync } from 'node:fs';
import { goldenOf, goldenPath } from './golden.js';
import { isLarge, open, scenariosOf, scenesUnderTest } from './support.js';

for (const scene of scenesUnderTest()) {
  const parts = [];
  for (const [name, scenario] of scenariosOf(scene)) {
    const session = await open(scenario);
    parts.push(await goldenOf(name, session, isLarge(session)));
  }
  writeFileSync(goldenPath(scene.id), parts.join('\n'));
}
