// Source files and folders that are dropped or picked: a whole program, or more files for this one.
import { comparisonOf } from '../../engine/compared-data.ts';
import { InputError } from '../../engine/errors.ts';
import { isCompiled } from '../../engine/is-compiled.ts';
import { MOST_VARIANTS } from '../../engine/scenario.ts';
import { counted } from '../../engine/wording.ts';
import { sceneFor } from '../../input/recognise.ts';
import { fileMeant, includedNames } from '../../program/includes.ts';
import { isSourcePath } from '../../program/mains.ts';
import type { Source } from '../../program/order.ts';
import type { Dropped } from '../code-screen.ts';
import { sourcesIn } from '../dropped-sources.ts';
import { textOf } from '../files.ts';
import { PROGRAM } from '../lab.ts';
import { isProgramText } from '../open-text.ts';
import { checkFileNames } from './program.ts';
import type { Workbench } from './workbench.ts';

/** In a library's folder, these hold programs of their own. */
const ASIDE = /(^|\/)(tests?|examples?|samples?|bench(marks?)?|docs?)\//i;

/** Of the files with a `main`: the nearest to the top, and one named main before the others. */
function mainAmong(mains: Source[]): Source | undefined {
  const rank = ([path]: Source): number => 2 * path.split('/').length - +/(^|\/)main\./.test(path);
  return mains.toSorted((a, b) => rank(a) - rank(b))[0];
}

function openProgram(bench: Workbench, [path, data]: Source, others: Source[]): Promise<void> {
  const { lab, program, shown } = bench;
  const [folder, top] = [path.replace(/[^/]*$/, ''), path.replace(/(?<=\/).*|^[^/]*$/, '')];
  const inside = (name: string): string =>
    name.slice([folder, top].find((each) => name.startsWith(each))?.length ?? 0);
  const files = others.map(([name, text]): Source => [inside(name), text]);
  // A library may have been dropped first.
  const headers = shown
    ? Object.entries(program.files).filter(([name]) => !isSourcePath(name))
    : [];
  const wanted = [...includedNames([[path, data], ...files])].some(
    (name) => !fileMeant(name, files) && fileMeant(name, headers),
  );
  const scenario = {
    scene: PROGRAM,
    data,
    files: isCompiled(data) ? {} : Object.fromEntries([...(wanted ? headers : []), ...files]),
    params: { ...(path.endsWith('.c') && { language: 'c' }) },
    ...(shown && { cache: program.cache }),
  };
  lab.player.cancel();
  return lab.open(scenario, { played: true });
}

/** One file may be anything. Several go side by side if they are known as data, such as traces. */
async function areForOtherScenes({ files, entries }: Dropped): Promise<boolean> {
  if (entries.some(({ isDirectory }) => isDirectory) || files.length > MOST_VARIANTS) return false;
  if (files.length === 1) return true;
  const texts = await Promise.all(files.map((file) => textOf(file).catch(() => '')));
  return texts.every((text) => sceneFor(text) !== undefined);
}

/** False if there is neither a program among them nor one on screen to add them to. */
export async function takeFiles(bench: Workbench, dropped: Dropped): Promise<boolean> {
  const all = await sourcesIn(dropped);
  const mains = all.filter(
    ([path, text]) => /\.cwp$/i.test(path) || (isSourcePath(path) && isProgramText(text)),
  );
  if (all.length > 1 && all.length <= MOST_VARIANTS && all.every(([, text]) => isCompiled(text))) {
    const compare = comparisonOf(all.map(([path]) => path));
    bench.lab.player.cancel();
    const scenario = { scene: PROGRAM, files: Object.fromEntries(all), compare };
    await bench.lab.open(scenario, { played: true }).catch(() => {});
    return true;
  }
  const central = all.filter(([path]) => !ASIDE.test(path.replace(/^[^/]*\//, '')));
  const main = mainAmong(mains.filter((each) => central.includes(each)));
  const others = central.filter((each) => !mains.includes(each));
  if (!main && !bench.shown) return false;
  if (!main && others.length === 0) {
    if (await areForOtherScenes(dropped)) return false;
    throw new InputError('there are no C or C++ files among these');
  }
  const before = bench.program;
  if (main) {
    // The screen says what is wrong with it.
    await openProgram(bench, main, others).catch(() => {});
  } else {
    const files = { ...before.files, ...Object.fromEntries(others) };
    checkFileNames({ ...before, files });
    bench.edit({ files });
  }
  const left = all.filter((each) => each !== main && !others.includes(each)).map(([path]) => path);
  const omission = `Left out ${counted(left.length, 'file')} of other programs, such as ${left[0]}.`;
  const words = [!main && `Added ${counted(others.length, 'file')}.`, left.length > 0 && omission];
  const undo = (): void => {
    if (main) bench.lab.controls.undo();
    else bench.edit({ files: before.files });
  };
  if (words.some(Boolean)) bench.tell(words.filter(Boolean).join(' '), 'Undo', undo);
  bench.lab.layOut();
  return true;
}
